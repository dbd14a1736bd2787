"""This module reads and writes numbers in a table, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal, localcontext

from grader.core.text import quote
from grader.submissions.course.table import Row, Table

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?0*[0-9])?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}(?:(?!\1)[.,][0-9]+)?")
_MINUS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")


def is_number(text: str) -> bool:
    """Return True if the text is a number as a spreadsheet may write it."""
    text = _normalize_sign(text)
    return bool(_NUMBER.fullmatch(text) or _GROUPED.fullmatch(text))


def is_same_number(one: str, other: str) -> bool:
    """Return True if both texts are the same number, whichever decimal mark each has."""
    with suppress(ValueError):
        return float(_normalize_sign(one).replace(",", ".")) == float(
            _normalize_sign(other).replace(",", ".")
        )
    return False


def read_number(text: str, what: str, table: Table, row: Row) -> float:
    """Return the number in a cell. Refuse one such as "1,000" if it could be read in two ways."""
    if not is_number(text):
        fix = "Write a plain number, such as 2 or 2.5."
        raise table.error(row, f"{what} cannot be {quote(text)}.", fix)
    digits = _normalize_sign(text)
    if grouped := _GROUPED.fullmatch(digits):
        if "." in digits and "," in digits:
            digits = digits.replace(grouped[1], "")
        elif grouped[1] != _usual_mark(table):
            whole = digits.replace(grouped[1], "")
            cause = f"{what} {quote(text)} may be {whole} or {digits.replace(',', '.')}."
            raise table.error(row, cause, f"Write {whole}, or add a fourth decimal: {text}0.")
    return float(digits.replace(",", "."))


def require_plain_numbers(
    table: Table, row: Row, numbers: Iterable[int | None], comment: int | None
) -> None:
    """Refuse a row in which a decimal comma may have pushed digits into the comment's column."""
    may_be_split = table.delimiter == "," and not table.is_sheet and row[comment].isdecimal()
    if may_be_split and comment and comment - 1 in numbers and row[comment - 1]:
        cause = f"{row[comment - 1]},{row[comment]} may be one number, or a number and a comment."
        raise table.error(row, cause, "Write a decimal point, or put words in the comment.")


def decimal_mark(table: Table, samples: Iterable[str]) -> str:
    """Return the decimal mark that the samples use, or else the usual one for the delimiter."""
    marks = (re.search(r"[0-9]([.,])[0-9]{1,2}$", text) for text in samples if is_number(text))
    return next((mark[1] for mark in marks if mark), _usual_mark(table))


def write_number(points: float, mark: str) -> str:
    """Format points with at most two decimals, rounding halves up."""
    with localcontext(prec=100):
        rounded = Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return f"{rounded:f}".rstrip("0").rstrip(".").replace(".", mark)


def _usual_mark(table: Table) -> str:
    return "," if table.delimiter == ";" else "."


def _normalize_sign(text: str) -> str:
    """Normalise a number's sign, and drop the apostrophe that spreadsheets put before it."""
    sign = re.match(r"'?([-+\N{MINUS SIGN}\N{EN DASH}]?)\s*", text)
    assert sign
    return sign[1].translate(_MINUS) + text[sign.end() :]
