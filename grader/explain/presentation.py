"""Differences of form: the output would pass if only these were mended."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.compare import Difference
from grader.compare.equality import NUMBER, Equality
from grader.compare.mode import Mismatch
from grader.results import Finding
from grader.text import is_invisible, line_number, quote

_LARGEST = 50_000  # characters; each flaw costs a comparison of the whole


class _Flaw(NamedTuple):
    kind: str
    mend: Callable[[str], str]  # applied to both sides
    message: str


def _visible(text: str) -> str:
    def shown(match: re.Match[str]) -> str:
        if not is_invisible(match[0]):
            return match[0]
        return " " if match[0].isspace() else ""

    return re.sub(r"[^ -~\n\r\t]", shown, re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text))


def _plain_numbers(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        whole = match[0].lstrip("+-").isdigit()
        # Twelve digits hide a float's noise, but must not make two large integers one.
        if whole and len(match[0]) > 12:
            return match[0]
        number = float(match[0])
        return f"{number + 0.0:.12g}" if 1e-300 < abs(number) < 1e12 or not number else match[0]

    return re.sub(NUMBER, plain, text)


def _substituting(pattern: str, replacement: str) -> Callable[[str], str]:
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


# From narrow to broad.
_FLAWS = (
    _Flaw(
        "invisible_bytes",
        _visible,
        "{Line} differs in characters that cannot be seen, shown here as escapes: {pair}.",
    ),
    _Flaw(
        "line_endings",
        _substituting("\r\n", "\n"),
        "The line endings differ: {crlf} has Windows ones (\\r\\n), the other plain newlines.",
    ),
    _Flaw(
        "final_newline",
        lambda text: text if text.endswith("\n") or not text else f"{text}\n",
        "The last line {must} end with a newline.",
    ),
    _Flaw(
        "trailing_space",
        _substituting(r"(?<![ \t])[ \t]++(?=\r?$)", ""),
        "{Line} differs in the spaces at its end: {pair}.",
    ),
    _Flaw(
        "blank_lines",
        _substituting(r"^\r?\n", ""),
        "A blank line is missing or left over at {line}.",
    ),
    _Flaw("number_format", _plain_numbers, "{Line} writes a number in another form: {pair}."),
    _Flaw("letter_case", str.casefold, "{Line} differs in capital and small letters: {pair}."),
    _Flaw("spacing", _substituting(r"[ \t]+", ""), "{Line} is spaced differently: {pair}."),
)


def explain_presentation(difference: Difference) -> list[Finding]:
    """The fewest flaws that account for the whole difference; none if they do not."""
    too_long = max(len(difference.expected), len(difference.actual)) > _LARGEST
    if too_long or difference.mode.takes_pattern or _remaining(difference, _FLAWS)[2]:
        return []
    needed = list(_FLAWS)
    # One mend can make work for another, so dropping a flaw may free one that was kept.
    while spare := next(
        (f for f in reversed(needed) if not _without(f, difference, needed)[2]), None
    ):
        needed.remove(spare)
    return [_describe(flaw, difference, needed) for flaw in needed]


def _remaining(difference: Difference, flaws: Sequence[_Flaw]) -> tuple[str, str, Mismatch | None]:
    expected, actual = difference.expected, difference.actual
    for flaw in flaws:
        expected, actual = flaw.mend(expected), flaw.mend(actual)
    return expected, actual, difference.mode.find(expected, actual, Equality(difference.comparison))


def _without(
    flaw: _Flaw, difference: Difference, flaws: Sequence[_Flaw]
) -> tuple[str, str, Mismatch | None]:
    return _remaining(difference, [other for other in flaws if other is not flaw])


def _describe(flaw: _Flaw, difference: Difference, needed: list[_Flaw]) -> Finding:
    expected, actual, mismatch = _without(flaw, difference, needed)
    assert mismatch
    line, pair = _place(difference, expected, actual, mismatch, alone=len(needed) == 1)
    if flaw.kind == "blank_lines" and len(needed) > 1:  # `_place` counts filled lines only.
        line = "some place"
    message = flaw.message.format(
        line=line,
        Line=line.capitalize(),
        pair=pair,
        crlf="yours" if "\r\n" in actual else "the expected output",
        must="must" if expected.endswith("\n") else "must not",
    )
    return Finding(flaw.kind, message.replace(": .", ".") if not pair else message)


def _place(
    difference: Difference, expected: str, actual: str, mismatch: Mismatch, alone: bool
) -> tuple[str, str]:
    """The line of a mismatch between mended outputs, and both sides of it as they were."""
    one, other, _ = mismatch
    line = f"line {line_number(actual, other.start)}" if other else "the end"
    if alone:
        wanted, found = one.key if one else expected, other.key if other else actual
        return line, contrast(wanted.removesuffix("\n"), found.removesuffix("\n"))
    if not (one and other):
        return "some line", ""
    (_, wanted), (number, found) = (
        _original_line(difference.expected, expected, one.start),
        _original_line(difference.actual, actual, other.start),
    )
    return f"line {number}", contrast(wanted, found) if wanted != found else ""


def _original_line(original: str, mended: str, offset: int) -> tuple[int, str]:
    """Mends drop blank lines only, so the lines that hold something still correspond."""
    filled = [
        (number, line)
        for number, line in enumerate(original.split("\n"), 1)
        if _visible(line).strip()
    ]
    before = mended[: mended.rfind("\n", 0, offset) + 1].split("\n")
    place = sum(bool(_visible(line).strip()) for line in before)
    return filled[min(place, len(filled) - 1)] if filled else (1, "")


def contrast(expected: str, actual: str) -> str:
    """Both texts in quotes, cut so that the place where they differ is in view."""
    shared = common_prefix(expected, actual)
    start = shared - 20 if shared > 50 else 0
    cut = "…" if start else ""
    wanted, found = (quote(cut + text[start : start + 100]) for text in (expected, actual))
    if wanted == found:  # Both show as \t, say, but one is a backslash and a letter.
        typed = "yours" if actual[shared : shared + 1] == "\\" else "the expected text"
        return f"you print {found}, which only looks right: {typed} has a real backslash in it"
    lookalike = ""
    plain, other = expected[shared : shared + 1], actual[shared : shared + 1]
    if plain.isascii() and not other.isascii() and not is_invisible(other):
        lookalike = f" (your {other} is the character {unicodedata.name(other, 'shown')})"
    return f"you print {found} where {wanted} is expected{lookalike}"


def common_prefix(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:  # Halving keeps the comparing in C, which matters for a line of megabytes.
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
