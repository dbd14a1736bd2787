"""This module fills in the roster's column, and accounts for every row that gets no number."""

import re
from collections.abc import Container, Mapping

from grader.core.class_results import Gradebook, GradebookIssue
from grader.core.submission import Platform
from grader.core.text import as_cell, escape, quote
from grader.submissions.course.matching import Matches
from grader.submissions.course.numbers import is_number, is_same_number, write_number
from grader.submissions.course.roster import Roster, Student

# Any other text, such as EX, was entered on purpose and is left alone.
_AWAITS_A_GRADE = re.compile(r"(?i)[-\N{EN DASH}]?|(?:needs (?:grading|marking)|in progress).*")
_CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")
_ABOVE_MAXIMUM: dict[Platform | None, str] = {
    Platform.MOODLE: "Moodle would skip it, so gradebook.csv has the maximum instead.",
    Platform.BRIGHTSPACE: 'Brightspace lowers it to the maximum, unless the item has "Can Exceed".',
}


def fill(
    roster: Roster,
    matches: Matches,
    scores: Mapping[Student, float | None],
    max_score: float,
    unmarked: Container[object] = (),
) -> Gradebook:
    """Return the roster with the scores filled in, and lists of what staff should check.

    In `scores`, None is an incomplete grade. For those in `unmarked`, only marks are missing.
    """
    header, column = roster.layout.header, roster.column
    values, missing, left_alone, replaced, above = {}, [], [], [], []
    for student in roster.students:
        score = scores.get(student)
        if student in scores:
            if reason := _reason_to_skip(roster, student, score, student in unmarked):
                left_alone.append(_issue(student, reason))
            elif score is not None:
                scaled = _scaled_score(student, score, max_score)
                maximum = max_score if student.maximum is None else student.maximum
                if round(scaled, 2) > round(maximum, 2):
                    amounts = " of ".join(write_number(each, ".") for each in (scaled, maximum))
                    outcome = _ABOVE_MAXIMUM.get(roster.layout.platform, "")
                    above.append(_issue(student, f"The score is {amounts}. {outcome}".strip()))
                if roster.layout.platform is Platform.MOODLE and student.maximum:
                    scaled = min(scaled, student.maximum)  # Moodle would skip it.
                values[student.row] = write_number(scaled, roster.decimal_mark)
                old, new = student.row[column.position], values[student.row]
                if is_number(old) and not is_same_number(old, new):
                    replaced.append(_issue(student, f"{old} to {new}"))
        elif student not in matches.in_doubt and student.person.name not in _CANVAS_TEST_STUDENT:
            missing.append(_issue(student, ""))
    filled = len(values)
    if column.position >= len(header.cells):
        values = dict.fromkeys(roster.layout.rows, "") | values
        values[header] = roster.table.replace_unencodable(as_cell(column.title))
    names = {submission.id: submission.name for submission in matches.submissions}
    return Gradebook(
        content=roster.table.with_column(column.position, values),
        column=escape(header[column.position] or column.title),
        maximum=next((student.maximum for student in roster.students if student.maximum), None),
        filled=filled,
        missing=tuple(missing),
        unmatched=tuple(
            GradebookIssue(key, names[key], reason) for key, reason in matches.unmatched.items()
        ),
        left_alone=tuple(left_alone),
        replaced=tuple(replaced),
        above_maximum=tuple(above),
    )


def _reason_to_skip(
    roster: Roster, student: Student, score: float | None, is_unmarked: bool
) -> str:
    present = student.row[roster.column.position]
    if not (is_number(present) or _AWAITS_A_GRADE.fullmatch(present)):
        return f"The cell says {quote(present)}."
    if student.row[roster.layout.unlocked].casefold() == "no":
        return "The grade is locked."
    if is_unmarked:
        return "The work is still to be marked."
    return "The grade is incomplete." if score is None else ""


def _scaled_score(student: Student, score: float, max_score: float) -> float:
    return score * (student.maximum / max_score) if student.maximum and max_score else score


def _issue(student: Student, reason: str) -> GradebookIssue:
    return GradebookIssue(student.id, student.person.name or student.id, reason)
