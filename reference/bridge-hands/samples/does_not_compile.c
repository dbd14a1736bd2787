/* A sample that does not compile: a semicolon is missing. */
#include <stdio.h>
#include <string.h>

static const char RANKS[] = "23456789TJQKA", SUITS[] = "CDHS";
static const char *SUIT_NAMES[] = {"CLUBS", "DIAMONDS", "HEARTS", "SPADES"};
static const char *RANK_NAMES[] = {"2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"};

static void show(int held[4][13]) {
    for (int suit = 0; suit < 4; suit++) {
        printf("%s", SUIT_NAMES[suit]);
        for (int rank = 12; rank >= 0; rank--)
            if (held[suit][rank]) printf(" %s", RANK_NAMES[rank]);
        printf("\n");
    }
}

static void report(char *line) {
    int held[4][13] = {{0}}, count = 0;
    const char *duplicate = NULL;
    for (char *word = strtok(line, " \t\n"); word; word = strtok(NULL, " \t\n")) {
        if (strlen(word) != 2 || !strchr(RANKS, word[0]) || !strchr(SUITS, word[1])) {
            printf("ERROR: bad card %s\n\n", word);
            return;
        }
        int *mark = &held[strchr(SUITS, word[1]) - SUITS][strchr(RANKS, word[0]) - RANKS];
        if (*mark && !duplicate) duplicate = word;
        *mark = 1
        count++;
    }
    if (count == 0) return;
    if (duplicate) printf("ERROR: duplicate card %s\n", duplicate);
    else if (count != 13) printf("ERROR: expected 13 cards, got %d\n", count);
    else show(held);
    printf("\n");
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) report(line);
    return 0;
}
