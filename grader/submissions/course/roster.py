"""This module reads a roster: its students, and the column for this assignment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import FileLocation, UserError
from grader.core.submission import Platform
from grader.core.text import escape, quote
from grader.submissions.course.display import read_display
from grader.submissions.course.identity import Person, words_of
from grader.submissions.course.layouts import Column, Layout, find_layout, participant_number
from grader.submissions.course.numbers import decimal_mark, is_number, read_number
from grader.submissions.course.status import Status, read_status
from grader.submissions.course.table import Row, Table, heading, read_bytes, read_table

_ANY_GRADE = ("score", "grade", "points", "mark", "marks")
_ABBREVIATIONS = {"hw": "homework", "ps": "pset", "ex": "exercise", "assign": "assignment"}
_NUMBERING = re.compile(r"(?:hw|homework|lab|pset|assignment|exercise|project|week|[ap])? ?[0-9]+")
_SUMMARY = re.compile(r"(?:(?:grand|class) )?(?:totals?|sum|average|mean|median|count)")
_MAX_CANDIDATES = 40


@dataclass(frozen=True, eq=False)
class Student:
    """A `Student` is one row of the roster, with the most points that its grade can have."""

    row: Row
    person: Person
    maximum: float | None
    status: Status

    @property
    def id(self) -> str:
        """Return the student's first id, or their name if they have no id."""
        return escape(self.person.ids[0]) if self.person.ids else self.person.name

    def __str__(self) -> str:
        return f"{self.id} (line {self.row.line} of the roster)"


class RosterSource(NamedTuple):
    """A `RosterSource` holds the arguments with which `read_roster` reads a roster again."""

    path: Path
    suite_names: tuple[str, ...]
    wanted: str | None
    data: bytes


@dataclass(frozen=True)
class Roster:
    """A `Roster` is a table of students, with the column that the grades go into."""

    table: Table
    layout: Layout
    column: Column
    students: tuple[Student, ...]
    decimal_mark: str
    notes: tuple[str, ...]
    source: RosterSource

    @property
    def ids(self) -> frozenset[str]:
        """Return every id of every student."""
        return frozenset(
            identifier for student in self.students for identifier in student.person.ids
        )


def read_roster(
    path: Path, suite_names: Sequence[str], wanted: str | None, data: bytes | None = None
) -> Roster:
    """Read a roster, and choose the column for the grades.

    That is the column `wanted` if the user named one, and otherwise one named like the suite.
    """
    source = RosterSource(path, tuple(suite_names), wanted, data or read_bytes(path))
    table = read_table(path, find_layout, source.data)
    if not (layout := find_layout(table)):
        raise UserError(
            "no row here is the header of a roster.",
            'Export the gradebook from your course platform, or begin the table with "id,name".',
            table.location(table.rows[0]) if table.rows else FileLocation(path),
        )
    column = _choose_column(table, layout, suite_names, wanted)
    display = read_display(layout.header[column.position], layout.platform)
    if display.refusal:
        raise table.error(layout.header, *display.refusal)
    if display.is_percentage:
        column = column._replace(maximum=(layout.header, "100"))
    summaries = {row: label for row in layout.rows if (label := _summary_label(row, layout))}
    people = ((row, _person(row, layout)) for row in layout.rows if row not in summaries)
    if not any(row[column.maximum_position] for row in layout.rows):
        column = column._replace(maximum_position=None)
    students = tuple(
        Student(
            row,
            person,
            _maximum(table, column, row),
            read_status(row, layout, row[column.position]),
        )
        for row, person in people
        if person.ids or person.name
    )
    if not students:
        raise table.error(layout.header, "the roster has no students.", "Export it again.")
    samples = [other.maximum[1] for other in layout.columns if other.maximum]
    indexes = [
        column.maximum_position,
        column.position,
        *(other.position for other in layout.columns),
    ]
    samples += (row[index] for index in indexes for row in layout.rows)
    notes = [*table.notes]
    for row, label in summaries.items():
        notes.append(f"Passed over {path.name}:{row.line}: {quote(label)} is not a student.")
    return Roster(
        table, layout, column, students, decimal_mark(table, samples), tuple(notes), source
    )


def _summary_label(row: Row, layout: Layout) -> str:
    """Return a word such as "Total", if the row has that and no other id or name."""
    texts = [row[index] for index in layout.ids]
    texts += (row[index] for index in layout.names if not is_number(row[index]))
    label, *others = [*filter(None, texts)] or [""]
    return label if not others and _SUMMARY.fullmatch(heading(label)) else ""


def _person(row: Row, layout: Layout) -> Person:
    ids = [row[index].removeprefix("#") for index in layout.ids]
    if layout.platform is Platform.MOODLE:
        ids.insert(0, participant_number(ids[0]))
    name = " ".join(filter(None, (row[index] for index in layout.names)))
    return Person(tuple(filter(None, ids)), escape(" ".join(name.split())))


def _maximum(table: Table, column: Column, row: Row) -> float | None:
    row, text = column.maximum or (row, row[column.maximum_position])
    is_stated = text or column.maximum_position is not None
    return read_number(text, "the maximum", table, row) if is_stated else None


def _choose_column(
    table: Table, layout: Layout, suite_names: Sequence[str], wanted: str | None
) -> Column:
    header, columns = layout.header, layout.columns
    if wanted is not None:
        found = [
            column for column in columns if heading(header[column.position]) == heading(wanted)
        ]
        found = found or _columns_named(columns, [wanted])
    elif layout.platform is Platform.MOODLE:
        found = columns
    else:
        found = next(filter(None, (_columns_named(columns, [name]) for name in suite_names)), [])
        found = found or [column for column in columns if _is_numbered(column.title, suite_names)]
        found = found or ([] if layout.platform else _columns_named(columns, _ANY_GRADE))
    # An export may have one assignment twice, as points and as a letter.
    displays = ((each, read_display(header[each.position], layout.platform)) for each in found)
    found = [column for column, display in displays if not display.refusal] or found[:1]
    if len(found) == 1:
        return found[0]
    name = suite_names[0] if wanted is None else wanted
    if not (columns or layout.platform) and heading(name) not in header.headings:
        return Column(max(len(row.cells) for row in (header, *layout.rows)), name)
    cause = f"{'several columns match' if found else 'no column for grades matches'} {quote(name)}."
    if not columns:
        fix = "Create the assignment on the platform, and export the gradebook again."
        raise table.error(header, cause, fix if layout.platform else "Add an empty column.")
    titles = [header[column.position] for column in found or columns]
    shown = "".join(f"\n    {escape(title)}" for title in titles[:_MAX_CANDIDATES])
    if len(titles) > _MAX_CANDIDATES:
        shown += f"\n    and {len(titles) - _MAX_CANDIDATES} more"
    raise table.error(header, cause, f"Add --column, with one of these in quotes:{shown}")


def _columns_named(columns: list[Column], names: Sequence[str]) -> list[Column]:
    wanted = {_title_key(name) for name in names} - {()}
    return [column for column in columns if _title_key(column.title) in wanted]


def _is_numbered(title: str, suite_names: Sequence[str]) -> bool:
    """Return True if the title is the suite's name with a number, as in "Lab 3: Bridge hands".

    Either half of such a title may be the name. "Bridge hands (resit)" is another assignment.
    """
    words = _title_key(title)
    for cut in range(1, min(len(words), 3)):
        if _NUMBERING.fullmatch(" ".join(words[:cut])):
            has_subtitle = re.match(r"\D*\d+\s*(?::|[-\N{EN DASH}] )", title)
            halves = (words[cut:], words[:cut]) if has_subtitle else (words[cut:],)
            return any(_title_key(name) in halves for name in suite_names)
    return False


def _title_key(title: str) -> tuple[str, ...]:
    """Return a title's words in a form that makes "hw01" equal to "Homework 1"."""
    words = re.findall(r"[0-9]+|[^0-9 ]+", " ".join(words_of(title)))
    return tuple(_ABBREVIATIONS.get(word, word).lstrip("0") or "0" for word in words)
