"""This module reads the sheets of an Excel or OpenDocument workbook as text.

Calamine reads 10% as 0.1, and an error or a formula with no stored result as an empty cell. Each
would change a grade silently, so such cells are made text first, in the formats that are XML.
"""

import io
import re
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from grader.core.errors import FileLocation, UserError
from grader.core.model import MEGABYTE

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_UNPACKED = 32 * MEGABYTE
_MAX_CELLS = 2_000_000
_PERCENT_FORMATS = ("9", "10")  # built into Excel
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format
_ODS_CELL = re.compile(rb"<table:table-cell\s[^>]*>")
_ODS_VALUE = re.compile(rb'\s(?:office|calcext):(?:value-type|value|string-value)="[^"]*"')


class Workbook(NamedTuple):
    """A `Workbook` holds the rows of each visible sheet that is not empty, by the sheet's name."""

    sheets: dict[str, list[list[str]]]
    is_binary: bool  # True for .xls, in which 10% is still read as 0.1, and an error as nothing


def read_workbook(path: Path, data: bytes) -> Workbook:
    """Read a workbook of any format, whatever its file is called."""
    try:
        from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum
    except ImportError:
        cause = "reading a workbook needs the package python-calamine, which is not installed."
        fix = "Install grader from its source, or save the sheet as CSV."
        raise UserError(cause, fix, FileLocation(path)) from None
    try:
        parts = _unpack(path, data) if data.startswith(SIGNATURES[0]) else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(_repack(path, parts) if parts else data))
        sheets = {}
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                _require_small_sheet(path, *(sheet.end or (0, 0)))
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                if any(map(any, rows)):
                    sheets[about.name] = rows
    except PasswordError:
        fix = "Save a copy without the password."
        raise UserError("this workbook has a password.", fix, FileLocation(path)) from None
    except BaseException as error:
        # Damage raises errors of many kinds, and a panic in calamine is no Exception.
        if isinstance(error, UserError | KeyboardInterrupt | SystemExit):
            raise
        cause = "this file is damaged, or is not an Excel or OpenDocument workbook."
        fix = "In your spreadsheet program, save it again as .xlsx or CSV."
        raise UserError(cause, fix, FileLocation(path)) from None
    return Workbook(sheets, not parts.keys() & {"xl/workbook.xml", "content.xml"})


def _text(value: object) -> str:
    if isinstance(value, float):  # A spreadsheet keeps 15 digits.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value).upper() if isinstance(value, bool) else str(value)


def _require_small_sheet(path: Path, last_row: int, last_column: int) -> None:
    if last_row * last_column > _MAX_CELLS:
        raise _too_large(path, f"a sheet spans more than {_MAX_CELLS:,} cells.")


def _too_large(path: Path, cause: str) -> UserError:
    return UserError(cause, "Copy the table alone to a new workbook.", FileLocation(path))


def _unpack(path: Path, data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED:
            cause = f"this workbook unpacks to more than {_MAX_UNPACKED // MEGABYTE} MB."
            raise _too_large(path, cause)
        return {name: archive.read(name) for name in archive.namelist()}


def _repack(path: Path, parts: dict[str, bytes]) -> bytes:
    """Return the workbook with text in each cell that calamine would misread."""
    percent_styles = _percent_styles(parts.get("xl/styles.xml", b"<none/>"))
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                content = _rewrite_xlsx_sheet(path, content, percent_styles)
            elif name == "content.xml":
                content = _ODS_CELL.sub(_rewrite_ods_cell, content)
            archive.writestr(name, content)
    return packed.getvalue()


def _percent_styles(xml: bytes) -> set[str]:
    styles = ElementTree.fromstring(xml)
    codes = dict.fromkeys(_PERCENT_FORMATS, "%")
    for custom in styles.iterfind("{*}numFmts/*"):
        codes[custom.attrib["numFmtId"]] = _LITERAL.sub("", custom.get("formatCode", ""))
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if "%" in codes.get(style.get("numFmtId", ""), "")
    }


def _rewrite_xlsx_sheet(path: Path, xml: bytes, percent_styles: set[str]) -> bytes:
    sheet = ElementTree.fromstring(xml)
    last_row = last_column = 0
    for cell in sheet.iterfind("{*}sheetData/*/{*}c"):
        kind, value, formula = cell.get("t", "n"), cell.findtext("{*}v"), cell.findtext("{*}f")
        if len(cell) and (place := re.fullmatch(r"([A-Z]+)([0-9]+)", cell.get("r", ""))):
            column = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(place[1][::-1]))
            last_row, last_column = max(last_row, int(place[2])), max(last_column, column)
        if formula is not None and not value and kind != "str":
            value = f"={formula}"
        elif value and kind == "n" and cell.get("s", "0") in percent_styles:
            value = f"{float(value) * 100:.15g}%"
        elif kind != "e":
            continue
        cell.set("t", "str")
        del cell[:]
        ElementTree.SubElement(cell, f"{cell.tag[:-1]}v").text = value
    # Calamine would allocate the whole span, and end the process if that fails.
    _require_small_sheet(path, last_row, last_column)
    return bytes(ElementTree.tostring(sheet, "utf-8"))


def _rewrite_ods_cell(tag: re.Match[bytes]) -> bytes:
    """Drop the value of a percentage or an error, so that the text shown in its cell is read."""
    if not re.search(rb'value-type="(?:percentage|error)"', tag[0]):
        return tag[0]
    return _ODS_VALUE.sub(b"", tag[0]).replace(b"-cell", b'-cell office:value-type="string"', 1)
