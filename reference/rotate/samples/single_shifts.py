"""A sample mistake: right, but too slow."""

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
    print(" ".join(words), file=target)


def rotate_left(words: list[str], k: int) -> None:
    for _ in range(k):
        words.append(words.pop(0))


if __name__ == "__main__":
    main()
