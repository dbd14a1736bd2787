"""This module decides which failures of one program have the same cause."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from grader.core.findings import Finding, FindingKind
from grader.core.results import CaseResult
from grader.core.text import split_lines

_VALUE_KINDS = {FindingKind.WRONG_VALUE, FindingKind.SUBSTITUTION}


def group_by_cause(cases: Sequence[CaseResult]) -> list[list[int]]:
    """Group the indexes of the failed cases by cause. Each group has its best example first."""
    groups: dict[Hashable, list[int]] = {}
    for index, case in enumerate(cases):
        if case.verdict.needs_explaining:
            groups.setdefault((case.program, _cause_key(case) or index), []).append(index)
    ordered = [
        sorted(group, key=lambda index: _example_rank(cases[index])) for group in groups.values()
    ]
    return sorted(ordered, key=lambda group: cases[group[0]].hidden)


def _cause_key(case: CaseResult) -> Hashable:
    """Return a key for the cause, or None if it is unknown, as for most wrong values."""
    if case.is_redacted and not case.known_mistakes:
        return "hidden"
    undefined = [
        finding for finding in case.findings if finding.kind == FindingKind.UNDEFINED_BEHAVIOUR
    ]
    causes = (
        case.known_mistakes
        or undefined
        or [finding for finding in case.causes if finding.kind != FindingKind.LOST_OUTPUT]
    )
    if any(finding.kind == FindingKind.WRONG_VALUE and not finding.summary for finding in causes):
        return None
    return case.verdict, frozenset(
        (finding.summary or finding.message, finding.location) for finding in causes
    )


def _example_rank(case: CaseResult) -> tuple[bool, bool, int]:
    """Rank a case as an example: visible first, then unstable, then by fewest lines of input.

    Unstable output is noticed in only some cases, and the student must be told of it.
    """
    is_stable = all(finding.kind != FindingKind.UNSTABLE_OUTPUT for finding in case.findings)
    return case.hidden, is_stable, len(split_lines(case.evidence.stdin)) if case.evidence else 0


def has_same_cause(original: CaseResult, smaller: CaseResult) -> bool:
    """Return True if a smaller input still shows the first cause of the original failure."""
    if smaller.verdict is not original.verdict:
        return False
    first = original.causes[0]
    if first.kind == FindingKind.WRONG_VALUE:
        return any(finding.kind in _VALUE_KINDS for finding in smaller.causes)
    if first.kind in (FindingKind.SUBSTITUTION, FindingKind.CRASH):
        return any(
            (finding.summary, finding.location) == (first.summary, first.location)
            for finding in smaller.causes
        )
    return any(finding.kind == first.kind for finding in smaller.causes)


def with_known_substitutions(
    findings: Sequence[Finding], seen: Sequence[Finding]
) -> tuple[Finding, ...]:
    """Return the findings, with a wrong value turned into a substitution where `seen` has it.

    One wrong word counts as a substitution if another case makes the same swap repeatedly.
    """
    swaps = {finding.summary for finding in seen if finding.kind == FindingKind.SUBSTITUTION}
    return tuple(
        replace(
            finding,
            kind=FindingKind.SUBSTITUTION,
            message=f"You print {finding.summary}, as you do in other cases. {finding.message}",
        )
        if finding.kind == FindingKind.WRONG_VALUE and finding.summary in swaps
        else finding
        for finding in findings
    )
