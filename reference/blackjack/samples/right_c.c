/* A right solution. It never flushes its output, and need not. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *RANKS[] = {"A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"};
static const char **deck;

struct hand {
    const char *cards[32];
    int size;
};

static const char **shuffled_deck(void) {
    static const char *cards[52];
    srand(time(NULL));
    for (int i = 0; i < 52; i++) {
        int j = rand() % (i + 1);
        cards[i] = cards[j];
        cards[j] = RANKS[i % 13];
    }
    return cards;
}

static void draw(struct hand *hand) {
    hand->cards[hand->size++] = *deck++;
}

static int total(const struct hand *hand) {
    int sum = 0, aces = 0;
    for (int i = 0; i < hand->size; i++) {
        const char *card = hand->cards[i];
        aces += *card == 'A';
        sum += *card == 'A' ? 11 : isdigit(*card) ? atoi(card) : 10;
    }
    for (; sum > 21 && aces > 0; aces--) sum -= 10;
    return sum;
}

static void show(const char *who, const struct hand *hand) {
    printf("%s:", who);
    for (int i = 0; i < hand->size; i++) printf(" %s", hand->cards[i]);
    printf(" (%d)\n", total(hand));
}

static int wants_card(void) {
    char line[1024];
    for (;;) {
        printf("Hit? (y/n) ");
        if (!fgets(line, sizeof line, stdin)) return 0;
        line[strcspn(line, "\r\n")] = '\0';
        for (char *c = line; *c; c++) *c = tolower((unsigned char)*c);
        if (!strcmp(line, "y") || !strcmp(line, "yes")) return 1;
        if (!strcmp(line, "n") || !strcmp(line, "no")) return 0;
    }
}

int main(int argc, const char **argv) {
    struct hand player = {{0}, 0}, dealer = {{0}, 0};
    deck = argc > 1 ? argv + 1 : shuffled_deck();
    draw(&player);
    draw(&player);
    draw(&dealer);
    draw(&dealer);
    printf("Dealer shows: %s\n", dealer.cards[0]);
    show("Player", &player);
    while (wants_card()) {
        draw(&player);
        show("Player", &player);
        if (total(&player) > 21) {
            puts("Player busts. Dealer wins.");
            return 0;
        }
    }
    while (total(&dealer) < 16) draw(&dealer);
    show("Dealer", &dealer);
    int lead = total(&player) - total(&dealer);
    if (total(&dealer) > 21) puts("Dealer busts. Player wins.");
    else puts(lead > 0 ? "Player wins." : lead < 0 ? "Dealer wins." : "Push.");
    return 0;
}
