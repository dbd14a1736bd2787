"""This module describes a class's marks for the marking page, as JSON."""

from collections import Counter

from grader.commands.publish import grading_of, marks_digest
from grader.commands.review.folder import ReviewFolder
from grader.core.code import Comment
from grader.core.results import Grade
from grader.core.text import escape
from grader.marking.marks import Marks, StudentMarks, read_marks
from grader.marking.scoring import Scheme, schemes_of
from grader.report import wording
from grader.report.code_view import anchor

_MOST_REUSABLE = 500


def state_of(folder: ReviewFolder, student: str) -> dict[str, object]:
    """Return every student's marks, and the comments of the one who is on the screen."""
    version = folder.version  # It is read first, so that a change meanwhile is fetched again.
    graded, record, key = folder.grading()
    marks = read_marks(folder.path)
    schemes = schemes_of(graded.results, marks)
    grades = graded.with_marks(marks).with_full_names().grades
    shown = next((grade for grade in grades if grade.id == student), None)
    comments = marks.students.get(student, StudentMarks()).comments
    texts = Counter(
        c.text.strip() for each in marks.students.values() for c in each.comments.values()
    )
    return {
        "version": version,
        "key": key,
        "grading": grading_of(record),
        "areReportsCurrent": record.marks == marks_digest(marks),
        "reportError": folder.report_error,
        "cases": [_case(name, scheme, marks) for name, scheme in schemes.items()],
        "students": [
            _student(grade, marks.students.get(grade.id, StudentMarks())) | {"alias": plain.name}
            for grade, plain in zip(grades, graded.results.grades, strict=True)
        ],
        "commentsOf": student,
        "comments": _comments(shown.with_details(), comments) if shown and comments else [],
        "earlierComments": texts.most_common(_MOST_REUSABLE),
    }


def _case(name: str, scheme: Scheme, marks: Marks) -> dict[str, object]:
    uses = marks.uses_in(name)
    items = [
        {"text": text, "points": item.points, "uses": uses[text], "inSuite": item.in_suite}
        for text, item in scheme.items.items()
    ]
    return {"name": name, "maximum": scheme.maximum, "start": scheme.start, "items": items}


def _student(grade: Grade, given: StudentMarks) -> dict[str, object]:
    marked = (case for case in grade.cases if case.rubric is not None and case.name in given.marks)
    return {
        "id": grade.id,
        "name": escape(wording.who(grade)),
        "score": f"{grade.score} of {grade.max_score}" if grade.complete else "",
        "isUnmarked": grade.awaits_marks,
        "doubts": grade.stale_marks,
        "marks": [
            {
                "case": case.name,
                "score": case.score,
                "items": given.marks[case.name].items,
                "isTyped": given.marks[case.name].points is not None,
            }
            for case in marked
        ],
    }


def _comments(grade: Grade, comments: dict[str, Comment]) -> list[dict[str, object]]:
    places = {key: comment.place_in(grade.files) for key, comment in comments.items()}
    return [
        {"id": key, "comment": comments[key], "line": anchor(place) if place else ""}
        for key, place in places.items()
    ]
