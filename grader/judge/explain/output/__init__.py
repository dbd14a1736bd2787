"""Findings about a wrong output: both sides are aligned, and each difference gets its name."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.core.results import Finding, FindingKind
from grader.core.text import quote
from grader.judge.compare import Difference, forgives
from grader.judge.compare.equality import Equality
from grader.judge.explain.output import align, lines, scope
from grader.judge.explain.output.content import Content
from grader.judge.explain.output.edits import Classifier, Edit, Sort, demote_stray_values, place
from grader.judge.explain.output.phrases import Remark, as_findings
from grader.judge.explain.output.tokens import Excerpt, Shape, Token, Tokens
from grader.judge.explain.output.whitespace import Gaps
from grader.judge.explain.output.whole_output import (
    OutputContext,
    explain_as_a_whole,
    last_resort,
    stray_values,
)

_NEAR = 8  # lines


def explain_difference(difference: Difference, around: OutputContext) -> list[Finding]:
    findings = explain_as_a_whole(difference, around)
    findings = findings or _in_detail(difference, around) or [last_resort(difference)]
    if not around.is_error_output:
        return findings
    return [
        each
        if each.kind == FindingKind.WRONG_STREAM
        else replace(each, message=f"In the error output: {each.message}")
        for each in findings
    ]


def _in_detail(difference: Difference, around: OutputContext) -> list[Finding]:
    comparison = difference.comparison
    if difference.mode.takes_pattern:
        return []
    if forgives(comparison, "a 1", "b 1"):
        return stray_values(difference) or _values(difference)
    if forgives(comparison, "a", "a b"):
        sides = scope.near_occurrence(difference)
        return _study(difference, *sides, around, by_line=False) if sides else []
    wanted, found = scope.around_mismatch(difference)
    return _study(
        difference, wanted, found, around, by_line=not forgives(comparison, "a\nb", "a b")
    )


def _values(difference: Difference) -> list[Finding]:
    wanted, found = scope.heeded_values(difference)
    if len(wanted.tokens) != len(found.tokens):
        return []
    equality = Equality(difference.comparison)
    classifier = Classifier(wanted, found, equality, "")
    context = wanted.tokens, found.tokens

    def is_same(one: Token, other: Token) -> bool:
        return one.shape is Shape.NUMBER and equality.same_number(one.text, other.text)

    edits = [
        Edit(
            Sort.SAME if is_same(one[0], other[0]) else classifier.sort(one, other),
            one,
            other,
            context,
        )
        for one, other in align.one_by_one(*context)
    ]
    if moved := classifier.moved_words(*context):
        edits = [moved]
    place(edits, found)
    return as_findings(Content(wanted, found, by_line=False).remarks(edits), not found.cut)


def _study(
    difference: Difference, wanted: Excerpt, found: Excerpt, around: OutputContext, by_line: bool
) -> list[Finding]:
    comparison, remarks = difference.comparison, list[Remark]()
    equality = Equality(comparison)
    these, those = wanted.lines(), found.lines()
    ordered = not forgives(comparison, "a\nb", "b\na")
    if not ordered and not (wanted.is_whole and found.is_whole):
        return []
    if comparison.tolerance:
        _equate_near_lines(wanted, found, equality, _NEAR if ordered else len(these))
    if not by_line:
        pairs = [(wanted.tokens, found.tokens)]
    elif not ordered:
        pairs = align.pair_in_any_order(these, those)
    elif not (wanted.cut or found.cut) and (moved := align.pair_moved_lines(these, those)):
        pairs = moved
        remarks.append(lines.line_order(moved, wanted))
    else:
        pairs = align.pair_lines(these, those)
    classifier = Classifier(wanted, found, equality, around.stdin)
    edits = _trusted([e for pair in pairs for e in classifier.edits(*pair)], wanted, found)
    place(edits, found)
    demote_stray_values(edits)
    remarks += _on_streams(edits, wanted, found, around)
    remarks += lines.odd_lines(edits, wanted, found, ordered)
    remarks += Content(wanted, found, by_line).remarks(edits)
    remarks += Gaps(wanted, found, comparison, ordered).remarks(edits)
    return as_findings(remarks, saw_all=not (wanted.cut or found.cut))


def _equate_near_lines(wanted: Excerpt, found: Excerpt, equality: Equality, reach: int) -> None:
    """Give a line that passes within the tolerance the keys of its partner, to align the two."""
    free: dict[int, Tokens] = dict(enumerate(wanted.lines()))
    lines = dict(enumerate(found.lines()))
    for shift in sorted(range(-reach, reach + 1), key=abs)[: 16 * _NEAR]:
        for row, line in list(lines.items()):
            partner = free.get(row + shift, [])
            texts = ([token.text for token in side] for side in (partner, line))
            if len(partner) == len(line) and all(map(equality.same, *texts)):
                for one, other in zip(free.pop(row + shift), lines.pop(row), strict=True):
                    other.key = one.key


def _trusted(edits: list[Edit], wanted: Excerpt, found: Excerpt) -> list[Edit]:
    """Towards the end of a window, what seems missing on one side may just lie beyond it."""
    for number, edit in enumerate(edits):
        for side, tokens in ((wanted, edit.wanted), (found, edit.found)):
            if side.cut and tokens and tokens[0].start > side.start + scope.WINDOW // 2:
                return edits[:number]
    while edits and not all(
        tokens
        for side, tokens in ((wanted, edits[-1].wanted), (found, edits[-1].found))
        if side.cut
    ):
        edits.pop()
    return edits


def _on_streams(
    edits: list[Edit], wanted: Excerpt, found: Excerpt, around: OutputContext
) -> Iterator[Remark]:
    here, there = around.names
    for side, sort, text, used, due in (
        (wanted, Sort.MISSING_LINES, around.other_stream, there, here),
        (found, Sort.EXTRA_LINES, around.expected_there, here, there),
    ):
        if strays := lines.take_strays(edits, sort, text[: scope.WINDOW]):
            line = quote(side.line_around(strays[0].start).lstrip())
            sentence = f"You print {line} to {used}, but it is expected on {due}"
            yield Remark(
                FindingKind.WRONG_STREAM, strays[0].line, sentence, "lines on the wrong stream"
            )
