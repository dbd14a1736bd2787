"""A sample with a mistake: it does not look for duplicates."""

import sys

ORDER = "AKQJT98765432"
SUITS = {"C": "CLUBS", "D": "DIAMONDS", "H": "HEARTS", "S": "SPADES"}


def problem(cards):
    for card in cards:
        if len(card) != 2 or card[0] not in ORDER or card[1] not in SUITS:
            return "bad card " + card
    if len(cards) != 13:
        return "expected 13 cards, got " + str(len(cards))
    return None


def show(cards):
    for suit, name in SUITS.items():
        ranks = [rank for rank in ORDER if rank + suit in cards]
        print(name, " ".join(ranks).replace("T", "10"))


for line in sys.stdin:
    cards = line.split()
    if not cards:
        continue
    if problem(cards):
        print("ERROR:", problem(cards))
    else:
        show(cards)
    print()
