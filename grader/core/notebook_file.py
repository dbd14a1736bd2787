"""This module reads the cells of a notebook file. It passes over their outputs."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.core.encoding import decode, replace_stray_bytes, without_bom
from grader.core.errors import Unrunnable
from grader.core.text import cut_short

_DOWNLOAD_AGAIN = "Open it in Jupyter or Colab, download it as .ipynb, and hand in that file."


class _Cell(Struct):
    cell_type: str = ""
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # the same, in format 3


class _Sheet(Struct):
    cells: list[_Cell] = []


class _Kernel(Struct):
    name: str | None = None
    language: str | None = None


class _Metadata(Struct):
    kernelspec: _Kernel | None = None
    language_info: _Kernel | None = None


class _Notebook(Struct):
    cells: list[_Cell] = []
    worksheets: list[_Sheet] = []  # Format 3 keeps its cells in these.
    metadata: _Metadata | None = None


def read_cells(file: Path) -> list[str]:
    """Return the code cells that are not empty, which are those that Jupyter gives a number.

    Raise `Unrunnable` if the file is no Python notebook, or has no code.
    """
    if code := [source for is_code, source in read_all_cells(file) if is_code]:
        return code
    raise Unrunnable(f"The notebook {file.name} has no code. Was it saved?")


def read_all_cells(file: Path) -> list[tuple[bool, str]]:
    """Return each cell that is not empty, after a flag that is True for code and False for text."""
    text = replace_stray_bytes(decode(without_bom(file.read_bytes())))
    try:
        notebook = msgspec.json.decode(text.strip() or "{}", type=_Notebook)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        has_conflict = "\n<<<<<<< " in text
        cause = "has an unfinished Git merge in it" if has_conflict else "is damaged"
        raise Unrunnable(f"The notebook {file.name} {cause}. {_DOWNLOAD_AGAIN}") from None
    if "python" not in (language := _language(notebook.metadata or _Metadata())).lower():
        raise Unrunnable(
            f"The notebook {file.name} is written in {cut_short(language, 40)}. "
            "Only Python notebooks can be graded."
        )
    cells = notebook.cells + [cell for sheet in notebook.worksheets for cell in sheet.cells]
    sources = ((c.cell_type == "code", "".join(c.source or c.input or "")) for c in cells)
    return [(is_code, source) for is_code, source in sources if source.strip()]


def _language(metadata: _Metadata) -> str:
    kernel, info = metadata.kernelspec or _Kernel(), metadata.language_info or _Kernel()
    return info.name or kernel.language or "python"
