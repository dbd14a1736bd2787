"""Read bridge hands, one to a line, and print each by suit.

Cards are marked in a table with a row for each suit and a column for each rank.
Reading a row from its last column to its first gives the ranks in order, so nothing is sorted.
"""

import sys

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SUIT_NAMES = ["CLUBS", "DIAMONDS", "HEARTS", "SPADES"]
HAND_SIZE = 13

Table = list[list[bool]]


class NotAHand(Exception):
    pass


def main() -> None:
    for line in sys.stdin:
        words = line.split()
        if words:
            report(words)


def report(words: list[str]) -> None:
    try:
        print_hand(read_hand(words))
    except NotAHand as problem:
        print(f"ERROR: {problem}")
    print()


def read_hand(words: list[str]) -> Table:
    for word in words:
        if not is_card(word):
            raise NotAHand(f"bad card {word}")
    table = mark_cards(words)
    if len(words) != HAND_SIZE:
        raise NotAHand(f"expected {HAND_SIZE} cards, got {len(words)}")
    return table


def is_card(word: str) -> bool:
    return len(word) == 2 and word[0] in RANKS and word[1] in SUITS


def mark_cards(cards: list[str]) -> Table:
    table = [[False] * len(RANKS) for _ in SUITS]
    for card in cards:
        row, column = SUITS.index(card[1]), RANKS.index(card[0])
        if table[row][column]:
            raise NotAHand(f"duplicate card {card}")
        table[row][column] = True
    return table


def print_hand(table: Table) -> None:
    for name, row in zip(SUIT_NAMES, table, strict=True):
        print(name, *ranks_held(row))


def ranks_held(row: list[bool]) -> list[str]:
    return [rank_name(RANKS[column]) for column in reversed(range(len(RANKS))) if row[column]]


def rank_name(rank: str) -> str:
    return "10" if rank == "T" else rank


if __name__ == "__main__":
    main()
