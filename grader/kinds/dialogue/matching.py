"""This module follows a dialogue's steps through a program's output.

The sandbox uses it to know what to type, and the judge to know how far the program got.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from grader.core.encoding import decode, encode
from grader.core.model import Comparison
from grader.judge.compare import forgives, patterns, strip_ignored
from grader.judge.compare.equality import NUMBER, Equality, split_numbers
from grader.judge.compare.mode import SPACE

# With these, 5 is not found in 15, -5 or 5.5.
_NUMBER_STARTS = r"(?<![0-9]\.?|(?<![\w-])-)"
_NUMBER_ENDS = r"(?!\.?[0-9])"
# With this, "valid" is not found in "invalid". It leaves out scripts written without spaces.
_WORD_STARTS = r"(?<![\p{Latin}\p{Greek}\p{Cyrillic}](?=[\p{Latin}\p{Greek}\p{Cyrillic}]))"
_END_OF_LINE = r"[ \t\r]*+(?:\n|\Z)"
_GAPS = re.compile(f"([{SPACE}]+)")


class Step(Struct, frozen=True):
    """A step expects some text or a pattern, or sends one line."""

    kind: Literal["expect", "expect_regex", "send"]
    text: str


class Progress(NamedTuple):
    """The progress says how far a program has got in a dialogue."""

    done: int  # steps
    rest: str  # what has been printed since the last of them


class DialogueMatcher:
    """A matcher keeps its place in a dialogue as the output grows.

    `typed_after` has, for each line sent so far, how many bytes had been printed before it.
    """

    def __init__(
        self, steps: Sequence[Step], comparison: Comparison, typed_after: Sequence[int] = ()
    ) -> None:
        self._steps, self._comparison = steps, comparison
        self._sends = [index for index, step in enumerate(steps) if step.kind == "send"]
        self._done = self._start = 0
        for index, after in zip(self._sends, typed_after, strict=False):
            self._sent(index, after)

    def next_line(self, output: bytes) -> bytes | None:
        """Return the line to type after this output: None to wait, or b"" to end the input."""
        index = self.progress(output).done
        if index == len(self._steps):
            return b""
        if self._steps[index].kind != "send":
            return None
        self._sent(index, len(output))
        return encode(f"{self._steps[index].text}\n")

    def _sent(self, index: int, after: int) -> None:
        # With no prompt to wait for, how much came before the line is a matter of timing.
        if index > self._done:
            self._start = after
        self._done = index + 1

    def progress(self, output: bytes) -> Progress:
        """Return how many steps are done, given all the output so far."""
        rest = strip_ignored(decode(output[self._start :]), self._comparison)
        done = self._done
        while done < len(self._steps) and self._steps[done].kind != "send":
            if (end := _end_of(self._steps[done], rest, self._comparison)) is None:
                break
            done, rest = done + 1, rest[end:]
        return Progress(done, rest)


def _end_of(step: Step, text: str, comparison: Comparison) -> int | None:
    if step.kind == "expect":
        return find_text(step.text, text, comparison)
    unix = text.replace("\r\n", "\n")
    end = patterns.end_of_match(step.text, unix, comparison.ignore_case)
    if end is None or len(unix) == len(text):
        return end
    lines = unix.count("\n", 0, end)
    return end + sum(line.endswith("\r") for line in text.split("\n", lines)[:lines])


def find_text(expected: str, text: str, comparison: Comparison) -> int | None:
    """Return where the text first occurs and ends, with the differences that the mode allows."""
    expected = strip_ignored(expected, comparison)
    if forgives(comparison, "a", "a "):
        expected = expected.rstrip(SPACE) + "\n" * expected.rstrip(" \t").endswith("\n")
    if forgives(comparison, "a", " a"):
        expected = expected.lstrip(SPACE)
    by_value = bool(comparison.tolerance) or forgives(comparison, "1.0", "01")
    pieces = split_numbers(expected) if by_value else [expected]
    shape = f"{_NUMBER_STARTS}((?>{NUMBER}))".join(
        _shape(piece, comparison, is_last=index == len(pieces) - 1)
        for index, piece in enumerate(pieces)
        if index % 2 == 0
    )
    if not by_value:
        shape = _NUMBER_STARTS * expected[:1].isdigit() + shape
        shape += _NUMBER_ENDS * expected[-1:].isdigit()
    same = Equality(comparison).same_number
    for match in patterns.overlapping(_WORD_STARTS + shape, text, comparison.ignore_case):
        if all(map(same, pieces[1::2], match.groups())):
            return match.end()
    return None


def _shape(text: str, comparison: Comparison, is_last: bool) -> str:
    if not forgives(comparison, "a", "a "):
        return re.escape(text)
    ending = _END_OF_LINE if is_last and text.endswith("\n") else ""
    parts = _GAPS.split(text.removesuffix("\n") if ending else text)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = (_gap(gap, comparison) for gap in parts[1::2])
    return "".join(parts) + ending


def _gap(gap: str, comparison: Comparison) -> str:
    if forgives(comparison, "a\nb", "a b"):
        return f"[{SPACE}]++"
    if not forgives(comparison, "a b", "a  b"):
        return r"[ \t\r]*+\n" * gap.count("\n") + re.escape(gap.rpartition("\n")[2])
    return rf"[ \t\r]*+\n[{SPACE}]*+" if "\n" in gap else r"[ \t]++"
