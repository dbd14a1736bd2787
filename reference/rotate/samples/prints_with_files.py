"""A sample mistake: the answer is printed, though a file is named."""

import sys
from typing import TextIO


def main() -> None:
    if len(sys.argv) == 3:
        with open(sys.argv[1]) as source, open(sys.argv[2], "w") as target:
            solve(source, target)
    else:
        solve(sys.stdin, sys.stdout)


def solve(source: TextIO, target: TextIO) -> None:
    _n, k, *words = source.read().split()
    rotate_left(words, int(k))
    print(" ".join(words))


def rotate_left(words: list[str], k: int) -> None:
    """Reversing the whole swaps the two parts, and undoes the reversal of each."""
    reverse(words, 0, k - 1)
    reverse(words, k, len(words) - 1)
    reverse(words, 0, len(words) - 1)


def reverse(words: list[str], first: int, last: int) -> None:
    while first < last:
        words[first], words[last] = words[last], words[first]
        first, last = first + 1, last - 1


if __name__ == "__main__":
    main()
