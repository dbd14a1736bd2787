"""A sample mistake: the words move the other way."""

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
    words[:] = words[-k:] + words[:-k]


if __name__ == "__main__":
    main()
