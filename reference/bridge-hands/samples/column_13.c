/* A sample with a mistake: the rank loop starts at column 13, one past the end. */
#include <stdio.h>
#include <string.h>

static const char RANKS[] = "23456789TJQKA", SUITS[] = "CDHS";
static const char *SUIT_NAMES[] = {"CLUBS", "DIAMONDS", "HEARTS", "SPADES"};

static int held[4][13];

static void show(void) {
    for (int suit = 0; suit < 4; suit++) {
        printf("%s", SUIT_NAMES[suit]);
        for (int rank = 13; rank >= 0; rank--)
            if (held[suit][rank]) rank == 8 ? printf(" 10") : printf(" %c", RANKS[rank]);
        printf("\n");
    }
}

static void report(char *line) {
    int count = 0;
    memset(held, 0, sizeof held);
    const char *duplicate = NULL;
    for (char *word = strtok(line, " \t\n"); word; word = strtok(NULL, " \t\n")) {
        if (strlen(word) != 2 || !strchr(RANKS, word[0]) || !strchr(SUITS, word[1])) {
            printf("ERROR: bad card %s\n\n", word);
            return;
        }
        int *mark = &held[strchr(SUITS, word[1]) - SUITS][strchr(RANKS, word[0]) - RANKS];
        if (*mark && !duplicate) duplicate = word;
        *mark = 1;
        count++;
    }
    if (count == 0) return;
    if (duplicate) printf("ERROR: duplicate card %s\n", duplicate);
    else if (count != 13) printf("ERROR: expected 13 cards, got %d\n", count);
    else show();
    printf("\n");
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) report(line);
    return 0;
}
