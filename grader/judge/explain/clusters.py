"""What a class got wrong together."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from grader.core.model import Case
from grader.core.results import Cluster, FindingKind, Grade, SuspectCase, Verdict
from grader.core.text import listing, quote
from grader.judge.explain.signature import fail_alike, signatures_match

_WRONG_VALUES = "wrong values"
_NOT_RUN = (Verdict.SKIPPED, Verdict.BUILD_FAILED, Verdict.ERROR)
_MOST_CAUSES = 3


def find_clusters(cases: Sequence[Case], grades: Sequence[Grade]) -> tuple[Cluster, ...]:
    def key(member: int) -> Hashable:
        return tuple(each.signature and each.signature.digest for each in grades[member].cases)

    def are_near(one: int, other: int) -> bool:
        return fail_alike(cases, grades[one].cases, grades[other].cases)

    failing = (
        member
        for member, grade in enumerate(grades)
        if grade.is_judged and any(each.signature for each in grade.cases)
    )
    return tuple(_cluster(members, grades) for members in _grouped(failing, key, are_near))


def _grouped(
    members: Iterable[int], key: Callable[[int], Hashable], are_near: Callable[[int, int], bool]
) -> list[list[int]]:
    """Largest first. Nearness is not transitive, so each is held against its group's first."""
    buckets: dict[Hashable, list[list[int]]] = {}
    for member in members:
        groups = buckets.setdefault(key(member), [])
        if group := next((group for group in groups if are_near(group[0], member)), None):
            group.append(member)
        else:
            groups.append([member])
    everyone = (group for groups in buckets.values() for group in groups)
    return sorted(everyone, key=lambda group: (-len(group), group[0]))


def _cluster(members: list[int], grades: Sequence[Grade]) -> Cluster:
    results = grades[members[0]].with_details().cases
    failed = [place for place, each in enumerate(results) if each.signature]
    summary = summary_of(grades[members[0]])

    def unfitness_as_example(place: int) -> tuple[bool, int]:
        case = results[place]
        shows_summary = any(
            each.summary and summary.startswith(each.summary) for each in case.causes
        )
        return not shows_summary, len(case.evidence.stdin) if case.evidence else 0

    failed.sort(key=unfitness_as_example)
    is_known = all(any(each.known_mistakes for each in grades[m].cases) for m in members)
    return Cluster(summary, tuple(members), tuple(failed), is_known)


def summary_of(grade: Grade) -> str:
    """Of one that has lost a case."""
    failed = [case for case in grade.cases if case.signature]
    causes = [
        (each.kind, each.summary or _WRONG_VALUES)
        for case in failed
        for each in case.causes
        if each.summary or each.kind == FindingKind.WRONG_VALUE
    ]
    values = {summary for kind, summary in causes if kind == FindingKind.WRONG_VALUE}
    summaries = Counter(
        _WRONG_VALUES if kind == FindingKind.WRONG_VALUE and len(values) > 1 else summary
        for kind, summary in causes
    )
    if not failed:
        return Verdict.BUILD_FAILED.label
    names = listing((quote(case.name, 30) for case in failed), most=2)
    said = [text for text, _ in summaries.most_common(_MOST_CAUSES)] or [failed[0].verdict.label]
    return f"{said[0]} in {names}" if said == [_WRONG_VALUES] else "; ".join(said)


def find_suspects(cases: Sequence[Case], grades: Sequence[Grade]) -> tuple[SuspectCase, ...]:
    found = (_suspect(case, place, grades) for place, case in enumerate(cases))
    return tuple(filter(None, found))


def _suspect(case: Case, place: int, grades: Sequence[Grade]) -> SuspectCase | None:
    results = [grade.cases[place] for grade in grades]
    ran = sum(each.verdict not in _NOT_RUN for each in results)
    wrong = {
        member: each.signature
        for member, each in enumerate(results)
        if each.signature and each.verdict is Verdict.WRONG_OUTPUT
    }
    groups = _grouped(
        wrong if 2 * len(wrong) > ran else (),
        lambda member: wrong[member].digest,
        lambda one, other: signatures_match(wrong[one], wrong[other], case.compare),
    )
    if groups and len(groups[0]) > max(1, ran / 2):
        return SuspectCase(place, tuple(groups[0]), ran)
    return None
