"""What the sentences about an output share."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from grader.core.results import Finding, FindingKind
from grader.core.text import common_prefix_length, count, is_invisible, listing, quote

# Most useful first: what changes the whole output, then its words, then its form.
_OF_FORM = (
    FindingKind.LINE_BREAKS,
    FindingKind.SPELLING,
    FindingKind.NUMBER_FORMAT,
    FindingKind.LETTER_CASE,
    FindingKind.LINE_ENDINGS,
    FindingKind.BLANK_LINES,
    FindingKind.SPACING,
    FindingKind.TRAILING_SPACE,
    FindingKind.FINAL_NEWLINE,
)
_ORDER = (
    FindingKind.WRONG_STREAM,
    FindingKind.LINE_ORDER,
    FindingKind.WORD_ORDER,
    FindingKind.SUBSTITUTION,
    FindingKind.INVISIBLE_BYTES,
    FindingKind.EXTRA_TEXT,
    FindingKind.MISSING_LINES,
    FindingKind.EXTRA_LINES,
    FindingKind.MISSING_TEXT,
    *_OF_FORM,
    FindingKind.WRONG_VALUE,
)
_MOST_PLACES, _MOST_OF_A_KIND = 3, 2


class Remark(NamedTuple):
    """One difference at one place."""

    kind: FindingKind
    line: int
    sentence: str  # without its full stop
    summary: str


def as_findings(remarks: Iterable[Remark], saw_all: bool) -> list[Finding]:
    """A difference that recurs is said once, with the other lines that have it."""
    by_cause: dict[tuple[FindingKind, str], list[Remark]] = {}
    for remark in remarks:
        by_cause.setdefault((remark.kind, remark.summary), []).append(remark)
    findings = []
    for kind in _ORDER:
        causes = [found for (each, _), found in by_cause.items() if each == kind]
        for first, *rest in causes[:_MOST_OF_A_KIND]:
            others = sorted({remark.line for remark in rest} - {first.line})
            message = f"{first.sentence}{_also(others, saw_all)}."
            findings.append(Finding(kind, message, first.summary, line=first.line))
    return findings


def is_about_form(findings: Iterable[Finding]) -> bool:
    """Whether the program worked out the right things, and only writes them wrongly."""
    return all(each.kind in (*_OF_FORM, FindingKind.WRONG_STREAM) for each in findings)


def _also(lines: list[int], saw_all: bool) -> str:
    if not lines:
        return ""
    if not saw_all:
        return " (and likewise on later lines)"
    if len(lines) > _MOST_PLACES:
        return f" (and likewise on {count(len(lines), 'more line')})"
    return f" (and likewise on line{'s' * (len(lines) > 1)} {listing(map(str, lines))})"


def contrast(expected: str, actual: str) -> str:
    """Both texts in quotes, cut so that the place where they differ is in view."""
    shared = common_prefix_length(expected, actual)
    start = shared - 20 if shared > 50 else 0
    cut = "…" if start else ""
    wanted, found = (quote(cut + text[start : start + 100]) for text in (expected, actual))
    if wanted == found:  # Both show as \t, say, but one is a backslash and a letter.
        typed = "yours" if actual[shared : shared + 1] == "\\" else "the expected text"
        return f"you print {found}, which only looks right: {typed} has a real backslash in it"
    lookalike = ""
    plain, other = expected[shared : shared + 1], actual[shared : shared + 1]
    is_swap = plain.isascii() and not other.isascii() and len(expected) == len(actual)
    if is_swap and not is_invisible(other):
        lookalike = f" (your {other} is the character {unicodedata.name(other, 'shown')})"
    return f"you print {found} where {wanted} is expected{lookalike}"
