"""Accept an input in which each line is blank, or is 13 different cards."""

import sys

deck = {rank + suit for suit in "CDHS" for rank in "23456789TJQKA"}
for number, line in enumerate(sys.stdin, 1):
    words = line.split()
    if words and not len(words) == len(deck.intersection(words)) == 13:
        sys.exit(f"Line {number} is not a hand.")
