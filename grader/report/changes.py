"""Whose score a regrade changed, and through what."""

from collections.abc import Iterator, Sequence

from grader.core.results import CaseChange, Change, Grade, Regrade, Verdict, round_points
from grader.report.previous import Earlier, EarlierGrade


def compare_with(earlier: Earlier, grades: Sequence[Grade]) -> Regrade:
    before = {each.id: each for each in earlier.submissions}
    changes = []
    for grade in grades:
        old, score = before.pop(grade.id, None), grade.score if grade.complete else None
        if old is None:
            changes.append(Change(grade.id, grade.name, "new", None, score))
        elif _score(old) != score:
            cases = tuple(_changed_cases(old, grade))
            steps = _changed_steps(old, grade)
            changes.append(Change(grade.id, grade.name, "score", _score(old), score, cases, steps))
    changes += (Change(old.id, old.name, "gone", _score(old), None) for old in before.values())
    maximum = next((each.max_score for each in earlier.submissions), grades[0].max_score)
    return Regrade(tuple(changes), round_points(maximum))


def _score(grade: EarlierGrade) -> float | None:
    return round_points(grade.score) if grade.complete else None


def _changed_steps(old: EarlierGrade, grade: Grade) -> tuple[str, ...]:
    before = {str(each.get("kind")): each.get("points") for each in old.adjustments}
    now: dict[str, object] = {each.kind: each.points for each in grade.adjustments}
    return tuple(kind for kind in before | now if before.get(kind, 0) != now.get(kind, 0))


def _changed_cases(old: EarlierGrade, grade: Grade) -> Iterator[CaseChange]:
    before = {each.name: each for each in old.cases}
    for case in grade.cases:
        earlier = before.pop(case.name, None)
        was = (
            None
            if earlier is None or earlier.verdict == Verdict.ERROR
            else round_points(earlier.score)
        )
        now = None if case.verdict is Verdict.ERROR else case.score
        if was != now and (earlier or now):
            yield CaseChange(case.name, was, now)
    yield from (CaseChange(e.name, round_points(e.score), None) for e in before.values() if e.score)
