"""This module has the shared phrases about outputs, and turns observations into findings."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from grader.core.findings import Finding, FindingKind
from grader.core.text import common_prefix_length, count, is_invisible, listing, quote

_FORMAT_KINDS = (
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
# Findings come most useful first: those about the whole output, then its words, then its format.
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
    *_FORMAT_KINDS,
    FindingKind.WRONG_VALUE,
)
_IN_A_LINE = (FindingKind.MISSING_TEXT, *_FORMAT_KINDS)
_MOST_LISTED_LINES = 3
_MOST_OF_A_KIND = 2


class Observation(NamedTuple):
    """An `Observation` describes one difference on one line."""

    kind: FindingKind
    line: int
    sentence: str  # without its full stop; its first letter may be small
    summary: str


def as_findings(observations: Iterable[Observation], saw_all: bool, noun: str) -> list[Finding]:
    """Merge observations of the same cause into one finding that lists the other lines.

    `saw_all` is False if only a part of the output was examined.
    `noun` is what a line is called.
    """
    by_cause: dict[tuple[FindingKind, str], list[Observation]] = {}
    for observation in observations:
        by_cause.setdefault((observation.kind, observation.summary), []).append(observation)
    findings = []
    for kind in _ORDER:
        causes = [group for (cause_kind, _), group in by_cause.items() if cause_kind == kind]
        for first, *repeats in causes[:_MOST_OF_A_KIND]:
            others = sorted({observation.line for observation in repeats} - {first.line})
            message = f"{capitalized(first.sentence)}{_other_lines(others, saw_all, noun)}."
            findings.append(Finding(kind, message, first.summary, line=first.line))
    return _with_wrong_value_in_place(findings)


def _with_wrong_value_in_place(findings: list[Finding]) -> list[Finding]:
    """Move a wrong value in front of the differences within later lines, which it may cause."""
    if not findings or (wrong := findings[-1]).kind != FindingKind.WRONG_VALUE:
        return findings
    return sorted(findings, key=lambda each: each.kind in _IN_A_LINE and each.line > wrong.line)


def is_about_format(findings: Iterable[Finding]) -> bool:
    """Return True if the findings say that only the format is wrong, and not the answers."""
    return all(finding.kind in (*_FORMAT_KINDS, FindingKind.WRONG_STREAM) for finding in findings)


def _other_lines(lines: list[int], saw_all: bool, noun: str) -> str:
    if not lines:
        return ""
    if not saw_all:
        return f" (the same happens on later {noun}s)"
    if len(lines) > _MOST_LISTED_LINES:
        return f" (the same happens on {count(len(lines), f'more {noun}')})"
    noun += "s" if len(lines) > 1 else ""
    return f" (the same happens on {noun} {listing(map(str, lines))})"


def capitalized(sentence: str) -> str:
    """Return the sentence with a capital first letter, and the rest unchanged."""
    return sentence[:1].upper() + sentence[1:]


def contrast(expected: str, actual: str) -> str:
    """Return "you print A where B is expected", with long texts cut to show where they differ."""
    shared = common_prefix_length(expected, actual)
    start = shared - 20 if shared > 50 else 0
    ellipsis = "…" if start else ""
    wanted, found = (quote(ellipsis + text[start : start + 100]) for text in (expected, actual))
    if wanted == found:  # Both show as \t, say, but one is a backslash and a letter.
        whose = "yours" if actual[shared : shared + 1] == "\\" else "the expected text"
        return f"you print {found}, which only looks right: {whose} has a real backslash in it"
    lookalike = ""
    plain, other = expected[shared : shared + 1], actual[shared : shared + 1]
    is_swap = plain.isascii() and not other.isascii() and len(expected) == len(actual)
    if is_swap and not is_invisible(other):
        lookalike = f" (your {other} is the character {unicodedata.name(other, 'shown')})"
    return f"you print {found} where {wanted} is expected{lookalike}"
