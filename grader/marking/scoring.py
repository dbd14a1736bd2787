"""This module turns marks into points, and puts them and the comments into a class's grades."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.class_results import Results
from grader.core.findings import Finding, FindingKind
from grader.core.results import CaseResult, Grade, Points, Verdict, round_points
from grader.core.text import count, listing, quote
from grader.marking.marks import Item, Mark, Marks, StudentMarks
from grader.submissions.junk import MARKS


class Scheme(NamedTuple):
    """A `Scheme` says how one manual case is scored today."""

    maximum: Points
    items: dict[str, Item]
    start: Points  # the points before any item is ticked

    def total(self, mark: Mark) -> Points:
        """Return the sum of a mark's points, which may lie outside the case's range."""
        ticked = sum(self.items[text].points for text in mark.items if text in self.items)
        return round_points((self.start if mark.points is None else mark.points) + ticked)

    def score(self, mark: Mark) -> Points:
        """Return the points that a mark earns."""
        return max(0, min(self.maximum, self.total(mark)))

    def basis(self, mark: Mark) -> str:
        """Return the words for what a mark's points are counted from."""
        if mark.points is not None:
            return f"out of {self.maximum}"
        return "down from full marks" if self.start else "up from 0"


def schemes_of(results: Results, marks: Marks) -> dict[str, Scheme]:
    """Return the scheme of each manual case, by the case's name."""
    manual = (case for case in results.grades[0].cases if case.rubric is not None)
    return {case.name: _scheme(case, marks) for case in manual}


def _scheme(case: CaseResult, marks: Marks) -> Scheme:
    stored, items = marks.rubrics.get(case.name, {}), {}
    for text, points in case.rubric or ():
        # Whichever was changed last counts: the suite's value, or the marker's.
        is_current = text in stored and stored[text].in_suite == points
        items[text] = stored[text] if is_current else Item(points, in_suite=points)
    # An item that has left the suite stays for as long as anybody has it.
    ticked = marks.uses_in(case.name)
    items |= {
        text: item
        for text, item in stored.items()
        if text not in items and (item.in_suite is None or text in ticked)
    }
    values = [points for _, points in case.rubric or ()] or [i.points for i in items.values()][:1]
    counts_up = any(values) and min(values) >= 0
    return Scheme(case.max_score, items, 0 if counts_up else case.max_score)


def record_rubrics(results: Results, marks: Marks) -> None:
    """Store what each item is worth today, so that it keeps that value if it leaves the suite."""
    marks.rubrics |= {name: s.items for name, s in schemes_of(results, marks).items() if s.items}


def apply_marks(results: Results, marks: Marks) -> Results:
    """Return the results with the marks and comments in them, and notes on any that do not fit."""
    schemes = schemes_of(results, marks)
    grades = tuple(
        _marked_grade(grade, marks.students.get(grade.id, StudentMarks()), schemes)
        for grade in results.grades
    )
    return replace(results, grades=grades, notes=(*results.notes, *_notes(grades, marks, schemes)))


def _marked_grade(grade: Grade, student: StudentMarks, schemes: dict[str, Scheme]) -> Grade:
    given = {name: mark for name, mark in student.marks.items() if name in schemes}
    cases = (
        _marked(case, given[case.name], schemes[case.name]) if case.name in given else case
        for case in grade.cases
    )
    doubts = (d for name, mark in given.items() for d in _doubts(name, mark, schemes[name], grade))
    comments = sorted(student.comments.values(), key=lambda each: (each.file, each.line))
    return replace(grade, cases=tuple(cases), comments=tuple(comments), stale_marks=tuple(doubts))


def _marked(case: CaseResult, mark: Mark, scheme: Scheme) -> CaseResult:
    score = scheme.score(mark)
    parts = [(text, item.points) for text, item in scheme.items.items() if text in mark.items]
    if parts and mark.points not in (None, scheme.start):
        parts.append(("Adjusted by the marker", round_points((mark.points or 0) - scheme.start)))
    findings = [Finding(FindingKind.RUBRIC_ITEM, f"{text} ({value:+g})") for text, value in parts]
    if score < case.max_score:
        message = f"The marker gave {score} of {count(case.max_score, 'point')}."
        findings.insert(0, Finding(FindingKind.PARTIAL_CREDIT, message))
    return replace(
        case, verdict=Verdict.PASSED, own_label="marked", score=score, findings=tuple(findings)
    )


def _doubts(name: str, mark: Mark, scheme: Scheme, grade: Grade) -> Iterator[str]:
    if mark.files and mark.files != grade.files_digest:
        yield f"The files have changed since {quote(name)} was marked."
    if mark.basis and mark.basis != scheme.basis(mark):
        yield f"{quote(name)} was marked {mark.basis}, and now counts {scheme.basis(mark)}."
    if unknown := [quote(text) for text in mark.items if text not in scheme.items]:
        yield f"The rubric of {quote(name)} has no item {listing(unknown, 'or')}."


def _notes(grades: tuple[Grade, ...], marks: Marks, schemes: dict[str, Scheme]) -> Iterator[str]:
    if stale := [grade.name for grade in grades if grade.stale_marks]:
        yield (
            f"The marks of {listing(stale, most=50)} still count, but the files or the suite "
            "have changed since. Look at them again with grader review."
        )
    ids = {grade.id for grade in grades}
    entries = marks.students.items()
    if gone := [
        quote(key) for key, each in entries if key not in ids and (each.marks or each.comments)
    ]:
        yield (
            f"{MARKS} has marks for {listing(gone, most=50)}, but no submission has such an id. "
            "They are kept. If an id has changed, change it in that file too."
        )
    if unknown := {name for _, each in entries for name in each.marks} - schemes.keys():
        yield (
            f"{MARKS} has marks for {listing(map(quote, sorted(unknown)))}, but the suite has no "
            "such manual case. They are kept. If you renamed it, rename it in that file too."
        )
    for case in grades[0].cases:
        items = schemes[case.name].items.items() if case.name in schemes else ()
        for text, item in items:
            if item.in_suite is not None and text not in dict(case.rubric or ()):
                yield f"{quote(text)} has left the rubric, but counts for those who have it."
