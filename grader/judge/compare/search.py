"""This module defines the modes that search the output: `contains` and `regex`."""

import re

from grader.judge.compare import patterns
from grader.judge.compare.equality import NUMBER, Equality, split_numbers
from grader.judge.compare.mode import SPACE, WORD, Mismatch, Mode, first_mismatch, matches

_TRAILING_SPACE = re.compile(r"(?<![ \t\r])[ \t\r]++$", re.MULTILINE)
_NOT_FOUND = Mismatch(None, None)


def _unexpected_output(actual: str) -> Mismatch | None:
    """Require an empty output. Empty text occurs everywhere, so a search would always pass."""
    return first_mismatch((), matches(WORD, actual), str.__eq__)


def _contains(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    if not expected.strip(SPACE):
        return _unexpected_output(actual)
    needle = equality.fold(_TRAILING_SPACE.sub("", expected).rstrip("\n"))
    output = equality.fold(_TRAILING_SPACE.sub("", actual))
    if needle in output or (
        equality.tolerance and _contains_within_tolerance(needle, output, equality)
    ):
        return None
    return _NOT_FOUND


def _contains_within_tolerance(needle: str, output: str, equality: Equality) -> bool:
    pieces = split_numbers(needle)
    whole_number = rf"(?<![0-9.]|[0-9][eE][-+]?)(?<!(?<![0-9])-)((?>{NUMBER}))"
    pattern = whole_number.join(map(re.escape, pieces[::2]))
    return any(
        all(map(equality.same_number, pieces[1::2], match.groups()))
        for match in patterns.overlapping(pattern, output)
    )


def _regex(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    pattern = pattern_in(expected)
    if not pattern:
        return _unexpected_output(actual)
    end = patterns.end_of_match(pattern, actual.replace("\r\n", "\n"), equality.ignore_case)
    return _NOT_FOUND if end is None else None


def pattern_in(expected: str) -> str:
    """Return the pattern in an expected text, without the newline that ends a file or block."""
    return expected.replace("\r\n", "\n").rstrip("\n")


MODES = (
    Mode("contains", "The expected text must occur somewhere in the output.", _contains),
    Mode("regex", "Some part of the output must match the pattern.", _regex, takes_pattern=True),
)
