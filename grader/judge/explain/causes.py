"""When one program's failures have the same cause."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from grader.core.results import CaseResult, Finding, FindingKind
from grader.core.text import split_lines

_ABOUT_VALUES = {FindingKind.WRONG_VALUE, FindingKind.SUBSTITUTION}
_AS_ELSEWHERE = "You print {} on line {}, as you do in other cases."


def group_by_cause(cases: Sequence[CaseResult]) -> list[list[int]]:
    """The places of the failed cases, grouped by cause. Each group has its best example first."""
    groups: dict[Hashable, list[int]] = {}
    for place, case in enumerate(cases):
        if case.verdict.needs_explaining:
            groups.setdefault(_way(case) or place, []).append(place)
    ordered = [sorted(group, key=lambda place: _bulk(cases[place])) for group in groups.values()]
    return sorted(ordered, key=lambda group: cases[group[0]].hidden)


def _way(case: CaseResult) -> Hashable:
    """None where the cause is not known: two wrong values need have nothing in common."""
    if case.is_redacted and not case.known_mistakes:
        return "hidden"
    deeper = [each for each in case.findings if each.kind == FindingKind.UNDEFINED_BEHAVIOUR]
    causes = (
        case.known_mistakes
        or deeper
        or [f for f in case.causes if f.kind != FindingKind.LOST_OUTPUT]
    )
    if any(each.kind == FindingKind.WRONG_VALUE and not each.summary for each in causes):
        return None
    return case.verdict, frozenset((each.summary or each.message, each.location) for each in causes)


def _bulk(case: CaseResult) -> tuple[bool, bool, int]:
    """An unstable output is found only in some cases, and must be said. Lines, not characters."""
    is_stable = all(each.kind != FindingKind.UNSTABLE_OUTPUT for each in case.findings)
    return case.hidden, is_stable, len(split_lines(case.evidence.stdin)) if case.evidence else 0


def has_same_cause(original: CaseResult, smaller: CaseResult) -> bool:
    """Whether a smaller input still shows what the student is told first."""
    if smaller.verdict is not original.verdict:
        return False
    first = original.causes[0]
    if first.kind == FindingKind.WRONG_VALUE:
        return any(each.kind in _ABOUT_VALUES for each in smaller.causes)
    if first.kind in (FindingKind.SUBSTITUTION, FindingKind.CRASH):
        return any(
            (each.summary, each.location) == (first.summary, first.location)
            for each in smaller.causes
        )
    return any(each.kind == first.kind for each in smaller.causes)


def with_known_swaps(findings: Sequence[Finding], seen: Sequence[Finding]) -> tuple[Finding, ...]:
    """A swap that is made once here is a substitution if another case has it again and again."""
    swaps = {each.summary for each in seen if each.kind == FindingKind.SUBSTITUTION}
    return tuple(
        replace(
            each,
            kind=FindingKind.SUBSTITUTION,
            message=_AS_ELSEWHERE.format(each.summary, each.line),
        )
        if each.kind == FindingKind.WRONG_VALUE and each.summary in swaps
        else each
        for each in findings
    )
