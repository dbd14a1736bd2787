"""A roster: its students, and the column for this assignment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.core.model import Platform
from grader.core.text import escape, quote
from grader.submissions.course.identity import Person, words_of
from grader.submissions.course.layouts import Column, Layout, find_layout, participant_number
from grader.submissions.course.numbers import decimal_mark, read_number
from grader.submissions.course.table import Row, Table, heading, read_table

_ANY_GRADE = ("score", "grade", "points", "mark", "marks")
_KINDS = {"hw": "homework", "ps": "pset", "ex": "exercise", "assign": "assignment"}
_NUMBERING = re.compile(r"(?:hw|homework|lab|pset|assignment|exercise|project|week|[ap])? ?[0-9]+")
_MOST_CANDIDATES = 40


@dataclass(frozen=True, eq=False)
class Student:
    row: Row
    person: Person
    maximum: float | None
    is_marked_late: bool

    @property
    def id(self) -> str:
        return escape(self.person.ids[0]) if self.person.ids else self.person.name

    def __str__(self) -> str:
        return f"{self.id} (line {self.row.line} of the roster)"


@dataclass(frozen=True)
class Roster:
    table: Table
    layout: Layout
    column: Column
    students: tuple[Student, ...]
    decimal_mark: str

    @property
    def ids(self) -> frozenset[str]:
        return frozenset(each for student in self.students for each in student.person.ids)


def read_roster(path: Path, suite_names: Sequence[str], wanted: str | None) -> Roster:
    """`wanted` is the column that the user named, if any."""
    table = read_table(path)
    layout = find_layout(table)
    column = _choose_column(table, layout, suite_names, wanted)
    people = ((row, _person(row, layout)) for row in layout.rows)
    if not any(row[column.maximum_position] for row in layout.rows):
        column = column._replace(maximum_position=None)
    students = tuple(
        Student(row, person, _maximum(table, column, row), row[layout.status].endswith(" late"))
        for row, person in people
        if person.ids or person.name
    )
    if not students:
        raise table.error(layout.header, "the roster has no students.", "Export it again.")
    samples = [each.maximum[1] for each in layout.columns if each.maximum]
    places = [column.maximum_position, column.position, *(each.position for each in layout.columns)]
    samples += (row[place] for place in places for row in layout.rows)
    return Roster(table, layout, column, students, decimal_mark(table, samples))


def _person(row: Row, layout: Layout) -> Person:
    ids = [row[place].removeprefix("#") for place in layout.ids]
    if layout.platform is Platform.MOODLE:
        ids.insert(0, participant_number(ids[0]))
    name = " ".join(filter(None, (row[place] for place in layout.names)))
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
        found = [each for each in columns if heading(header[each.position]) == heading(wanted)]
        found = found or _called(columns, [wanted])
    elif layout.platform is Platform.MOODLE:
        found = columns
    else:
        found = next(filter(None, (_called(columns, [name]) for name in suite_names)), [])
        found = found or [each for each in columns if _is_numbered(each.title, suite_names)]
        found = found or ([] if layout.platform else _called(columns, _ANY_GRADE))
    if len(found) == 1:
        return found[0]
    name = suite_names[0] if wanted is None else wanted
    if not (columns or layout.platform) and heading(name) not in header.headings:
        return Column(max(len(row.cells) for row in (header, *layout.rows)), name)
    cause = f"{'several columns go' if found else 'no column for grades goes'} by {quote(name)}."
    if not columns:
        fix = "Create the assignment on the platform, and export the gradebook again."
        raise table.error(header, cause, fix if layout.platform else "Add an empty one.")
    titles = [header[each.position] for each in found or columns]
    shown = "".join(f"\n    {escape(title)}" for title in titles[:_MOST_CANDIDATES])
    more = f"\n    and {len(titles) - _MOST_CANDIDATES} more" * (len(titles) > _MOST_CANDIDATES)
    raise table.error(header, cause, f"Add --column, with one of these in quotes:{shown}{more}")


def _called(columns: list[Column], names: Sequence[str]) -> list[Column]:
    wanted = {_key(name) for name in names} - {()}
    return [each for each in columns if _key(each.title) in wanted]


def _is_numbered(title: str, suite_names: Sequence[str]) -> bool:
    """ "Lab 3: Bridge hands" goes by either half. "Bridge hands (resit)" is another assignment."""
    words = _key(title)
    for cut in range(1, min(len(words), 3)):
        if _NUMBERING.fullmatch(" ".join(words[:cut])):
            has_subtitle = re.match(r"\D*\d+\s*(?::|[-\N{EN DASH}] )", title)
            halves = (words[cut:], words[:cut]) if has_subtitle else (words[cut:],)
            return any(_key(name) in halves for name in suite_names)
    return False


def _key(title: str) -> tuple[str, ...]:
    """hw01 is Homework 1."""
    words = re.findall(r"[0-9]+|[^0-9 ]+", " ".join(words_of(title)))
    return tuple(_KINDS.get(word, word).lstrip("0") or "0" for word in words)
