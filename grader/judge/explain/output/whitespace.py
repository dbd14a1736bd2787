"""Findings about what lies between the tokens: spaces, line breaks and unseen characters."""

from collections.abc import Iterator
from itertools import zip_longest

from grader.core.model import Comparison
from grader.core.results import FindingKind
from grader.core.text import count, quote
from grader.judge.compare import forgives
from grader.judge.compare.mode import SPACE
from grader.judge.explain.output.edits import Edit, Sort
from grader.judge.explain.output.phrases import Remark, contrast
from grader.judge.explain.output.tokens import Excerpt, Shape, Token

_UNFINISHED = (Sort.MISSING, Sort.MISSING_LINES, Sort.EXTRA, Sort.EXTRA_LINES, Sort.STRAY)


class Gaps:
    def __init__(
        self, wanted: Excerpt, found: Excerpt, comparison: Comparison, ordered: bool
    ) -> None:
        self._wanted, self._found, self._comparison = wanted, found, comparison
        self._ordered = ordered

    def remarks(self, edits: list[Edit]) -> Iterator[Remark]:
        yield from self._unseen()
        for previous, edit in zip([None, *edits], edits, strict=False):
            if edit.is_paired:
                yield from self._before(edit, previous)
                yield from self._line_end(edit.wanted[-1], edit.found[-1])
        yield from self._output_end(edits)

    def _counts(self, expected: str, actual: str, frame: str = "a{}b") -> bool:
        if expected == actual or (expected + actual).strip(SPACE):
            return False
        return not forgives(self._comparison, frame.format(expected), frame.format(actual))

    def _unseen(self) -> Iterator[Remark]:
        pairs = zip_longest(self._wanted.unseen, self._found.unseen)
        for one, other in (p for p in pairs if not (p[0] and p[1] and p[0].text == p[1].text)):
            side, token = (self._found, other) if other else (self._wanted, one)
            whose = "Line" if other else "Expected line"
            line = side.line_around(token.start)
            skip = max(0, line.find(token.text) - 30)
            shown = quote(f"…{line[skip:]}" if skip else line)
            sentence = f"{whose} {token.line} has a character that cannot be seen"
            sentence += f", shown here as {quote(token.text)}: {shown}"
            yield Remark(
                FindingKind.INVISIBLE_BYTES, token.line, sentence, "characters that cannot be seen"
            )
            return

    def _before(self, edit: Edit, previous: Edit | None) -> Iterator[Remark]:
        one, other = edit.wanted[0], edit.found[0]
        expected, actual = self._wanted.gap_before(one), self._found.gap_before(other)
        if expected == actual:
            return
        neighbours = (
            (previous.wanted[-1], previous.found[-1])
            if previous and previous.is_paired
            else (None, None)
        )
        adjacent = neighbours == (one.before, other.before)
        if one.opens_line and other.opens_line:
            if adjacent and self._ordered:
                yield from self._blank_lines(expected, actual, other)
            if _keeps_its_width(edit):
                yield from self._indent(expected, actual, other.line)
        elif adjacent and previous and other.before:
            breaks = one.opens_line or other.opens_line
            if self._counts(expected, actual) and breaks:
                yield self._line_break(other.before, other, actual)
            elif self._counts(expected, actual) and all(map(_keeps_its_width, (edit, previous))):
                yield _spacing(other.before, other, expected, actual)

    def _line_break(self, left: Token, right: Token, actual: str) -> Remark:
        between = f"between {quote(left.text)} and {quote(right.text)}"
        if actual == "\r":
            sentence = f"Line {left.line} has a carriage return (\\r) for the newline {between}"
            return Remark(FindingKind.LINE_ENDINGS, left.line, sentence, "other line endings")
        if right.opens_line:
            sentence = f"Line {left.line} ends too soon: no line break is expected {between}"
            return Remark(FindingKind.LINE_BREAKS, left.line, sentence, "a line break too many")
        if forgives(self._comparison, "a\nb", "a b"):
            return _spacing(left, right, " ", actual)
        sentence = f"On line {left.line}, a line break is missing {between}"
        return Remark(FindingKind.LINE_BREAKS, left.line, sentence, "a missing line break")

    def _indent(self, expected: str, actual: str, line: int) -> Iterator[Remark]:
        expected, actual = expected.rpartition("\n")[2], actual.rpartition("\n")[2]
        if self._counts(expected, actual, "a\n{}b"):
            sentence = f"Line {line} starts with {_instead(expected, actual)}"
            yield Remark(FindingKind.SPACING, line, sentence, "other indentation")

    def _blank_lines(self, expected: str, actual: str, below: Token) -> Iterator[Remark]:
        if (expected + actual).strip(SPACE):
            return
        wanted, found = (gap.split("\n")[bool(below.before) : -1] for gap in (expected, actual))
        if len(wanted) != len(found):
            if self._counts("\n", "\n\n"):
                place = f"before line {below.line}"
                yield _blank(len(found) - len(wanted), place, below.line)
            return
        for line, texts in enumerate(zip(wanted, found, strict=True), below.line - len(found)):
            yield from self._ending(f"{texts[0]}\n", f"{texts[1]}\n", line)

    def _line_end(self, one: Token, other: Token) -> Iterator[Remark]:
        if one.closes_line and other.closes_line:
            gaps = self._wanted.gap_after(one), self._found.gap_after(other)
            expected, actual = ("".join(gap.partition("\n")[:2]) for gap in gaps)
            yield from self._ending(expected, actual, other.line)

    def _ending(self, expected: str, actual: str, line: int) -> Iterator[Remark]:
        if expected == actual:
            return
        windows = [text.endswith("\r\n") for text in (expected, actual)]
        both_end = expected.endswith("\n") and actual.endswith("\n")
        if both_end and windows[0] != windows[1] and self._counts("\n", "\r\n"):
            endings = [
                "a Windows line ending (\\r\\n)" if w else "a plain newline" for w in windows
            ]
            sentence = f"Line {line} has {endings[1]} where {endings[0]} is expected"
            yield Remark(FindingKind.LINE_ENDINGS, line, sentence, "other line endings")
        expected, actual = (t.removesuffix("\r\n").removesuffix("\n") for t in (expected, actual))
        if self._counts(expected, actual, "a{}\nb"):
            sentence = f"Line {line} ends with {_instead(expected, actual)}"
            yield Remark(
                FindingKind.TRAILING_SPACE, line, sentence, "other spaces at the end of a line"
            )

    def _output_end(self, edits: list[Edit]) -> Iterator[Remark]:
        sides = self._wanted, self._found
        if not all(side.reaches_end for side in sides) or (edits and edits[-1].sort in _UNFINISHED):
            return
        expected, actual = (
            side.gap_after(side.tokens[-1]) if side.tokens else side.text[side.start :]
            for side in sides
        )
        if not self._counts(expected, actual, "a{}"):
            return
        wanted, found = expected.count("\n"), actual.count("\n")
        line = self._found.tokens[-1].line if self._found.tokens else 1
        if edits and bool(wanted) != bool(found):
            must, summary = ("must", "no") if wanted else ("must not", "a")
            sentence = f"The last line, line {line}, {must} end with a newline"
            yield Remark(FindingKind.FINAL_NEWLINE, line, sentence, f"{summary} newline at the end")
            wanted, found = max(wanted, 1), max(found, 1)
        if wanted != found:
            yield _blank(found - wanted, "at the end of the output", line)
        elif "\n" in expected and "\n" in actual:
            last = line + actual.count("\n")
            yield from self._ending(expected.rpartition("\n")[2], actual.rpartition("\n")[2], last)


def _keeps_its_width(edit: Edit) -> bool:
    """Padding follows from the value beside it, and spacing from the punctuation."""
    if edit.sort in (Sort.SAME, Sort.CASE, Sort.SPELLING, Sort.RESPACED):
        return True
    one, other = edit.wanted[0], edit.found[0]
    is_single = len(edit.wanted) == len(edit.found) == 1
    is_value = one.shape is other.shape is not Shape.SIGN
    return is_single and is_value and len(one.text) == len(other.text)


def _spacing(left: Token, right: Token, expected: str, actual: str) -> Remark:
    between = f"between {quote(left.text)} and {quote(right.text)}"
    sentence = f"On line {right.line}, there is {_instead(expected, actual)} {between}"
    if len(expected) > 1 or len(actual) > 1:
        texts = (left.text + gap + right.text for gap in (expected, actual))
        sentence = f"Line {right.line} is spaced differently: {contrast(*texts)}"
    elif not actual:
        sentence = f"On line {right.line}, {_blanks(expected)} is missing {between}"
    elif not expected:
        sentence = f"On line {right.line}, there must be no space {between}"
    return Remark(FindingKind.SPACING, right.line, sentence, "other spacing")


def _blank(surplus: int, place: str, line: int) -> Remark:
    amount = count(abs(surplus), "blank line") if abs(surplus) > 1 else "a blank line"
    if surplus > 0:
        sentence, summary = f"You print {amount} too many {place}", "a blank line too many"
    else:
        sentence, summary = f"Your output lacks {amount} {place}", "a missing blank line"
    return Remark(FindingKind.BLANK_LINES, line, sentence, summary)


def _instead(expected: str, actual: str) -> str:
    wanted = _blanks(expected) if expected else "none"
    return f"{_blanks(actual)} where {wanted} {'are' if len(expected) > 1 else 'is'} expected"


def _blanks(gap: str) -> str:
    for blank, name in ((" ", "space"), ("\t", "tab")):
        if not gap.strip(blank):
            return {0: f"no {name}", 1: f"a {name}"}.get(len(gap), count(len(gap), name))
    return quote(gap)
