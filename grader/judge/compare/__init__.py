"""This package decides whether an output is right and, if not, where it first goes wrong."""

import sys
from dataclasses import dataclass
from functools import lru_cache

from grader.core.encoding import decode
from grader.core.model import Comparison
from grader.judge.compare import linewise, patterns, search, streams, unordered
from grader.judge.compare.equality import Equality
from grader.judge.compare.mode import Mismatch, Mode

MODES: dict[str, Mode] = {
    mode.name: mode for module in (linewise, streams, unordered, search) for mode in module.MODES
}


@dataclass(frozen=True)
class Difference:
    """A `Difference` holds two outputs that do not match, without the text that is ignored."""

    comparison: Comparison
    expected: str
    actual: str
    mismatch: Mismatch

    @property
    def mode(self) -> Mode:
        """Return the mode in which the outputs were compared."""
        return MODES[self.comparison.mode]


def compare(expected: bytes, actual: bytes, comparison: Comparison) -> Difference | None:
    """Return how `actual` differs from `expected`, or None if the comparison accepts it."""
    mode = MODES[comparison.mode]
    if sys.platform == "win32" and b"\r\n" in expected and b"\0" not in expected:
        # The runner there cannot tell a CRLF that is meant from a newline, and gives a newline.
        expected, actual = (each.replace(b"\r\n", b"\n") for each in (expected, actual))
    wanted, found = decode(expected), strip_ignored(decode(actual), comparison)
    if not mode.takes_pattern:
        wanted = strip_ignored(wanted, comparison)
    mismatch = mode.find(wanted, found, Equality(comparison))
    return None if mismatch is None else Difference(comparison, wanted, found, mismatch)


@lru_cache(maxsize=1024)
def forgives(comparison: Comparison, expected: str, actual: str) -> bool:
    """Return True if the comparison accepts `actual` in place of `expected`.

    Callers pass a small example to learn what a mode allows, so that each rule is written only
    once, in the mode itself.
    """
    return MODES[comparison.mode].find(expected, actual, Equality(comparison)) is None


def strip_ignored(text: str, comparison: Comparison) -> str:
    """Return the text without the parts that match the comparison's `ignore` patterns."""
    if comparison.ignore and comparison.mode != "exact":
        text = text.replace("\r\n", "\n")  # So that `$` and `\n` in a pattern match either ending.
    for pattern in comparison.ignore:
        text = patterns.remove(pattern, text, comparison.ignore_case)
    return text
