"""This module defines the types and helpers that all comparison modes share."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from grader.judge.compare.equality import Equality

# Only ASCII counts as white space. A no-break space is an ordinary character.
SPACE = " \t\r\n\f\v"
WORD = re.compile(f"[^{SPACE}]+")


class Unit(NamedTuple):
    """A `Unit` is a piece of text that is compared as a whole: a line, a word or a number."""

    start: int
    end: int
    key: str  # the text that is compared


class Mismatch(NamedTuple):
    """A `Mismatch` is the first difference. A side is None if it has no unit at that point."""

    expected: Unit | None
    actual: Unit | None
    position: int = 0  # how many units were equal before it


Units = Callable[[str], Iterator[Unit]]


def _all_words(_expected: str, text: str) -> Iterator[Unit]:
    return matches(WORD, text)


@dataclass(frozen=True)
class Mode:
    """A `Mode` is one way to compare outputs, as chosen by a suite's `compare` key."""

    name: str
    rule: str  # what the mode requires, as it is shown to students
    find: Callable[
        [str, str, Equality], Mismatch | None
    ]  # takes the expected text, then the actual
    # Takes the expected text and an output, and returns the parts of that output that are compared.
    # A mode that only searches cannot tell which parts matter, so the default is every word.
    significant_units: Callable[[str, str], Iterable[Unit]] = _all_words
    lines: Units | None = None  # set if outputs are compared line against line
    spacing_counts: bool = True
    takes_pattern: bool = False  # whether the expected text is a regular expression


def first_mismatch(
    expected: Iterable[Unit], actual: Iterable[Unit], same: Callable[[str, str], bool]
) -> Mismatch | None:
    """Return the first pair of units that differ, or None if all of them are the same."""
    for position, (wanted, found) in enumerate(zip_longest(expected, actual)):
        if wanted is None or found is None or not same(wanted.key, found.key):
            return Mismatch(wanted, found, position)
    return None


def matches(pattern: re.Pattern[str], text: str) -> Iterator[Unit]:
    """Return a unit for each match of `pattern` in `text`."""
    return (Unit(*match.span(), match[0]) for match in pattern.finditer(text))
