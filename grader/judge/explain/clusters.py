"""This module finds the submissions that fail alike, and the cases on which most of them do."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from grader.core.class_results import Cause, Cluster, SuspectCase
from grader.core.model import Case
from grader.core.results import Grade, Verdict
from grader.judge.explain.signature import fail_alike, signatures_match

_NOT_RUN = (Verdict.SKIPPED, Verdict.BUILD_FAILED, Verdict.ERROR)
_MOST_CAUSES = 3


def find_clusters(
    cases: Sequence[Case], grades: Sequence[Grade], causes: Sequence[Cause]
) -> tuple[Cluster, ...]:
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
    summaries = summaries_by_member(causes)
    return tuple(
        Cluster(
            summaries.get(members[0], ""),
            tuple(members),
            tuple(n for n, case in enumerate(grades[members[0]].cases) if case.signature),
        )
        for members in _grouped(failing, key, are_near)
    )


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


def summaries_by_member(causes: Sequence[Cause]) -> dict[int, str]:
    """Return a few words on each student's mistakes, the commonest first."""
    summaries: dict[int, dict[str, None]] = {}
    for cause in causes:
        for member in cause.members:
            summaries.setdefault(member, {})[cause.summary] = None
    return {member: "; ".join([*texts][:_MOST_CAUSES]) for member, texts in summaries.items()}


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
