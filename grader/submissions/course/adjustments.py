"""This module reads an adjustments file (scores, extensions, comments) and assigns its rows."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from grader.core.errors import FileLocation, UserError
from grader.core.text import listing, quote
from grader.submissions.course.identity import Directory
from grader.submissions.course.numbers import read_number, require_plain_numbers
from grader.submissions.course.table import Row, Table, read_table

T = TypeVar("T")
_NUMBERS = ("points", "score", "extension_days")
_COLUMNS = ("id", *_NUMBERS, "comment", "roster_id")
_SPELLINGS = {name.replace("_", ""): name for name in _COLUMNS}
_SPELLINGS |= {"studentid": "id", "extension": "extension_days", "comments": "comment"}
_HEADER_ADVICE = f'Begin the table with "id" and any of {listing(_COLUMNS[1:])}.'
_LONGEST_EXTENSION = 3650


class AdjustmentRow(NamedTuple):
    """An `AdjustmentRow` is one row of the adjustments file. An empty number is None."""

    location: FileLocation
    id: str
    points: float | None
    score: float | None
    extension_days: float | None
    comment: str
    roster_id: str


@dataclass
class StudentAdjustments:
    """`StudentAdjustments` holds all the rows of the adjustments file for one student."""

    entries: list[AdjustmentRow] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        """Return the score that replaces the student's, if a row sets one."""
        return next((entry.score for entry in self.entries if entry.score is not None), None)

    @property
    def extension_days(self) -> float:
        """Return the student's extension in days, or 0."""
        return max((entry.extension_days or 0 for entry in self.entries), default=0)

    @property
    def comment(self) -> str:
        """Return the distinct comments of the rows, one on each line."""
        return "\n".join(dict.fromkeys(entry.comment for entry in self.entries if entry.comment))

    def add(self, entry: AdjustmentRow) -> None:
        """Add a row, and refuse it if it conflicts with an earlier row."""
        for earlier in self.entries:
            if clash := _clash(earlier, entry):
                cause = f"this row and line {earlier.location.line} {clash} for one student."
                raise UserError(cause, "Merge the two rows into one.", entry.location)
        self.entries.append(entry)


def read_adjustments(path: Path, notes: list[str]) -> list[AdjustmentRow]:
    """Read and check the rows of an adjustments file. Skipped columns are added to `notes`."""
    table = read_table(path, _adjusts_anything)
    notes += table.notes
    if not table.rows:
        return []
    header = _find_header(table)
    if header is None:
        raise table.error(table.rows[0], 'no row here has a column "id".', _HEADER_ADVICE)
    indexes = _column_indexes(table, header, notes)
    entries = [_read_row(table, row, indexes) for row in table.below(header)]
    for entry in entries if table.is_binary_sheet and indexes.keys() & _NUMBERS else ():
        if (entry.points, entry.score, entry.extension_days) == (None, None, None):
            row = f"{path.name}:{entry.location.line}"
            notes.append(f"{row} has no number. If it shows an error such as #REF!, correct that.")
    return entries


def assign(
    entries: Iterable[AdjustmentRow], people: Directory[T]
) -> dict[T | None, StudentAdjustments]:
    """Group the rows by student. The rows that match nobody are under the key None."""
    adjustments: dict[T | None, StudentAdjustments] = {}
    for entry in entries:
        if (holder := people.only_one(entry.id, entry.location)) is not None:
            adjustments.setdefault(holder, StudentAdjustments()).add(entry)
        else:
            adjustments.setdefault(None, StudentAdjustments()).entries.append(entry)
    return adjustments


def _find_header(table: Table) -> Row | None:
    return next((row for row in table.rows if "id" in _column_names(row)), None)


def _adjusts_anything(table: Table) -> bool:
    header = _find_header(table)
    return bool(header and set(_column_names(header)) - {"id", None})


def _column_names(row: Row) -> list[str | None]:
    return [_SPELLINGS.get(heading.replace(" ", "")) for heading in row.headings]


def _column_indexes(table: Table, header: Row, notes: list[str]) -> dict[str, int]:
    indexes: dict[str, int] = {}
    for index, meaning in enumerate(_column_names(header)):
        title, heading = header[index], header.headings[index]
        if meaning in indexes:
            raise table.error(header, f"there are two columns for {meaning}.", "Remove one.")
        if meaning:
            indexes[meaning] = index
        elif near := difflib.get_close_matches(heading, _COLUMNS[1:], 1, 0.75):
            fix = f'Did you mean "{near[0]}"?'
            raise table.error(header, f"unknown column {quote(title)}.", fix)
        elif heading and "name" not in heading:
            notes.append(f"Passed over the column {quote(title)} of {table.path.name}.")
    if len(indexes) == 1:
        raise table.error(header, "the table has no column that adjusts anything.", _HEADER_ADVICE)
    return indexes


def _read_row(table: Table, row: Row, indexes: dict[str, int]) -> AdjustmentRow:
    cells = {name: row[indexes.get(name)] for name in _COLUMNS}
    points, score, days = (
        read_number(cells[name], name, table, row) if cells[name] else None for name in _NUMBERS
    )
    if not cells["id"]:
        raise table.error(row, "this row has no id.", "Add the student's id, or remove the row.")
    if points and score is not None:
        fix = "Keep one: points are added to the score, and score replaces it."
        raise table.error(row, "this row has both points and a score.", fix)
    if table.is_binary_sheet and (0 < abs(points or score or 0) < 1 or score == 1):
        cause = "in this kind of workbook, a number such as 0.5 cannot be told from 50%."
        raise table.error(row, cause, "Save it as .xlsx or CSV.")
    if (score or 0) < 0:
        raise table.error(row, "a score cannot be negative.", "To take points off, use points.")
    if not 0 <= (days or 0) <= _LONGEST_EXTENSION:
        fix = f"Write a number of days from 0 to {_LONGEST_EXTENSION}."
        raise table.error(row, f"extension_days cannot be {quote(cells['extension_days'])}.", fix)
    require_plain_numbers(table, row, map(indexes.get, _NUMBERS), indexes.get("comment"))
    comment = cells["comment"].replace("\r\n", "\n")
    return AdjustmentRow(
        table.location(row), cells["id"], points, score, days, comment, cells["roster_id"]
    )


def _clash(one: AdjustmentRow, other: AdjustmentRow) -> str:
    if None not in (one.score, other.score) and one.score != other.score:
        return "give two scores"
    if (one.points and other.score is not None) or (other.points and one.score is not None):
        return "give both points and a score"
    if one.extension_days and other.extension_days and one.extension_days != other.extension_days:
        return "give two extensions"
    if one.roster_id and other.roster_id and one.roster_id != other.roster_id:
        return "give two rows of the roster"
    is_repeat = one.points and (one.points, one.comment) == (other.points, other.comment)
    return "give the same points, which may be meant once or twice," if is_repeat else ""
