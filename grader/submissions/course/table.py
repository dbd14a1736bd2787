"""This module reads a table as a spreadsheet saves it, and can change single cells.

The csv module cannot do that: it forgets which cells were quoted and how each line ended.
A workbook's sheet is first turned into CSV.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from grader.core.encoding import guess_encoding
from grader.core.errors import FileLocation, UserError
from grader.core.model import MEGABYTE
from grader.core.text import cut_short, listing, quote
from grader.submissions.course.workbook import SIGNATURES, read_workbook

_MAX_BYTES = 64 * MEGABYTE
_DELIMITERS = "\t;,"  # The comma comes last: in a tie, it is likely a decimal comma.
# What a spreadsheet on Windows saves, where that is not Western.
_CODE_PAGES = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gbk", "big5", "cp949"]
_DECLARATION = re.compile(r'\ufeff*(?:"?sep=(.)"?[ \t,;]*(?:\r\n?|\n))?', re.IGNORECASE)
_CELL = re.compile(' *"(?:[^"]|"")*+" *|(?! *")(?:.*[^"])?', re.DOTALL)
_FORMULA = re.compile(r"\A(?=\s*[-+=@])(?!-[0-9.]*%?\Z)")  # but not a dash or a negative number
_LINE_END = re.compile(r"\r\n?|\n")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")


class Cell(NamedTuple):
    """A `Cell` holds a cell's unquoted text, and the offsets of the cell in the table's text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Row:
    """A `Row` holds the cells of one row. Indexing gives a cell's text, or "" if there is none."""

    line: int
    cells: tuple[Cell, ...]

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None or column >= len(self.cells) else self.cells[column].text

    @property
    def texts(self) -> list[str]:
        """Return the text of each cell."""
        return [cell.text for cell in self.cells]

    @property
    def headings(self) -> list[str]:
        """Return the text of each cell, normalised by `heading`."""
        return [heading(text) for text in self.texts]


@dataclass(frozen=True)
class Table:
    """A `Table` holds the rows of a file, and all that is needed to write it back unchanged."""

    path: Path
    data: bytes
    text: str
    encoding: str
    delimiter: str
    rows: tuple[Row, ...]  # without the empty ones
    is_sheet: bool = False
    is_binary_sheet: bool = False  # If so, 10% is read as 0.1, and an error as an empty cell.
    notes: tuple[str, ...] = ()

    def location(self, row: Row) -> FileLocation:
        """Return the row's location in the file, for an error message."""
        excerpt = self.text[row.cells[0].start : row.cells[-1].end]
        return FileLocation(self.path, row.line, cut_short(excerpt, 100))

    def error(self, row: Row, cause: str, fix: str) -> UserError:
        """Return an error that quotes the row."""
        return UserError(cause, fix, self.location(row))

    def below(self, header: Row) -> list[Row]:
        """Return the rows below the header, leaving out repeats of the header.

        Refuse a row with more cells than the header: its cells have shifted and cannot be trusted.
        """
        rows = [row for row in self.rows if row.line > header.line]
        rows = [row for row in rows if row.headings != header.headings]
        for row in rows:
            if any(row.texts[len(header.cells) :]):
                fix = f'Put double quotes around any cell that holds "{self.delimiter}".'
                raise self.error(row, "this row has more cells than the header.", fix)
        return rows

    def with_column(self, column: int, values: Mapping[Row, str]) -> bytes:
        """Return the file with these cells of one column set, and every other byte as it was."""
        pieces, done, done_bytes = [], 0, 0
        for row in sorted(values, key=lambda row: row.line):
            missing = max(0, column + 1 - len(row.cells))
            cell, value = row.cells[column - missing], values[row]
            is_quoted = self.text.startswith('"', cell.start, cell.end)
            if (is_quoted and (not missing or self._quotes_all(row))) or re.search(
                f'["\r\n{re.escape(self.delimiter)}]', value
            ):
                value = '"{}"'.format(value.replace('"', '""'))
            start = cell.end if missing else cell.start
            # The bytes are copied and not encoded again: cp932 has two codes for some characters.
            kept = len(self._encode(self.text[done:start]))
            pieces.append(self.data[done_bytes : done_bytes + kept])
            pieces.append(self._encode(self.delimiter * missing + value))
            done_bytes += kept + len(self._encode(self.text[start : cell.end]))
            done = cell.end
        return b"".join([*pieces, self.data[done_bytes:]])

    def replace_unencodable(self, text: str) -> str:
        """Return the text with "?" for each character that the table's encoding lacks."""
        return text.encode(self.encoding, "replace").decode(self.encoding)

    def _encode(self, text: str) -> bytes:
        return text.encode(self.encoding, _error_handler(self.encoding))

    def _quotes_all(self, row: Row) -> bool:
        return all(self.text.startswith('"', cell.start) for cell in row.cells)


def heading(text: str) -> str:
    """Normalise a heading, so that "Student_ID:" equals "student id"."""
    return " ".join(re.split(r"[\s_-]+", text.casefold())).strip(" #:*")


def read_table(
    path: Path, is_wanted: Callable[[Table], object] = bool, data: bytes | None = None
) -> Table:
    """Read a table from text, or from the one sheet of a workbook that `is_wanted` accepts.

    `data` is the file's content, if `read_bytes` has already read it.
    """
    data = read_bytes(path) if data is None else data
    if not data.startswith(SIGNATURES):
        return _from_text(path, data)
    sheets, is_binary = read_workbook(path, data)
    tables = {quote(name): _from_sheet(path, rows) for name, rows in sheets.items()}
    wanted = [name for name, table in tables.items() if is_wanted(table)] or [*tables][:1]
    if len(wanted) > 1:
        cause = f"the table may be on the sheet {listing(wanted, 'or')}."
        fix = "Put all its rows on one sheet, and hide or remove the others."
        raise UserError(cause, fix, FileLocation(path))
    table = tables.pop(wanted[0]) if wanted else _from_sheet(path, [])
    notes = tuple(f"Passed over the sheet {name} of {path.name}." for name in tables)
    return replace(table, is_binary_sheet=is_binary, notes=notes)


def _from_sheet(path: Path, cells: list[list[str]]) -> Table:
    """Save a sheet as CSV, in which text that looks like a formula has an apostrophe in front."""
    guarded = ([_FORMULA.sub("'", cell) for cell in row] for row in cells)
    csv.writer(saved := io.StringIO()).writerows(guarded)
    # Without the mark, Excel misreads UTF-8.
    mark = "" if saved.getvalue().isascii() else "\ufeff"
    text = mark + saved.getvalue()
    rows = []
    for number, (row, texts) in enumerate(zip(_rows(text, len(mark), ","), cells, strict=True), 1):
        pairs = zip(row.cells, texts, strict=True)
        if any(row.texts):
            rows.append(Row(number, tuple(cell._replace(text=_trim(own)) for cell, own in pairs)))
    return Table(path, text.encode(), text, "utf-8", ",", tuple(rows), is_sheet=True)


def _from_text(path: Path, data: bytes) -> Table:
    """Read a table, working out its encoding and its delimiter."""
    encoding = guess_encoding(data, default="cp1252", code_pages=_CODE_PAGES)
    try:
        text = data.decode(encoding, _error_handler(encoding))
    except UnicodeDecodeError:
        raise UserError(
            "this file is cut short.", "Save it again as CSV.", FileLocation(path)
        ) from None
    declared = _DECLARATION.match(text)
    assert declared
    readings = {
        delimiter: [row for row in _rows(text, declared.end(), delimiter) if any(row.texts)]
        for delimiter in declared[1] or _DELIMITERS
    }
    divided = {
        mark: sum(_splits_cleanly(row, text) for row in rows) for mark, rows in readings.items()
    }
    delimiter = max(divided, key=divided.__getitem__) if any(divided.values()) else [*divided][-1]
    table = Table(path, data, text, encoding, delimiter, tuple(readings[delimiter]))
    _require_paired_quotes(table)
    return table


def read_bytes(path: Path) -> bytes:
    """Return the content of a table's file, unless it is too large."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        cause = f"this table cannot be read: {error.strerror}."
        raise UserError(cause, "Check the path.", FileLocation(path)) from None
    if len(data) > _MAX_BYTES:
        cause = f"this table is larger than {_MAX_BYTES // MEGABYTE} MB."
        raise UserError(cause, "Check the path, or save the table alone.", FileLocation(path))
    return data


def _error_handler(encoding: str) -> str:
    """Return the error handler that lets bytes which do not fit the encoding pass unchanged."""
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


def _rows(text: str, position: int, delimiter: str) -> Iterator[Row]:
    other = f"[^{re.escape(delimiter)}\r\n]"
    pattern = re.compile(f' *"((?:[^"]|"")*+)" *(?!{other})|{other}*')
    line = 1 + len(_LINE_END.findall(text, 0, position))
    while position < len(text):
        cells, start = [], position
        while match := pattern.match(text, position):
            content = match[0] if match[1] is None else match[1].replace('""', '"')
            cells.append(Cell(_trim(content), *match.span()))
            position = match.end() + 1
            if not text.startswith(delimiter, match.end()):
                break
        position += text.startswith("\r\n", position - 1)
        yield Row(line, tuple(cells))
        line += len(_LINE_END.findall(text, start, position))


def _trim(text: str) -> str:
    return _INVISIBLE.sub("", text).strip()


def _splits_cleanly(row: Row, text: str) -> bool:
    """Return True if the row splits cleanly into several cells.

    With the wrong delimiter, a quoted cell falls apart or is joined to the next.
    """
    return len(row.cells) > 1 and all(
        _CELL.fullmatch(text, cell.start, cell.end) for cell in row.cells
    )


def _require_paired_quotes(table: Table) -> None:
    for row in table.rows:
        for cell in row.cells:
            raw = table.text[cell.start : cell.end].lstrip()
            if raw.startswith('"') and raw.count('"') % 2:
                fix = 'Close it. Inside quotes, write "" for a quotation mark.'
                raise table.error(row, "a quotation mark is opened and not closed.", fix)
