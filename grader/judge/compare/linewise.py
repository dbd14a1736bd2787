"""The modes that set line against line: `exact`, `lines` and `words`."""

import re
from collections.abc import Iterator

from grader.judge.compare.equality import Equality
from grader.judge.compare.mode import SPACE, Mismatch, Mode, Unit, Units, first_mismatch, matches

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FILLED_LINE = re.compile(f"[^{SPACE}][^\n]*")
_GAP = re.compile(f"[{SPACE}]+")


def _whole_lines(text: str) -> Iterator[Unit]:
    return matches(_LINE, text)


def trimmed_lines(text: str) -> Iterator[Unit]:
    for match in _LINE.finditer(text.rstrip(SPACE)):
        line = match[0].rstrip(SPACE)
        yield Unit(match.start(), match.start() + len(line), line)


def _lines_of_words(text: str) -> Iterator[Unit]:
    for match in _FILLED_LINE.finditer(text):
        line = match[0].rstrip(SPACE)
        yield Unit(match.start(), match.start() + len(line), _GAP.sub(" ", line))


def _linewise(name: str, rule: str, lines: Units, spacing_counts: bool = True) -> Mode:
    def find(expected: str, actual: str, equality: Equality) -> Mismatch | None:
        if expected == actual:
            return None
        return first_mismatch(lines(expected), lines(actual), equality.same)

    return Mode(name, rule, find, lambda _expected, text: lines(text), lines, spacing_counts)


MODES = (
    _linewise("lines", "Each line must match, but for spaces at its end.", trimmed_lines),
    _linewise("exact", "Every character must match, spaces and line endings too.", _whole_lines),
    _linewise(
        "words",
        "Each line must have the same words; spacing and blank lines are free.",
        _lines_of_words,
        spacing_counts=False,
    ),
)
