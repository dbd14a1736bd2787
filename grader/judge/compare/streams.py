"""The modes that pay no heed to lines: `tokens` and `numbers`."""

import re
from collections import deque
from collections.abc import Iterable

from grader.judge.compare.equality import NUMBER, Equality
from grader.judge.compare.mode import WORD, Mismatch, Mode, Unit, first_mismatch, matches

# A last "nan" must count as an answer, or an earlier number would be taken for it.
VALUE = re.compile(rf"{NUMBER}|-?\b(?i:nan|inf|infinity)\b")


def _tokens(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    if expected == actual:
        return None
    return first_mismatch(matches(WORD, expected), matches(WORD, actual), equality.same)


def _numbers(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    same = equality.same_number if VALUE.search(expected) else equality.same
    return first_mismatch(_ending(expected, expected), _ending(expected, actual), same)


def _ending(expected: str, text: str) -> Iterable[Unit]:
    # With no number to look for, anything at all would pass.
    for pattern in (VALUE, WORD):
        if wanted := sum(1 for _ in pattern.finditer(expected)):
            return _last(pattern, text, wanted)
    return matches(WORD, text)


def _last(pattern: re.Pattern[str], text: str, amount: int) -> Iterable[Unit]:
    """Look no further back than is needed. No match holds a space, so any may start the search."""
    reach = 64 * amount
    while True:
        start = max(0, *(text.rfind(space, 0, max(0, len(text) - reach)) for space in " \n"))
        found = deque(pattern.finditer(text, start), maxlen=amount)
        if len(found) == amount or not start:
            return [Unit(*match.span(), match[0]) for match in found]
        reach *= 16


MODES = (
    Mode("tokens", "The words must match; where lines break is free.", _tokens),
    Mode(
        "numbers",
        "The output must end with the expected numbers; words are free.",
        _numbers,
        _ending,
    ),
)
