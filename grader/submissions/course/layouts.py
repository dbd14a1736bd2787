"""This module finds the students, the grades and their maximum in each platform's gradebook."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from grader.core.submission import Platform
from grader.submissions.course.numbers import is_number
from grader.submissions.course.table import Row, Table

_ROWS_TO_SEARCH = 30  # The header must be among the first rows.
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
_BRIGHTSPACE = re.compile(
    r"(?is)(.*) (?:(?:Points|Weighted|Text) Grade|(?:Grade|Scheme) Symbol)"
    r"\s*(?:<(?:.*MaxPoints:([0-9.,]+))?.*>)?"
)
_PLAIN = re.compile(
    r"(?is)(?:assignment: )?(.*?)\s*(?:[(\[](?:real|(?:out of|max:?|/)\s*([0-9.,]+)"
    r"|([0-9.,]+)\s*(?:pts|points|marks))[)\]])?"
)


class Column(NamedTuple):
    """A `Column` is a column of the roster that can take a grade."""

    position: int
    title: str
    maximum: tuple[Row, str] | None = None  # the row that states the maximum, and its text
    maximum_position: int | None = None  # the column in which each row states its own maximum


class Layout(NamedTuple):
    """A `Layout` says which rows of a roster are students, and what its columns hold."""

    platform: Platform | None
    header: Row
    rows: list[Row]
    ids: tuple[int, ...]  # The first is the platform's own.
    names: tuple[int, ...]
    columns: list[Column]  # those that can take a grade
    unlocked: int | None = None  # the column that says "No" where the grade cannot be changed
    status: int | None = None
    submitted: int | None = None  # the column with the time of submission
    is_translated: bool = False


def find_layout(table: Table) -> Layout | None:
    """Find the header row, and return the layout of the first platform that it fits."""
    for header in table.rows[:_ROWS_TO_SEARCH]:
        for read in (_canvas, _blackboard, _brightspace, _moodle, _plain):
            if layout := read(table, header):
                return layout
    return None


def participant_number(text: str) -> str:
    """Return the number in Moodle's "Participant 731". Other text is returned as it is."""
    match = _PARTICIPANT.fullmatch(text)
    return match[2] if match else text


def _canvas(table: Table, header: Row) -> Layout | None:
    headings = header.headings
    has_marks = "section" in headings and "student" in headings
    has_marks |= any(heading.startswith("sis ") for heading in headings)
    has_marks |= "student" in headings and any(map(_CANVAS_ID.search, headings))
    if not (has_marks and "id" in headings):
        return None
    id_column, rows = headings.index("id"), table.below(header)
    fixed = ("id", "sis user id", "sis login id", "integration id", "root account", "section")
    maximum_row = next(
        (row for row in rows if not row[id_column] and any(map(is_number, row.texts))), None
    )
    columns = [
        Column(index, _CANVAS_ID.sub("", text), _stated_maximum(maximum_row, index))
        for index, text in enumerate(header.texts)
        if text and headings[index] not in fixed and index not in _name_columns(header)
        if not _CANVAS_TOTAL.search(headings[index])
    ]
    ids = (id_column, *_find_columns(header, lambda heading: heading in fixed[1:4]))
    return Layout(
        Platform.CANVAS,
        header,
        [row for row in rows if row[id_column]],
        ids,
        _name_columns(header),
        columns,
    )


def _blackboard(table: Table, header: Row) -> Layout | None:
    columns = _titled_columns(header, _BLACKBOARD)
    if not columns:
        return None
    # Where the headings are translated, they are still last name, first name and username.
    username_columns = _find_columns(header, lambda heading: heading == "username") or (2,)
    ids = tuple(dict.fromkeys((*username_columns, *_find_columns(header, _ID.fullmatch))))
    names = _name_columns(header) or ((1, 0) if username_columns == (2,) else ())
    return Layout(Platform.BLACKBOARD, header, table.below(header), ids, names, columns)


def _brightspace(table: Table, header: Row) -> Layout | None:
    columns = _titled_columns(header, _BRIGHTSPACE)
    ids = _find_columns(header, lambda heading: heading == "orgdefinedid" or _ID.fullmatch(heading))
    marks = r" points grade ?(?:<.*)?$|^end of line indicator$"
    if not (ids and _find_columns(header, re.compile(marks).search)):
        return None
    return Layout(
        Platform.BRIGHTSPACE, header, table.below(header), ids, _name_columns(header), columns
    )


def _moodle(table: Table, header: Row) -> Layout | None:
    headings = header.headings
    if not ("identifier" in headings and "grade" in headings):
        return _translated_moodle(table, header)
    rows, id_column = table.below(header), headings.index("identifier")
    if not (rows := [row for row in rows if _PARTICIPANT.fullmatch(row[id_column])]):
        return None
    if "scale" in headings:
        fix = (
            "In Moodle, set the assignment's grade type to Point, and download the worksheet again."
        )
        raise table.error(header, "this assignment is graded on a scale, not in points.", fix)
    grade = headings.index("grade")
    wanted = ("maximum grade", "grade can be changed", "status", "last modified (submission)")
    maximum, unlocked, status, time = (
        headings.index(heading) if heading in headings else None for heading in wanted
    )
    ids = tuple(dict.fromkeys((id_column, *_find_columns(header, _ID.fullmatch))))
    column = Column(grade, header[grade], maximum_position=maximum)
    return Layout(
        Platform.MOODLE, header, rows, ids, _name_columns(header), [column], unlocked, status, time
    )


def _translated_moodle(table: Table, header: Row) -> Layout | None:
    """Recognise a Moodle worksheet in another language by its rows.

    Each row starts with a word and a number, and has the same maximum after the grade.
    """
    rows = [row for row in table.rows if row.line > header.line]
    words = {match and match[1] for match in (_PARTICIPANT.fullmatch(row[0]) for row in rows)}
    if len(words) != 1 or None in words or not all(header.texts):
        return None
    for index in range(3, len(header.cells) - 2):
        stated = {row[index] for row in rows}
        is_maximum = len(stated) == 1 and re.fullmatch(r"[0-9]+[.,][0-9]{2,}", min(stated))
        # Then comes yes or no, perhaps after the state of the marking.
        if is_maximum and any(all(row[index + n].isalpha() for row in rows) for n in (1, 2)):
            emails = (other for other in range(1, index) if all("@" in row[other] for row in rows))
            names = (1,) if len({row[1] for row in rows}) * 2 > len(rows) and index > 3 else ()
            column = Column(index - 1, header[index - 1], maximum_position=index)
            ids, rows = (0, *emails), table.below(header)
            layout = Layout(Platform.MOODLE, header, rows, ids, names, [column], is_translated=True)
            return layout._replace(status=_translated_status(layout))
    return None


def _translated_status(layout: Layout) -> int | None:
    """Return the column for the status, by its heading or else by the dashes in it."""

    def likeness(index: int) -> tuple[bool, bool, int]:
        cells = [row[index] for row in layout.rows]
        is_words = all(cell and not is_number(cell) for cell in cells)
        is_named = bool(re.match("e?sta[td]", layout.header.headings[index]))
        return is_named, is_words, sum(cell.count(" -") for cell in cells)

    others = set(range(layout.columns[0].position)) - {*layout.ids, *layout.names}
    return max(sorted(others), key=likeness, default=None)


def _plain(table: Table, header: Row) -> Layout | None:
    ids, names, headings = (
        _find_columns(header, _ID.fullmatch),
        _name_columns(header),
        header.headings,
    )
    if not (ids or names):
        return None
    ids = tuple(sorted(ids, key=lambda index: "mail" in headings[index]))
    rows = table.below(header)
    maximum_row = next((row for row in rows if _states_maxima(row, (*ids, *names))), None)
    rows = [row for row in rows if row is not maximum_row]
    maxima = _find_columns(
        header, lambda heading: _MAXIMUM.fullmatch(heading) or heading.endswith(" max points")
    )
    columns = []
    for column in _titled_columns(header, _PLAIN):
        index = column.position
        cells = [row[index] for row in rows if row[index]]
        is_text = len(cells) * 2 > len(rows) and not any(
            is_number(cell) or len(cell) < 3 for cell in cells
        )
        is_taken = index in (*ids, *names, *maxima) or _ABOUT_A_STUDENT.fullmatch(headings[index])
        if column.title and not (is_text or is_taken):
            maximum = column.maximum or _stated_maximum(maximum_row, index)
            columns.append(
                Column(index, column.title, maximum, _maximum_column_after(index, maxima))
            )
    return Layout(None, header, rows, ids, names, columns)


def _states_maxima(row: Row, identity: Iterable[int]) -> bool:
    """Return True if the row has a label such as "Max", and is not a student called Max."""
    has_one_label = sum(any(map(str.isalnum, row[index])) for index in identity) <= 1
    labels = [heading for heading in row.headings if _MAXIMUM.fullmatch(heading)]
    return has_one_label and bool(labels) and (labels != ["max"] or any(map(is_number, row.texts)))


def _stated_maximum(row: Row | None, index: int) -> tuple[Row, str] | None:
    return (row, row[index]) if row else None


def _maximum_column_after(index: int, maxima: Iterable[int]) -> int | None:
    return index + 1 if index + 1 in maxima else None


def _titled_columns(header: Row, pattern: re.Pattern[str]) -> list[Column]:
    """Return the columns whose heading fits a pattern of a title and perhaps a maximum."""
    columns = []
    for index, text in enumerate(header.texts):
        if match := pattern.fullmatch(text):
            maximum = "".join(match.groups("")[1:])
            columns.append(Column(index, match[1], (header, maximum) if maximum else None))
    return columns


def _name_columns(header: Row) -> tuple[int, ...]:
    parts = _find_columns(header, _FIRST_NAME.fullmatch) + _find_columns(
        header, _LAST_NAME.fullmatch
    )
    whole = _find_columns(header, _WHOLE_NAME.fullmatch)[:1]
    return parts if len(parts) > 1 else whole + parts


def _find_columns(header: Row, is_wanted: Callable[[str], object]) -> tuple[int, ...]:
    return tuple(index for index, heading in enumerate(header.headings) if is_wanted(heading))
