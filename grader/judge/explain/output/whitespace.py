"""This module writes the sentences about spaces, line breaks and invisible characters."""

from collections.abc import Iterator
from itertools import zip_longest

from grader.core.findings import FindingKind
from grader.core.model import Comparison
from grader.core.text import count, quote
from grader.judge.compare import forgives
from grader.judge.compare.mode import SPACE
from grader.judge.explain.output.edits import Edit, EditKind
from grader.judge.explain.output.phrases import Observation, contrast
from grader.judge.explain.output.tokens import Excerpt, Shape, Token

_UNPAIRED_KINDS = (
    EditKind.MISSING,
    EditKind.MISSING_LINES,
    EditKind.EXTRA,
    EditKind.EXTRA_LINES,
    EditKind.WRONG_STREAM,
)


class WhitespaceExplainer:
    """A `WhitespaceExplainer` compares the gaps between the aligned tokens of two excerpts."""

    def __init__(
        self, wanted: Excerpt, found: Excerpt, comparison: Comparison, ordered: bool, noun: str
    ) -> None:
        self._wanted, self._found, self._comparison = wanted, found, comparison
        self._ordered, self._noun = ordered, noun

    def observations(self, edits: list[Edit]) -> Iterator[Observation]:
        """Yield the differences in invisible characters and in white space that is compared."""
        yield from self._invisible()
        for previous, edit in zip([None, *edits], edits, strict=False):
            if edit.is_paired:
                yield from self._gap_before(edit, previous)
                yield from self._line_end(edit.wanted[-1], edit.found[-1])
        yield from self._output_end(edits)

    def _matters(self, expected: str, actual: str, template: str = "a{}b") -> bool:
        """Return True if the comparison rejects one gap for the other, placed in `template`."""
        if expected == actual or (expected + actual).strip(SPACE):
            return False
        return not forgives(self._comparison, template.format(expected), template.format(actual))

    def _invisible(self) -> Iterator[Observation]:
        pairs = zip_longest(self._wanted.invisible, self._found.invisible)
        for one, other in (
            pair for pair in pairs if not (pair[0] and pair[1] and pair[0].text == pair[1].text)
        ):
            side, token = (self._found, other) if other else (self._wanted, one)
            whose = self._noun if other else f"Expected {self._noun}"
            line = side.line_around(token.start)
            skip = max(0, line.find(token.text) - 30)
            shown = quote(f"…{line[skip:]}" if skip else line)
            sentence = f"{whose} {token.line} has an invisible character"
            sentence += f", shown here as {quote(token.text)}: {shown}"
            yield Observation(
                FindingKind.INVISIBLE_BYTES, token.line, sentence, "invisible characters"
            )
            return

    def _gap_before(self, edit: Edit, previous: Edit | None) -> Iterator[Observation]:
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
            if self._matters(expected, actual) and breaks:
                yield self._line_break(other.before, other, actual)
            elif self._matters(expected, actual) and all(map(_keeps_its_width, (edit, previous))):
                yield _spacing(other.before, other, expected, actual, self._noun)

    def _line_break(self, left: Token, right: Token, actual: str) -> Observation:
        between = f"between {quote(left.text)} and {quote(right.text)}"
        if actual == "\r":
            sentence = f"{self._noun} {left.line} has a carriage return (\\r) "
            sentence += f"instead of a newline {between}"
            return Observation(FindingKind.LINE_ENDINGS, left.line, sentence, "wrong line endings")
        if right.opens_line:
            sentence = (
                f"{self._noun} {left.line} ends too soon: no line break is expected {between}"
            )
            return Observation(FindingKind.LINE_BREAKS, left.line, sentence, "an extra line break")
        if forgives(self._comparison, "a\nb", "a b"):
            return _spacing(left, right, " ", actual, self._noun)
        sentence = f"On {self._noun} {left.line}, a line break is missing {between}"
        return Observation(FindingKind.LINE_BREAKS, left.line, sentence, "a missing line break")

    def _indent(self, expected: str, actual: str, line: int) -> Iterator[Observation]:
        expected, actual = expected.rpartition("\n")[2], actual.rpartition("\n")[2]
        if self._matters(expected, actual, "a\n{}b"):
            sentence = f"{self._noun} {line} starts with {_contrast_gaps(expected, actual)}"
            yield Observation(FindingKind.SPACING, line, sentence, "wrong indentation")

    def _blank_lines(self, expected: str, actual: str, below: Token) -> Iterator[Observation]:
        if (expected + actual).strip(SPACE):
            return
        first = 1 if below.before else 0  # Skip the end of the line above, if there is one.
        wanted, found = (gap.split("\n")[first:-1] for gap in (expected, actual))
        if len(wanted) != len(found):
            if self._matters("\n", "\n\n"):
                position = f"before {self._noun} {below.line}"
                yield _blank_line_count(len(found) - len(wanted), position, below.line)
            return
        for line, texts in enumerate(zip(wanted, found, strict=True), below.line - len(found)):
            yield from self._ending(f"{texts[0]}\n", f"{texts[1]}\n", line)

    def _line_end(self, one: Token, other: Token) -> Iterator[Observation]:
        if one.closes_line and other.closes_line:
            gaps = self._wanted.gap_after(one), self._found.gap_after(other)
            expected, actual = ("".join(gap.partition("\n")[:2]) for gap in gaps)
            yield from self._ending(expected, actual, other.line)

    def _ending(self, expected: str, actual: str, line: int) -> Iterator[Observation]:
        if expected == actual:
            return
        windows = [text.endswith("\r\n") for text in (expected, actual)]
        both_end = expected.endswith("\n") and actual.endswith("\n")
        if both_end and windows[0] != windows[1] and self._matters("\n", "\r\n"):
            endings = [
                "a Windows line ending (\\r\\n)" if is_windows else "a plain newline"
                for is_windows in windows
            ]
            sentence = f"{self._noun} {line} has {endings[1]} where {endings[0]} is expected"
            yield Observation(FindingKind.LINE_ENDINGS, line, sentence, "wrong line endings")
        expected, actual = (
            text.removesuffix("\r\n").removesuffix("\n") for text in (expected, actual)
        )
        if self._matters(expected, actual, "a{}\nb"):
            sentence = f"{self._noun} {line} ends with {_contrast_gaps(expected, actual)}"
            yield Observation(
                FindingKind.TRAILING_SPACE, line, sentence, "wrong spaces at the end of a line"
            )

    def _output_end(self, edits: list[Edit]) -> Iterator[Observation]:
        sides = self._wanted, self._found
        if not all(side.reaches_end for side in sides) or (
            edits and edits[-1].kind in _UNPAIRED_KINDS
        ):
            return
        expected, actual = (
            side.gap_after(side.tokens[-1]) if side.tokens else side.text[side.start :]
            for side in sides
        )
        if not self._matters(expected, actual, "a{}"):
            return
        wanted, found = expected.count("\n"), actual.count("\n")
        line = self._found.tokens[-1].line if self._found.tokens else 1
        if edits and bool(wanted) != bool(found):
            must, summary = ("must", "no") if wanted else ("must not", "a")
            sentence = f"The last line, {self._noun} {line}, {must} end with a newline"
            yield Observation(
                FindingKind.FINAL_NEWLINE, line, sentence, f"{summary} newline at the end"
            )
            wanted, found = max(wanted, 1), max(found, 1)
        if wanted != found:
            yield _blank_line_count(found - wanted, "at the end of the output", line)
        elif "\n" in expected and "\n" in actual:
            last = line + actual.count("\n")
            yield from self._ending(expected.rpartition("\n")[2], actual.rpartition("\n")[2], last)


def _keeps_its_width(edit: Edit) -> bool:
    """Return True if the edit cannot be the reason for a difference in the spacing next to it.

    Padding depends on the width of a value, and spacing depends on the punctuation.
    """
    if edit.kind in (EditKind.SAME, EditKind.LETTER_CASE, EditKind.SPELLING, EditKind.RESPACED):
        return True
    one, other = edit.wanted[0], edit.found[0]
    is_single = len(edit.wanted) == len(edit.found) == 1
    is_value = one.shape is other.shape is not Shape.SYMBOL
    return is_single and is_value and len(one.text) == len(other.text)


def _spacing(left: Token, right: Token, expected: str, actual: str, noun: str) -> Observation:
    between = f"between {quote(left.text)} and {quote(right.text)}"
    sentence = f"On {noun} {right.line}, there is {_contrast_gaps(expected, actual)} {between}"
    if len(expected) > 1 or len(actual) > 1:
        texts = (left.text + gap + right.text for gap in (expected, actual))
        sentence = f"{noun} {right.line} is spaced differently: {contrast(*texts)}"
    elif not actual:
        sentence = f"On {noun} {right.line}, {_name_of_gap(expected)} is missing {between}"
    elif not expected:
        sentence = f"On {noun} {right.line}, there must be no space {between}"
    return Observation(FindingKind.SPACING, right.line, sentence, "wrong spacing")


def _blank_line_count(surplus: int, position: str, line: int) -> Observation:
    if surplus > 0:
        extra = count(surplus, "extra blank line") if surplus > 1 else "an extra blank line"
        sentence, summary = f"You print {extra} {position}", "an extra blank line"
    else:
        missing = count(-surplus, "blank line") if surplus < -1 else "a blank line"
        sentence, summary = f"Your output is missing {missing} {position}", "a missing blank line"
    return Observation(FindingKind.BLANK_LINES, line, sentence, summary)


def _contrast_gaps(expected: str, actual: str) -> str:
    wanted = _name_of_gap(expected) if expected else "none"
    return f"{_name_of_gap(actual)} where {wanted} {'are' if len(expected) > 1 else 'is'} expected"


def _name_of_gap(gap: str) -> str:
    for blank, name in ((" ", "space"), ("\t", "tab")):
        if not gap.strip(blank):
            return {0: f"no {name}", 1: f"a {name}"}.get(len(gap), count(len(gap), name))
    return quote(gap)
