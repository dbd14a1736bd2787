"""This module reads the table of `--marks`, and adds its rows to the marks."""

import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import NamedTuple

from grader.core.class_results import Results
from grader.core.code import Comment
from grader.core.errors import FileLocation, UserError, suggest
from grader.core.model import Suite
from grader.core.results import Points, round_points
from grader.core.text import escape, listing, quote
from grader.marking.edits import SetPoints, Unmark
from grader.marking.marks import Marks, TableRow
from grader.marking.scoring import schemes_of
from grader.submissions.course.course import Course
from grader.submissions.course.numbers import read_number, require_plain_numbers
from grader.submissions.course.table import Row, Table, heading, read_table

_IDS, _COMMENTS = ("id", "student id", "studentid"), ("comment", "comments")


class MarksRow(NamedTuple):
    """A `MarksRow` is one row of the table. It has no entry for an empty cell."""

    location: FileLocation
    id: str
    points: dict[str, Points]  # by the case's name
    comment: str


def read_marks_table(path: Path, suite: Suite, notes: list[str]) -> list[MarksRow]:
    """Read and check the rows that have a mark or a comment. Skipped columns go into `notes`."""
    table = read_table(path, _find_header)
    notes += table.notes
    maxima = {case.name: case.points for case in suite.cases if case.is_manual}
    advice = f"Begin the table with the columns {listing(map(quote, ['id', *maxima, 'comment']))}."
    if not (header := _find_header(table)):
        where = table.location(table.rows[0]) if table.rows else FileLocation(path)
        raise UserError('no row here has a column "id".', advice, where)
    cases, id_column, comment_column = _columns(table, header, maxima, notes)
    if not cases and comment_column is None:
        raise table.error(header, "no column has the name of a manual case.", advice)
    rows = []
    for row in table.below(header):
        points = {
            name: _read_mark(table, row, name, row[column], maxima[name])
            for name, column in cases.items()
            if row[column]
        }
        require_plain_numbers(table, row, cases.values(), comment_column)
        comment = escape(row[comment_column].replace("\r\n", "\n"), keep="\n\t")
        if points or comment:
            rows.append(MarksRow(table.location(row), row[id_column], points, comment))
    return rows


def _find_header(table: Table) -> Row | None:
    return next((row for row in table.rows if set(_IDS) & set(row.headings)), None)


def _columns(
    table: Table, header: Row, maxima: Mapping[str, float], notes: list[str]
) -> tuple[dict[str, int], int, int | None]:
    """Return the column of each manual case, that of the ids, and that of the comments."""
    names = {heading(name): name for name in maxima}
    found: dict[tuple[bool, str], int] = {}
    for index, (title, key) in enumerate(zip(header.texts, header.headings, strict=True)):
        if title in maxima or key in names:
            meaning = True, title if title in maxima else names[key]
        elif key in _IDS + _COMMENTS:
            meaning = False, "id" if key in _IDS else "comment"
        elif near := difflib.get_close_matches(key, [*names, "comment"], 1, 0.7):
            fix = f"Did you mean {quote(names.get(near[0], near[0]))}?"
            raise table.error(header, f"unknown column {quote(title)}.", fix)
        else:
            if key and "name" not in key:
                notes.append(f"Passed over the column {quote(title)} of {table.path.name}.")
            continue
        if found.setdefault(meaning, index) != index:
            raise table.error(header, f"there are two columns for {meaning[1]}.", "Remove one.")
    cases = {name: index for (is_case, name), index in found.items() if is_case}
    return cases, found.get((False, "id"), 0), found.get((False, "comment"))


def _read_mark(table: Table, row: Row, name: str, text: str, maximum: float) -> Points:
    points = round_points(read_number(text, f"the mark for {quote(name)}", table, row))
    if not 0 <= points <= maximum:
        how = "below 0" if points < 0 else f"above the maximum of {round_points(maximum)}"
        fix = "Correct the mark. To add or take off points beyond that, use --adjustments."
        raise table.error(row, f"the mark {points} for {quote(name)} is {how}.", fix)
    if table.is_binary_sheet and 0 < points <= 1:
        cause = "in this kind of workbook, a number such as 0.5 cannot be told from 50%."
        raise table.error(row, cause, "Save it as .xlsx or CSV.")
    return points


def assign_rows(rows: list[MarksRow], course: Course, notes: list[str]) -> dict[str, MarksRow]:
    """Return the row of each submission, by its id. Refuse a row that is for nobody."""
    assigned: dict[str, MarksRow] = {}
    for row in rows:
        holder = course.people.only_one(row.id, row.location) if row.id else None
        if holder is None:
            near = suggest(row.id, [each.id for each in course.submissions])
            fix = near if near.startswith("Did you mean") else "Use an id from grades.csv."
            cause = f"no student matches {quote(row.id)}." if row.id else "this row has no id."
            raise UserError(cause, f"{fix} Or remove the row.", row.location)
        if not isinstance(holder, str):
            notes.append(
                f"{row.location.path.name}:{row.location.line} is not applied: no submission is "
                f"known for {quote(row.id)}. To give a score anyway, use --adjustments."
            )
            continue
        earlier = assigned.get(holder, row)
        if any(row.points.get(name, value) != value for name, value in earlier.points.items()):
            cause = f"this row and line {earlier.location.line} give one student different marks."
            raise UserError(cause, "Merge the two rows into one.", row.location)
        comment = "\n".join(filter(None, dict.fromkeys((earlier.comment, row.comment))))
        assigned[holder] = row._replace(points=earlier.points | row.points, comment=comment)
    return assigned


def import_rows(
    table: str, rows: Mapping[str, MarksRow], results: Results, marks: Marks
) -> Iterator[str]:
    """Add the cells that have changed since this table was last given, and yield any notes.

    So the same command can be run again without undoing later work.
    """
    schemes, replaced, overruled = schemes_of(results, marks), [], []
    for grade in (grade for grade in results.grades if grade.id in rows):
        student, row = marks.of(grade.id), rows[grade.id]
        last = student.imported.setdefault(table, TableRow())
        for name, points in row.points.items():
            now = schemes[name].score(student.marks[name]) if name in student.marks else None
            if now is not None and last.points.get(name) == points:
                overruled += [grade.name] * (now != points)
                continue
            replaced += [grade.name] * (now not in (None, points, last.points.get(name)))
            last.points[name] = points
            if now != points:
                Unmark(grade.id, name, "").apply(marks, schemes)
                SetPoints(grade.id, name, grade.files_digest, points).apply(marks, schemes)
        if row.comment and row.comment != last.comment:
            last.comment = row.comment
            student.comments.pop(table, None)
            if Comment(row.comment) not in student.comments.values():
                student.comments[table] = Comment(row.comment)
    name = PurePath(table).name
    if names := listing(dict.fromkeys(replaced), most=50):
        yield f"For {names}, the mark in {name} replaces an earlier one."
    if names := listing(dict.fromkeys(overruled), most=50):
        yield f"For {names}, the later mark counts, and not the one in {name}."
