"""This module decides when two texts count as equal, given `ignore_case` and `tolerance`."""

import decimal
import re
from decimal import Decimal

from grader.core.model import Comparison

# A minus that follows a digit is a dash, as in "1-9", and not a sign.
NUMBER = r"(?:(?<![0-9])[-+])?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_CAPTURED_NUMBER = re.compile(f"({NUMBER})")
# Decimal keeps 71.68 within 0.01 of 71.67, which binary floats would not.
_ARITHMETIC = decimal.Context(prec=60, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])


def split_numbers(text: str) -> list[str]:
    """Split text into words and numbers in turn, with the numbers at the odd indexes."""
    return _CAPTURED_NUMBER.split(text)


def value(number: str) -> Decimal:
    """Return the number's exact value, or NaN if no Decimal can hold it."""
    return Decimal(number, _ARITHMETIC)


class Equality:
    """An `Equality` compares texts and numbers with the options of one comparison."""

    def __init__(self, comparison: Comparison) -> None:
        self.ignore_case = comparison.ignore_case
        self.tolerance = comparison.tolerance

    def fold(self, text: str) -> str:
        """Return the text with its letter case removed, if case is ignored."""
        return text.casefold() if self.ignore_case else text

    def same(self, expected: str, actual: str) -> bool:
        """Return True if the texts are equal. With a tolerance, their numbers may be near."""
        expected, actual = self.fold(expected), self.fold(actual)
        if expected == actual:
            return True
        if self.tolerance is None:
            return False
        wanted = split_numbers(expected)
        found = _CAPTURED_NUMBER.split(actual, maxsplit=len(wanted))
        return wanted[::2] == found[::2] and all(map(self.same_number, wanted[1::2], found[1::2]))

    def same_number(self, expected: str, actual: str) -> bool:
        """Return True if two numbers are equal in value, or within the tolerance."""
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
