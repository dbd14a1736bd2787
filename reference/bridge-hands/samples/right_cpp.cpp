// A sample: a right solution.
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

const string RANKS = "AKQJT98765432", SUITS = "CDHS";
const string NAMES[] = {"CLUBS", "DIAMONDS", "HEARTS", "SPADES"};

string problem(const vector<string> &words) {
    for (const string &word : words)
        if (word.size() != 2 || RANKS.find(word[0]) == string::npos || SUITS.find(word[1]) == string::npos)
            return "bad card " + word;
    set<string> seen;
    for (const string &card : words)
        if (!seen.insert(card).second) return "duplicate card " + card;
    return words.size() == 13 ? "" : "expected 13 cards, got " + to_string(words.size());
}

void show(const set<string> &hand) {
    for (int suit = 0; suit < 4; suit++) {
        cout << NAMES[suit];
        for (char rank : RANKS)
            if (hand.count({rank, SUITS[suit]})) cout << '\t' << (rank == 'T' ? "10" : string(1, rank));
        cout << '\n';
    }
}

int main() {
    for (string line; getline(cin, line);) {
        istringstream stream(line);
        vector<string> words;
        for (string word; stream >> word;) words.push_back(word);
        if (words.empty()) continue;
        if (problem(words).empty()) show({words.begin(), words.end()});
        else cout << "ERROR: " << problem(words) << '\n';
        cout << '\n';
    }
}
