"""Where each platform's gradebook keeps its students, its grades and their maximum."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from grader.core.errors import FileLocation, UserError
from grader.core.model import Platform
from grader.submissions.course.numbers import is_number
from grader.submissions.course.table import Row, Table

_HIGHEST_HEADER = 30  # rows
_ID = re.compile(
    r"(?:(?:student|user|sis user|sis login|org defined|net|login) ?)?id(?: number)?|identifier"
    r"|student (?:no\.?|number)|sid|(?:github )?(?:user ?name|login)|user|github"
    r"|e ?mail(?: address)?"
)
_WHOLE_NAME = re.compile(r"(?:(?:full|student) ?)?name|student")
_FIRST_NAME = re.compile(r"(?:first|given) ?name|first")
_LAST_NAME = re.compile(r"(?:last|family|sur) ?name|last")
_ABOUT_A_STUDENT = re.compile(r"(?:section|group|team|class|year|level|github id|comment|note)s?")
_MAXIMUM = re.compile(r"max(?:imum)?(?: (?:score|points|grade))?|out of|points possible")
_CANVAS_ID = re.compile(r"\s*\([0-9]+\)$")
_CANVAS_TOTAL = re.compile(r"(?:current|final) (?:score|points|grade)$|^notes$|^override ")
_PARTICIPANT = re.compile(r"([^\W\d]\D{2,}?)\s*([0-9]+)")
_BLACKBOARD = re.compile(r"(.*?)\s*(?:\[[^\[\]]*?:\s*([0-9][0-9.,]*)?[^\[\]]*\])?\s*\|[0-9]+", re.S)
_BRIGHTSPACE = re.compile(r"(?is)(.*) Points Grade\s*(?:<(?:.*MaxPoints:([0-9.,]+))?.*>)?")
_PLAIN = re.compile(
    r"(?is)(?:assignment: )?(.*?)\s*(?:[(\[](?:real|(?:out of|max:?|/)\s*([0-9.,]+)"
    r"|([0-9.,]+)\s*(?:pts|points|marks))[)\]])?"
)


class Column(NamedTuple):
    position: int
    title: str
    maximum: tuple[Row, str] | None = None  # and the row that states it
    maximum_position: int | None = None  # where each row states its own


class Layout(NamedTuple):
    platform: Platform | None
    header: Row
    rows: list[Row]
    ids: tuple[int, ...]  # The first is the platform's own.
    names: tuple[int, ...]
    columns: list[Column]  # that can take a grade
    unlocked: int | None = None  # says "No" where the grade cannot be changed
    status: int | None = None


def find_layout(table: Table) -> Layout:
    for header in table.rows[:_HIGHEST_HEADER]:
        for read in (_canvas, _blackboard, _brightspace, _moodle, _plain):
            if layout := read(table, header):
                return layout
    raise UserError(
        "no row here is the header of a roster.",
        'Export the gradebook from your course platform, or begin the table with "id,name".',
        table.location(table.rows[0]) if table.rows else FileLocation(table.path),
    )


def participant_number(text: str) -> str:
    match = _PARTICIPANT.fullmatch(text)
    return match[2] if match else text


def _canvas(table: Table, header: Row) -> Layout | None:
    headings = header.headings
    has_marks = "section" in headings and "student" in headings
    has_marks |= any(each.startswith("sis ") for each in headings)
    has_marks |= "student" in headings and any(map(_CANVAS_ID.search, headings))
    if not (has_marks and "id" in headings):
        return None
    own, rows = headings.index("id"), table.below(header)
    fixed = ("id", "sis user id", "sis login id", "integration id", "root account", "section")
    possible = next((row for row in rows if not row[own] and any(map(is_number, row.texts))), None)
    columns = [
        Column(place, _CANVAS_ID.sub("", text), _stated(possible, place))
        for place, text in enumerate(header.texts)
        if text and headings[place] not in fixed and place not in _names(header)
        if not _CANVAS_TOTAL.search(headings[place])
    ]
    ids = (own, *_where(header, lambda each: each in fixed[1:4]))
    return Layout(
        Platform.CANVAS, header, [r for r in rows if r[own]], ids, _names(header), columns
    )


def _blackboard(table: Table, header: Row) -> Layout | None:
    columns = _titled(header, _BLACKBOARD)
    if not columns:
        return None
    # Where the headings are translated, they are still last name, first name and username.
    own = _where(header, lambda each: each == "username") or (2,)
    ids = tuple(dict.fromkeys((*own, *_where(header, _ID.fullmatch))))
    names = _names(header) or ((1, 0) if own == (2,) else ())
    return Layout(Platform.BLACKBOARD, header, table.below(header), ids, names, columns)


def _brightspace(table: Table, header: Row) -> Layout | None:
    columns = _titled(header, _BRIGHTSPACE)
    ids = _where(header, lambda each: each == "orgdefinedid" or _ID.fullmatch(each))
    if not (ids and (columns or "end of line indicator" in header.headings)):
        return None
    return Layout(Platform.BRIGHTSPACE, header, table.below(header), ids, _names(header), columns)


def _moodle(table: Table, header: Row) -> Layout | None:
    headings = header.headings
    if not ("identifier" in headings and "grade" in headings):
        return _translated_moodle(table, header)
    rows, own = table.below(header), headings.index("identifier")
    if not (rows := [row for row in rows if _PARTICIPANT.fullmatch(row[own])]):
        return None
    if "scale" in headings:
        fix = (
            "In Moodle, set the assignment's grade type to Point, and download the worksheet again."
        )
        raise table.error(header, "this assignment is graded on a scale, not in points.", fix)
    grade = headings.index("grade")
    maximum, unlocked, status = (
        headings.index(each) if each in headings else None
        for each in ("maximum grade", "grade can be changed", "status")
    )
    ids = tuple(dict.fromkeys((own, *_where(header, _ID.fullmatch))))
    column = Column(grade, header[grade], None, maximum)
    return Layout(Platform.MOODLE, header, rows, ids, _names(header), [column], unlocked, status)


def _translated_moodle(table: Table, header: Row) -> Layout | None:
    """Known by its rows: a word and a number first, and the same maximum after each grade."""
    rows = [row for row in table.rows if row.line > header.line]
    words = {match and match[1] for match in (_PARTICIPANT.fullmatch(row[0]) for row in rows)}
    if len(words) != 1 or None in words or not all(header.texts):
        return None
    for place in range(3, len(header.cells) - 2):
        stated = {row[place] for row in rows}
        is_maximum = len(stated) == 1 and re.fullmatch(r"[0-9]+[.,][0-9]{2,}", min(stated))
        # Then comes yes or no, perhaps after the state of the marking.
        if is_maximum and any(all(row[place + n].isalpha() for row in rows) for n in (1, 2)):
            emails = (at for at in range(1, place) if all("@" in row[at] for row in rows))
            names = (1,) if len({row[1] for row in rows}) * 2 > len(rows) and place > 3 else ()
            column = Column(place - 1, header[place - 1], None, place)
            rows = table.below(header)
            return Layout(Platform.MOODLE, header, rows, (0, *emails), names, [column])
    return None


def _plain(table: Table, header: Row) -> Layout | None:
    ids, names, headings = _where(header, _ID.fullmatch), _names(header), header.headings
    if not (ids or names):
        return None
    ids = tuple(sorted(ids, key=lambda place: "mail" in headings[place]))
    rows = table.below(header)
    possible = next((row for row in rows if any(map(_MAXIMUM.fullmatch, row.headings))), None)
    rows = [row for row in rows if row is not possible]
    maxima = _where(header, lambda each: _MAXIMUM.fullmatch(each) or each.endswith(" max points"))
    columns = []
    for column in _titled(header, _PLAIN):
        place, cells = (
            column.position,
            [row[column.position] for row in rows if row[column.position]],
        )
        is_text = len(cells) * 2 > len(rows) and not any(is_number(c) or len(c) < 3 for c in cells)
        is_taken = place in (*ids, *names, *maxima) or _ABOUT_A_STUDENT.fullmatch(headings[place])
        if column.title and not (is_text or is_taken):
            maximum = column.maximum or (_stated(possible, place))
            columns.append(Column(place, column.title, maximum, _next_to(place, maxima)))
    return Layout(None, header, rows, ids, names, columns)


def _stated(row: Row | None, place: int) -> tuple[Row, str] | None:
    return (row, row[place]) if row else None


def _next_to(place: int, maxima: Iterable[int]) -> int | None:
    return place + 1 if place + 1 in maxima else None


def _titled(header: Row, pattern: re.Pattern[str]) -> list[Column]:
    """The pattern captures a title, and then perhaps a maximum."""
    columns = []
    for place, text in enumerate(header.texts):
        if match := pattern.fullmatch(text):
            maximum = "".join(match.groups("")[1:])
            columns.append(Column(place, match[1], (header, maximum) if maximum else None))
    return columns


def _names(header: Row) -> tuple[int, ...]:
    parts = _where(header, _FIRST_NAME.fullmatch) + _where(header, _LAST_NAME.fullmatch)
    whole = _where(header, _WHOLE_NAME.fullmatch)[:1]
    return parts if len(parts) > 1 else whole + parts


def _where(header: Row, is_wanted: Callable[[str], object]) -> tuple[int, ...]:
    return tuple(place for place, each in enumerate(header.headings) if is_wanted(each))
