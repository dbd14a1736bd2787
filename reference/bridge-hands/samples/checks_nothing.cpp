// A sample that takes every line for a hand: it passes core, but not robustness.
#include <iostream>
#include <string>
using namespace std;

const string RANKS = "23456789TJQKA", SUITS = "CDHS";
const string NAMES[] = {"CLUBS", "DIAMONDS", "HEARTS", "SPADES"};

bool readHand(char hand[26]) {
    for (int i = 0; i < 26; i++)
        if (!(cin >> hand[i])) return false;
    return true;
}

void show(const char hand[26]) {
    for (int suit = 0; suit < 4; suit++) {
        cout << NAMES[suit];
        for (int rank = 12; rank >= 0; rank--)
            for (int i = 0; i < 26; i += 2)
                if (hand[i] == RANKS[rank] && hand[i + 1] == SUITS[suit])
                    cout << ' ' << (hand[i] == 'T' ? "10" : string(1, hand[i]));
        cout << endl;
    }
    cout << endl;
}

int main() {
    char hand[26] = {};
    while (readHand(hand)) show(hand);
}
