"""This module defines the modes that compare line by line: `exact`, `lines` and `words`."""

import re
from collections.abc import Iterator

from grader.judge.compare.equality import Equality
from grader.judge.compare.mode import SPACE, Mismatch, Mode, Unit, Units, first_mismatch, matches

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NON_BLANK_LINE = re.compile(f"[^{SPACE}][^\n]*")
_SPACES = re.compile(f"[{SPACE}]+")


def _whole_lines(text: str) -> Iterator[Unit]:
    return matches(_LINE, text)


def trimmed_lines(text: str) -> Iterator[Unit]:
    """Yield each line without its trailing spaces, and skip blank lines at the end."""
    for match in _LINE.finditer(text.rstrip(SPACE)):
        line = match[0].rstrip(SPACE)
        yield Unit(match.start(), match.start() + len(line), line)


def _lines_of_words(text: str) -> Iterator[Unit]:
    for match in _NON_BLANK_LINE.finditer(text):
        line = match[0].rstrip(SPACE)
        yield Unit(match.start(), match.start() + len(line), _SPACES.sub(" ", line))


def _linewise_mode(name: str, rule: str, lines: Units, spacing_counts: bool = True) -> Mode:
    def find(expected: str, actual: str, equality: Equality) -> Mismatch | None:
        if expected == actual:
            return None
        return first_mismatch(lines(expected), lines(actual), equality.same)

    return Mode(
        name,
        rule,
        find,
        significant_units=lambda _expected, text: lines(text),
        lines=lines,
        spacing_counts=spacing_counts,
    )


MODES = (
    _linewise_mode("lines", "Each line must match, except for spaces at its end.", trimmed_lines),
    _linewise_mode(
        "exact", "Every character must match, spaces and line endings too.", _whole_lines
    ),
    _linewise_mode(
        "words",
        "Each line must have the same words. Spacing and blank lines do not matter.",
        _lines_of_words,
        spacing_counts=False,
    ),
)
