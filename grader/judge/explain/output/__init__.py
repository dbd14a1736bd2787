"""This package explains a wrong output. It aligns both outputs and names each difference.

`scope` picks the excerpts, `tokens` splits them, `align` pairs the tokens and `edits` classifies
each pair. `content`, `lines` and `whitespace` then write the sentences.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.core.findings import Finding, FindingKind
from grader.core.text import quote
from grader.judge.compare import Difference, forgives
from grader.judge.compare.equality import Equality
from grader.judge.explain.output import align, lines, scope
from grader.judge.explain.output.content import ContentExplainer
from grader.judge.explain.output.edits import (
    Classifier,
    Edit,
    EditKind,
    assign_lines,
    merge_unpaired_values,
)
from grader.judge.explain.output.phrases import Observation, as_findings
from grader.judge.explain.output.prompts import explain_repeated_prompt
from grader.judge.explain.output.tokens import Excerpt, Shape, Token, Tokens
from grader.judge.explain.output.whitespace import WhitespaceExplainer
from grader.judge.explain.output.whole_output import (
    OutputContext,
    explain_as_a_whole,
    explain_first_mismatch,
    explain_number_count,
)

_NEAR_LINES = 8  # how far apart two lines may be, to be paired within the tolerance


def explain_difference(difference: Difference, context: OutputContext) -> list[Finding]:
    """Return at least one finding that says how the output is wrong, the most useful first."""
    findings = explain_as_a_whole(difference, context)
    findings = (
        findings
        or _explain_in_detail(difference, context)
        or [explain_first_mismatch(difference, context.line_noun)]
    )
    if not context.is_error_output:
        return findings
    return [
        finding
        if finding.kind == FindingKind.WRONG_STREAM
        else replace(finding, message=f"In the error output: {finding.message}")
        for finding in findings
    ]


def _explain_in_detail(difference: Difference, context: OutputContext) -> list[Finding]:
    comparison, noun = difference.comparison, context.line_noun
    if difference.mode.takes_pattern:
        return []
    if forgives(comparison, "a 1", "b 1"):  # Only numbers are compared.
        return explain_number_count(difference, noun) or _explain_values(difference, noun)
    if forgives(comparison, "a", "a b"):  # The expected text may be anywhere in the output.
        sides = scope.near_occurrence(difference)
        return _explain_excerpts(difference, *sides, context, by_line=False) if sides else []
    is_printed = not (context.is_file or context.is_error_output)
    if is_printed and (repeated := explain_repeated_prompt(difference, context)):
        return repeated
    wanted, found = scope.around_mismatch(difference)
    return _explain_excerpts(
        difference, wanted, found, context, by_line=not forgives(comparison, "a\nb", "a b")
    )


def _explain_values(difference: Difference, noun: str) -> list[Finding]:
    wanted, found = scope.compared_values(difference)
    if len(wanted.tokens) != len(found.tokens):
        return []
    equality = Equality(difference.comparison)
    classifier = Classifier(wanted, found, equality, stdin="")
    line_pair = wanted.tokens, found.tokens

    def is_same(one: Token, other: Token) -> bool:
        return one.shape is Shape.NUMBER and equality.same_number(one.text, other.text)

    edits = [
        Edit(
            EditKind.SAME if is_same(one[0], other[0]) else classifier.classify(one, other),
            one,
            other,
            line_pair,
        )
        for one, other in align.one_by_one(*line_pair)
    ]
    if moved := classifier.moved_words(*line_pair):
        edits = [moved]
    assign_lines(edits, found)
    return as_findings(
        ContentExplainer(wanted, found, by_line=False, noun=noun).observations(edits),
        saw_all=not found.is_truncated,
        noun=noun,
    )


def _explain_excerpts(
    difference: Difference, wanted: Excerpt, found: Excerpt, context: OutputContext, by_line: bool
) -> list[Finding]:
    comparison, noun = difference.comparison, context.line_noun
    observations: list[Observation] = []
    equality = Equality(comparison)
    expected_lines, actual_lines = wanted.lines(), found.lines()
    ordered = not forgives(comparison, "a\nb", "b\na")
    if not ordered and not (wanted.is_whole and found.is_whole):
        return []
    if comparison.tolerance:
        _equate_near_lines(wanted, found, equality, _NEAR_LINES if ordered else len(expected_lines))
    if not by_line:
        pairs = [(wanted.tokens, found.tokens)]
    elif not ordered:
        pairs = align.pair_in_any_order(expected_lines, actual_lines)
    elif not (wanted.is_truncated or found.is_truncated) and (
        moved := align.pair_moved_lines(expected_lines, actual_lines)
    ):
        pairs = moved
        observations.append(lines.line_order(moved, wanted, noun))
    else:
        pairs = align.pair_lines(expected_lines, actual_lines)
    classifier = Classifier(wanted, found, equality, context.stdin)
    edits = _without_window_end(
        [edit for pair in pairs for edit in classifier.edits(*pair)], wanted, found
    )
    assign_lines(edits, found)
    merge_unpaired_values(edits)
    observations += _wrong_stream_lines(edits, wanted, found, context)
    observations += lines.missing_and_extra_lines(edits, wanted, found, ordered, noun)
    observations += ContentExplainer(wanted, found, by_line, noun).observations(edits)
    observations += WhitespaceExplainer(wanted, found, comparison, ordered, noun).observations(
        edits
    )
    saw_all = not (wanted.is_truncated or found.is_truncated)
    return as_findings(observations, saw_all, noun)


def _equate_near_lines(wanted: Excerpt, found: Excerpt, equality: Equality, reach: int) -> None:
    """Give each line that is within the tolerance its partner's keys, so that the two align."""
    unpaired: dict[int, Tokens] = dict(enumerate(wanted.lines()))
    lines = dict(enumerate(found.lines()))
    for shift in sorted(range(-reach, reach + 1), key=abs)[: 16 * _NEAR_LINES]:
        for row, line in list(lines.items()):
            partner = unpaired.get(row + shift, [])
            texts = ([token.text for token in side] for side in (partner, line))
            if len(partner) == len(line) and all(map(equality.same, *texts)):
                for one, other in zip(unpaired.pop(row + shift), lines.pop(row), strict=True):
                    other.key = one.key


def _without_window_end(edits: list[Edit], wanted: Excerpt, found: Excerpt) -> list[Edit]:
    """Drop the edits near a window's end, where text that seems missing may be just outside."""
    for index, edit in enumerate(edits):
        for side, tokens in ((wanted, edit.wanted), (found, edit.found)):
            if side.is_truncated and tokens and tokens[0].start > side.start + scope.WINDOW // 2:
                return edits[:index]
    while edits and not all(
        tokens
        for side, tokens in ((wanted, edits[-1].wanted), (found, edits[-1].found))
        if side.is_truncated
    ):
        edits.pop()
    return edits


def _wrong_stream_lines(
    edits: list[Edit], wanted: Excerpt, found: Excerpt, context: OutputContext
) -> Iterator[Observation]:
    here, there = context.stream_names
    for side, kind, text, used_stream, expected_stream in (
        (wanted, EditKind.MISSING_LINES, context.other_stream, there, here),
        (found, EditKind.EXTRA_LINES, context.other_stream_expected, here, there),
    ):
        if misplaced := lines.mark_wrong_stream(edits, kind, text[: scope.WINDOW]):
            line = quote(side.line_around(misplaced[0].start).lstrip())
            sentence = f"You print {line} to {used_stream}, but it is expected on {expected_stream}"
            yield Observation(
                FindingKind.WRONG_STREAM, misplaced[0].line, sentence, "lines on the wrong stream"
            )
