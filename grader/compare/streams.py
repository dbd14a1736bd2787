"""The modes that pay no heed to lines: `tokens` and `numbers`."""

import re
from collections import deque
from collections.abc import Callable

from grader.compare.equality import NUMBER, Equality
from grader.compare.mode import WORD, Mismatch, Mode, Unit, first_mismatch, matches

# A last "nan" must count as an answer, or an earlier number would be taken for it.
_NUMBER_OR_NAN = re.compile(rf"{NUMBER}|-?\b(?i:nan|inf|infinity)\b")


def _tokens(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    if expected == actual:
        return None
    return first_mismatch(matches(WORD, expected), matches(WORD, actual), equality.same)


def _numbers(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    if wanted := list(matches(_NUMBER_OR_NAN, expected)):
        return _ends_with(wanted, _NUMBER_OR_NAN, actual, equality.same_number)
    # With no number to look for, anything at all would pass.
    if wanted := list(matches(WORD, expected)):
        return _ends_with(wanted, WORD, actual, equality.same)
    return _tokens(expected, actual, equality)


def _ends_with(
    wanted: list[Unit], pattern: re.Pattern[str], actual: str, same: Callable[[str, str], bool]
) -> Mismatch | None:
    return first_mismatch(wanted, deque(matches(pattern, actual), maxlen=len(wanted)), same)


MODES = (
    Mode("tokens", "The words must match; where lines break is free.", _tokens),
    Mode("numbers", "The output must end with the expected numbers; words are free.", _numbers),
)
