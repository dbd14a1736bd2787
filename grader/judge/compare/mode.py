"""What every comparison mode is made of."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from grader.judge.compare.equality import Equality

# ASCII only: a no-break space is a character like any other.
SPACE = " \t\r\n\f\v"
WORD = re.compile(f"[^{SPACE}]+")


class Unit(NamedTuple):
    """A stretch of text that is compared as one: a line, a word or a number."""

    start: int
    end: int
    key: str


class Mismatch(NamedTuple):
    """The first difference. A side is None where it has nothing to show for the other's unit."""

    expected: Unit | None
    actual: Unit | None
    position: int = 0  # how many units were equal before it


Units = Callable[[str], Iterator[Unit]]


@dataclass(frozen=True)
class Mode:
    name: str
    rule: str  # what counts, in a student's words
    find: Callable[[str, str, Equality], Mismatch | None]
    # Given the expected output, all that the comparison sees of an output. Spacing aside,
    # one that only searches cannot tell what matters.
    significant_units: Callable[[str, str], Iterable[Unit]] = lambda _expected, text: matches(
        WORD, text
    )
    lines: Units | None = None  # set if outputs are compared line against line
    spacing_counts: bool = True
    takes_pattern: bool = False


def first_mismatch(
    expected: Iterable[Unit], actual: Iterable[Unit], same: Callable[[str, str], bool]
) -> Mismatch | None:
    for position, (wanted, found) in enumerate(zip_longest(expected, actual)):
        if wanted is None or found is None or not same(wanted.key, found.key):
            return Mismatch(wanted, found, position)
    return None


def matches(pattern: re.Pattern[str], text: str) -> Iterator[Unit]:
    return (Unit(*match.span(), match[0]) for match in pattern.finditer(text))
