"""This module defines the modes that ignore line breaks: `tokens` and `numbers`."""

import re
from collections import deque
from collections.abc import Iterable

from grader.judge.compare.equality import NUMBER, Equality
from grader.judge.compare.mode import WORD, Mismatch, Mode, Unit, first_mismatch, matches

# A final "nan" must count as an answer, or an earlier number would be taken for it.
VALUE = re.compile(rf"{NUMBER}|-?\b(?i:nan|inf|infinity)\b")


def _tokens(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    if expected == actual:
        return None
    return first_mismatch(matches(WORD, expected), matches(WORD, actual), equality.same)


def _numbers(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    same = equality.same_number if VALUE.search(expected) else equality.same
    return first_mismatch(_final_values(expected, expected), _final_values(expected, actual), same)


def _final_values(expected: str, text: str) -> Iterable[Unit]:
    # If no number is expected, words are compared. Otherwise every output would pass.
    for pattern in (VALUE, WORD):
        if amount := sum(1 for _ in pattern.finditer(expected)):
            return _last_matches(pattern, text, amount)
    return matches(WORD, text)


def _last_matches(pattern: re.Pattern[str], text: str, amount: int) -> Iterable[Unit]:
    """Return the last `amount` matches, searching only as far back as needed.

    No match contains a space, so the search may start at any space.
    """
    lookback = 64 * amount
    while True:
        start = max(0, *(text.rfind(space, 0, max(0, len(text) - lookback)) for space in " \n"))
        found = deque(pattern.finditer(text, start), maxlen=amount)
        if len(found) == amount or not start:
            return [Unit(*match.span(), match[0]) for match in found]
        lookback *= 16


MODES = (
    Mode("tokens", "The words must match. Line breaks do not matter.", _tokens),
    Mode(
        "numbers",
        "The output must end with the expected numbers. Words do not matter.",
        _numbers,
        significant_units=_final_values,
    ),
)
