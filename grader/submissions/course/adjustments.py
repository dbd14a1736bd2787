"""An adjustments file: overrides, extensions and comments, and whom each is for."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from grader.core.errors import FileLocation, UserError
from grader.core.text import listing, quote
from grader.submissions.course.identity import Directory
from grader.submissions.course.numbers import read_number
from grader.submissions.course.table import Row, Table, read_table

T = TypeVar("T")
_NUMBERS = ("points", "score", "extension_days")
_COLUMNS = ("id", *_NUMBERS, "comment", "roster_id")
_SPELLINGS = {name.replace("_", ""): name for name in _COLUMNS}
_SPELLINGS |= {"studentid": "id", "extension": "extension_days", "comments": "comment"}
_HEADER = f'Begin the table with "id" and any of {listing(_COLUMNS[1:])}.'
_LONGEST_EXTENSION = 3650


class Entry(NamedTuple):
    location: FileLocation
    id: str
    points: float | None
    score: float | None
    extension_days: float | None
    comment: str
    roster_id: str


@dataclass
class Allowance:
    """All that the file says of one student."""

    entries: list[Entry] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        return next((each.score for each in self.entries if each.score is not None), None)

    @property
    def extension_days(self) -> float:
        return max((each.extension_days or 0 for each in self.entries), default=0)

    @property
    def comment(self) -> str:
        return "\n".join(dict.fromkeys(each.comment for each in self.entries if each.comment))

    def add(self, entry: Entry) -> None:
        for earlier in self.entries:
            if clash := _clash(earlier, entry):
                cause = f"this row and line {earlier.location.line} {clash} for one student."
                raise UserError(cause, "Make one row of them.", entry.location)
        self.entries.append(entry)


def read_adjustments(path: Path, notes: list[str]) -> list[Entry]:
    table = read_table(path)
    if not table.rows:
        return []
    header = next((row for row in table.rows if "id" in _meanings(row)), None)
    if header is None:
        raise table.error(table.rows[0], 'no row here has a column "id".', _HEADER)
    places = _places(table, header, notes)
    return [_entry(table, row, places) for row in table.below(header)]


def assign(entries: Iterable[Entry], people: Directory[T]) -> dict[T | None, Allowance]:
    """Under None are the entries for nobody."""
    allowances: dict[T | None, Allowance] = {}
    for entry in entries:
        found = people.with_id(entry.id) or people.with_name(entry.id)
        if len(found) > 1:
            cause = f"{quote(entry.id)} may be {listing(map(str, found), 'or')}."
            raise UserError(
                cause, "Write an id or a name that only one of them has.", entry.location
            )
        if found:
            allowances.setdefault(found[0], Allowance()).add(entry)
        else:
            allowances.setdefault(None, Allowance()).entries.append(entry)
    return allowances


def _meanings(row: Row) -> list[str | None]:
    return [_SPELLINGS.get(each.replace(" ", "")) for each in row.headings]


def _places(table: Table, header: Row, notes: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, meaning in enumerate(_meanings(header)):
        title, heading = header[place], header.headings[place]
        if meaning in places:
            raise table.error(header, f"there are two columns for {meaning}.", "Remove one.")
        if meaning:
            places[meaning] = place
        elif near := difflib.get_close_matches(heading, _COLUMNS[1:], 1, 0.75):
            fix = f'Did you mean "{near[0]}"?'
            raise table.error(header, f"unknown column {quote(title)}.", fix)
        elif heading and "name" not in heading:
            notes.append(f"Passed over the column {quote(title)} of {table.path.name}.")
    if len(places) == 1:
        raise table.error(header, "the table has no column that adjusts anything.", _HEADER)
    return places


def _entry(table: Table, row: Row, places: dict[str, int]) -> Entry:
    cells = {name: row[places.get(name)] for name in _COLUMNS}
    points, score, days = (
        read_number(cells[name], name, table, row) if cells[name] else None for name in _NUMBERS
    )
    if not cells["id"]:
        raise table.error(row, "this row has no id.", "Add the student's id, or remove the row.")
    if points and score is not None:
        fix = "Keep one: points are added to the score, and score replaces it."
        raise table.error(row, "this row has both points and a score.", fix)
    if (score or 0) < 0:
        raise table.error(row, "a score cannot be negative.", "To take points off, use points.")
    if not 0 <= (days or 0) <= _LONGEST_EXTENSION:
        fix = f"Write a number of days from 0 to {_LONGEST_EXTENSION}."
        raise table.error(row, f"extension_days cannot be {quote(cells['extension_days'])}.", fix)
    before = row[places["comment"] - 1] if places.get("comment") else ""
    is_after_number = any(places.get(name) == places.get("comment", 0) - 1 for name in _NUMBERS)
    if table.delimiter == "," and is_after_number and before and cells["comment"].isdecimal():
        cause = f"{before},{cells['comment']} may be one number, or a number and a comment."
        raise table.error(row, cause, "Write a decimal point, or put words in the comment.")
    comment = cells["comment"].replace("\r\n", "\n")
    return Entry(table.location(row), cells["id"], points, score, days, comment, cells["roster_id"])


def _clash(one: Entry, other: Entry) -> str:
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
