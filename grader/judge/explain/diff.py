"""This module builds the side-by-side diff. It aligns only a window around the first difference."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, zip_longest

from grader.core.evidence import Diff, DiffLine, DiffRow, Span
from grader.core.text import common_prefix_length, line_number
from grader.judge.compare import Difference
from grader.judge.compare.equality import NUMBER, Equality
from grader.judge.compare.mode import SPACE, WORD, Mode, Unit, Units, first_mismatch, matches

_CONTEXT_LINES = 3
_MOST_ROWS = 24
_ALIGNED_LINES = 120
_WIDTH = 200  # characters shown of a line
_LEAD = 40  # characters shown before the first difference in a longer line
_TOKEN = re.compile(rf"{NUMBER}(?!\w)|\w+|(?s:.)")
_Range = tuple[int, int]
_Ranges = list[_Range]


def side_by_side(difference: Difference, stream: str) -> Diff:
    """Return the diff of one stream, with a sentence on the rule by which it was compared."""
    lines = difference.mode.lines
    all_rows = _aligned_rows(difference, lines) if lines else _unaligned_rows(difference)
    rows = tuple(islice(all_rows, _MOST_ROWS + 1))
    rule = difference.mode.rule
    comparison = difference.comparison
    rule += " Capitals do not matter." if comparison.ignore_case else ""
    rule += " Numbers may be slightly off." if comparison.tolerance else ""
    rule += " Text that the suite ignores is not shown." if comparison.ignore else ""
    return Diff(stream, rule, rows[:_MOST_ROWS], continues=len(rows) > _MOST_ROWS)


def _aligned_rows(difference: Difference, lines: Units) -> Iterator[DiffRow]:
    equality = Equality(difference.comparison)
    position = difference.mismatch.position
    first = max(0, position - _CONTEXT_LINES)
    wanted = list(islice(lines(difference.expected), first, position + _ALIGNED_LINES))
    found = list(islice(lines(difference.actual), first, position + _ALIGNED_LINES))
    context = position - first
    pairs: list[tuple[Unit | None, Unit | None]] = list(
        zip(wanted[:context], found[:context], strict=True)
    )
    wanted, found = wanted[context:], found[context:]
    keys = [[equality.fold(line.key) for line in side] for side in (wanted, found)]
    matcher = SequenceMatcher(None, keys[0], keys[1], autojunk=False)
    in_place = list(zip_longest(wanted, found))
    moved = [
        pair
        for _, start, end, other_start, other_end in matcher.get_opcodes()
        for pair in zip_longest(wanted[start:end], found[other_start:other_end])
    ]

    def differs(pair: tuple[Unit | None, Unit | None]) -> bool:
        return not (pair[0] and pair[1] and equality.same(pair[0].key, pair[1].key))

    # With repeated lines, the matcher can give more differing rows than pairing by position.
    pairs += min(in_place, moved, key=lambda choice: sum(map(differs, choice)))
    for pair in pairs:
        yield _row(difference, equality, *pair, differs(pair))


def _row(
    difference: Difference, equality: Equality, left: Unit | None, right: Unit | None, differs: bool
) -> DiffRow:
    wanted = difference.expected[left.start : left.end] if left else ""
    found = difference.actual[right.start : right.end] if right else ""
    marks: tuple[_Ranges, _Ranges] = ([], [])
    if differs and left and right:
        marks = _marks(wanted, found, equality, difference.mode)
    elif differs:
        marks = ([(0, len(wanted))], [(0, len(found))])
    return DiffRow(
        left and DiffLine(line_number(difference.expected, left.start), _spans(wanted, marks[0])),
        right and DiffLine(line_number(difference.actual, right.start), _spans(found, marks[1])),
        differs,
    )


def _marks(expected: str, actual: str, equality: Equality, mode: Mode) -> tuple[_Ranges, _Ranges]:
    """Return the ranges in which two lines differ, except where the comparison allows it."""
    if max(len(expected), len(actual)) > _WIDTH:
        first = first_difference_in_line(expected, actual, equality, mode)
        return [first[0]], [first[1]]
    wanted, found = list(_pieces(expected, mode)), list(_pieces(actual, mode))
    keys = [[equality.fold(unit.key) for unit in side] for side in (wanted, found)]
    left: _Ranges = []
    right: _Ranges = []
    matcher = SequenceMatcher(None, keys[0], keys[1], autojunk=False)
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        for one, other in zip_longest(wanted[start:end], found[other_start:other_end]):
            if not (one and other and equality.same(one.key, other.key)):
                if one:
                    left.append((one.start, one.end))
                if other:
                    right.append((other.start, other.end))
    return left, right


def _pieces(line: str, mode: Mode) -> Iterator[Unit]:
    return matches(_TOKEN if mode.spacing_counts else WORD, line)


def first_difference_in_line(
    expected: str, actual: str, equality: Equality, mode: Mode
) -> tuple[_Range, _Range]:
    """Return the range of the first difference in the expected line, and in the actual one."""
    shared = common_prefix_length(expected, actual)
    skip = max(expected.rfind(space, 0, shared) for space in SPACE) + 1
    pieces = _pieces(expected[skip:], mode), _pieces(actual[skip:], mode)
    mismatch = first_mismatch(*pieces, equality.same)
    one, other, _ = mismatch or (None, None, 0)
    inside = common_prefix_length(one.key, other.key) if one and other else 0
    inside = inside if inside > _LEAD else 0

    def range_of(unit: Unit | None, line: str) -> _Range:
        return (skip + unit.start + inside, skip + unit.end) if unit else (len(line), len(line))

    return range_of(one, expected), range_of(other, actual)


def _spans(line: str, marks: _Ranges) -> tuple[Span, ...]:
    """Split a line into marked and plain spans. A long line starts just before its first mark."""
    position = max(0, marks[0][0] - _LEAD) if marks and len(line) > _WIDTH else 0
    stop = min(len(line), position + _WIDTH)
    spans = [Span("…")] if position else []
    for start, end in marks:
        if start == position and spans and spans[-1].marked:
            start -= len(spans.pop().text)
        else:
            spans.append(Span(line[position:start]))
        position = min(end, stop)
        spans.append(Span(line[start:position], marked=True))
    spans.append(Span(line[position:stop] + ("…" if stop < len(line) else "")))
    return tuple(span for span in spans if span.text)


def _unaligned_rows(difference: Difference) -> Iterator[DiffRow]:
    """Show each side around its own first mismatch, for modes that do not pair lines."""
    wanted, found, _ = difference.mismatch
    for left, right in zip_longest(
        _lines_around(difference.expected, wanted), _lines_around(difference.actual, found)
    ):
        marked = any(span.marked for line in (left, right) if line for span in line.spans)
        yield DiffRow(left, right, marked)


def _lines_around(text: str, unit: Unit | None) -> Iterator[DiffLine]:
    start = unit.start if unit else 0
    for _ in range(_CONTEXT_LINES + 1):
        start = max(0, text.rfind("\n", 0, start))
    if start:
        start += 1  # Skip the newline.
    number = line_number(text, start)
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        inside = unit and start <= unit.start <= end
        marks = [(unit.start - start, unit.end - start)] if unit and inside else []
        yield DiffLine(number, _spans(text[start:end].removesuffix("\r"), marks))
        start, number = end + 1, number + 1
