// A sample with a mistake: eof() is true only after a read has failed, so the last hand is printed twice.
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
    while (!cin.eof()) {
        readHand(hand);
        if (hand[0]) show(hand);
    }
}
