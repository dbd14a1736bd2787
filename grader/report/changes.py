"""This module finds whose score a regrade changed, and which cases or adjustments did it."""

from collections.abc import Iterator, Sequence

from grader.core.class_results import CaseChange, Change, Regrade
from grader.core.results import Grade, Verdict, round_points
from grader.report.previous import EarlierGrade, EarlierResults


def compare_with(earlier: EarlierResults, grades: Sequence[Grade]) -> Regrade:
    """Return the submissions that are new, gone or scored differently since `earlier`."""
    before = {previous.id: previous for previous in earlier.submissions}
    changes = []
    for grade in grades:
        old = before.pop(grade.id, None)
        score = grade.score if grade.complete else None
        if old is None:
            changes.append(Change(grade.id, grade.name, "new", None, score))
            continue
        cases = tuple(_changed_cases(old, grade))
        if _score(old) != score or (cases and grade.awaits_marks):
            steps = _changed_adjustments(old, grade)
            changes.append(Change(grade.id, grade.name, "score", _score(old), score, cases, steps))
    changes += (Change(old.id, old.name, "gone", _score(old), None) for old in before.values())
    maximum = next((previous.max_score for previous in earlier.submissions), grades[0].max_score)
    return Regrade(tuple(changes), round_points(maximum))


def _score(grade: EarlierGrade) -> float | None:
    return round_points(grade.score) if grade.complete else None


def _changed_adjustments(old: EarlierGrade, grade: Grade) -> tuple[str, ...]:
    before = {
        str(adjustment.get("kind")): adjustment.get("points") for adjustment in old.adjustments
    }
    now: dict[str, object] = {
        adjustment.kind: adjustment.points for adjustment in grade.adjustments
    }
    return tuple(kind for kind in before | now if before.get(kind, 0) != now.get(kind, 0))


def _changed_cases(old: EarlierGrade, grade: Grade) -> Iterator[CaseChange]:
    before = {case.name: case for case in old.cases}
    for case in grade.cases:
        earlier = before.pop(case.name, None)
        old_score = (
            None
            if earlier is None or earlier.verdict in (Verdict.ERROR, Verdict.UNMARKED)
            else round_points(earlier.score)
        )
        new_score = case.score if case.verdict.has_points else None
        if old_score != new_score and (earlier or new_score):
            yield CaseChange(case.name, old_score, new_score)
    for removed in before.values():
        if removed.score:
            yield CaseChange(removed.name, round_points(removed.score), None)
