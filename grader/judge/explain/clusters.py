"""This module finds the mistakes that many students in a class share."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from grader.core.class_results import Cluster, SuspectCase
from grader.core.findings import FindingKind
from grader.core.model import Case
from grader.core.results import Grade, Verdict
from grader.core.text import listing, quote
from grader.judge.explain.signature import fail_alike, signatures_match

_WRONG_VALUES = "wrong values"
_NOT_RUN = (Verdict.SKIPPED, Verdict.BUILD_FAILED, Verdict.ERROR)
_MOST_CAUSES = 3


def find_clusters(cases: Sequence[Case], grades: Sequence[Grade]) -> tuple[Cluster, ...]:
    """Group the submissions that fail the same cases in the same way, largest group first."""

    def key(member: int) -> Hashable:
        return tuple(case.signature and case.signature.digest for case in grades[member].cases)

    def are_near(one: int, other: int) -> bool:
        return fail_alike(cases, grades[one].cases, grades[other].cases)

    failing = (
        member
        for member, grade in enumerate(grades)
        if grade.is_judged and any(case.signature for case in grade.cases)
    )
    return tuple(_cluster(members, grades) for members in _grouped(failing, key, are_near))


def _grouped(
    members: Iterable[int], key: Callable[[int], Hashable], are_near: Callable[[int, int], bool]
) -> list[list[int]]:
    """Group the members that have the same key and are near each other, largest group first.

    Nearness is not transitive, so each member is compared with the first of a group.
    """
    buckets: dict[Hashable, list[list[int]]] = {}
    for member in members:
        groups = buckets.setdefault(key(member), [])
        if group := next((group for group in groups if are_near(group[0], member)), None):
            group.append(member)
        else:
            groups.append([member])
    all_groups = (group for groups in buckets.values() for group in groups)
    return sorted(all_groups, key=lambda group: (-len(group), group[0]))


def _cluster(members: list[int], grades: Sequence[Grade]) -> Cluster:
    results = grades[members[0]].with_details().cases
    failed = [index for index, case in enumerate(results) if case.signature]
    summary = summary_of(grades[members[0]])

    def example_rank(index: int) -> tuple[bool, int]:
        case = results[index]
        shows_summary = any(
            cause.summary and summary.startswith(cause.summary) for cause in case.causes
        )
        return not shows_summary, len(case.evidence.stdin) if case.evidence else 0

    failed.sort(key=example_rank)
    is_known = all(any(case.known_mistakes for case in grades[member].cases) for member in members)
    return Cluster(summary, tuple(members), tuple(failed), is_known)


def summary_of(grade: Grade) -> str:
    """Return a few words on the most common causes of a grade's failures.

    The grade must have a case that did not pass.
    """
    failed = [case for case in grade.cases if case.signature]
    causes = [
        (cause.kind, cause.summary or _WRONG_VALUES)
        for case in failed
        for cause in case.causes
        if cause.summary or cause.kind == FindingKind.WRONG_VALUE
    ]
    values = {summary for kind, summary in causes if kind == FindingKind.WRONG_VALUE}
    summaries = Counter(
        _WRONG_VALUES if kind == FindingKind.WRONG_VALUE and len(values) > 1 else summary
        for kind, summary in causes
    )
    if not failed:
        return Verdict.BUILD_FAILED.label
    names = listing((quote(case.name, 30) for case in failed), most=2)
    phrases = [text for text, _ in summaries.most_common(_MOST_CAUSES)] or [failed[0].label]
    return f"{phrases[0]} in {names}" if phrases == [_WRONG_VALUES] else "; ".join(phrases)


def find_suspects(cases: Sequence[Case], grades: Sequence[Grade]) -> tuple[SuspectCase, ...]:
    """Return the cases in which most of the class prints the same wrong output.

    The expected output of such a case may itself be wrong.
    """
    suspects = (_suspect(case, index, grades) for index, case in enumerate(cases))
    return tuple(filter(None, suspects))


def _suspect(case: Case, index: int, grades: Sequence[Grade]) -> SuspectCase | None:
    results = [grade.cases[index] for grade in grades]
    ran = sum(result.verdict not in _NOT_RUN for result in results)
    wrong = {
        member: result.signature
        for member, result in enumerate(results)
        # A failure with a label of its own is about the code, and has no output to agree on.
        if result.signature and result.verdict is Verdict.WRONG_OUTPUT and not result.own_label
    }
    groups = _grouped(
        wrong if 2 * len(wrong) > ran else (),
        lambda member: wrong[member].digest,
        lambda one, other: signatures_match(wrong[one], wrong[other], case.compare),
    )
    if groups and len(groups[0]) > max(1, ran / 2):
        return SuspectCase(index, tuple(groups[0]), ran)
    return None
