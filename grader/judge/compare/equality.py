"""When two pieces of text count as the same, given `ignore_case` and `tolerance`."""

import decimal
import re
from decimal import Decimal

from grader.core.model import Comparison

# After a digit a minus is a dash, as in "1-9".
NUMBER = r"(?:(?<![0-9])[-+])?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_AROUND_NUMBERS = re.compile(f"({NUMBER})")
# Decimal keeps 71.68 within 0.01 of 71.67, which binary floats would not.
_ARITHMETIC = decimal.Context(prec=60, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])


def split_numbers(text: str) -> list[str]:
    """Text and numbers in turn, with the numbers at the odd places."""
    return _AROUND_NUMBERS.split(text)


def value(number: str) -> Decimal:
    """The number's exact value, or NaN if no Decimal can hold it."""
    return Decimal(number, _ARITHMETIC)


class Equality:
    def __init__(self, comparison: Comparison) -> None:
        self.ignore_case = comparison.ignore_case
        self.tolerance = comparison.tolerance

    def fold(self, text: str) -> str:
        return text.casefold() if self.ignore_case else text

    def same(self, expected: str, actual: str) -> bool:
        expected, actual = self.fold(expected), self.fold(actual)
        if expected == actual:
            return True
        if self.tolerance is None:
            return False
        wanted = split_numbers(expected)
        found = _AROUND_NUMBERS.split(actual, maxsplit=len(wanted))
        return wanted[::2] == found[::2] and all(map(self.same_number, wanted[1::2], found[1::2]))

    def same_number(self, expected: str, actual: str) -> bool:
        if expected.lower() == actual.lower():
            return True
        wanted, found = value(expected), value(actual)
        if not (wanted.is_finite() and found.is_finite()):
            return False
        if self.tolerance is None:
            return wanted == found
        with decimal.localcontext(_ARITHMETIC):
            allowed = max(self.tolerance.absolute, self.tolerance.relative * abs(wanted))
            return abs(found - wanted) <= allowed
