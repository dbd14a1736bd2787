"""This module defines the Python file that stands for a notebook.

The file holds the code as comments, so that a cell with a syntax error cannot spoil the others.
Its last line is `loader.py`, which reads those comments and runs them cell by cell.
"""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

_HEADER = "# The grader made this file from a notebook.\n#\n"
_PREFIX = "#|"
_CELL = re.compile(r"^# \[((.*), cell \d+)\]$", re.MULTILINE)


def joined(notebook: str, cells: Iterable[str]) -> str:
    """Return the cells as one text, each under a comment that names it."""
    return "".join(f"# [{notebook}, cell {n}]\n{cell}\n" for n, cell in enumerate(cells, 1))


def as_module(code: str) -> str:
    """Return the text of a Python file that runs these `joined` cells."""
    lines = code.removesuffix("\n").split("\n")
    return _HEADER + "".join(f"{_PREFIX}{line}\n" for line in lines) + _loader()


def is_module(text: str) -> bool:
    """Return True if this is the text of a file that stands for a notebook."""
    return text.startswith(_HEADER)


def authors_code(text: str) -> str:
    """Return the code of the notebook that a file stands for. Any other text stays as it is."""
    if not is_module(text):
        return text
    body = text.removeprefix(_HEADER).removesuffix(_loader())
    return re.sub(f"(?m)^{re.escape(_PREFIX)}", "", body)


def notebook_of(code: str) -> str:
    """Return the name of the notebook that this code came from, or "" if it came from none."""
    found = _CELL.match(code)
    return found[2] if found else ""


def without_names(code: str) -> str:
    """Return `joined` code without the names of its cells, to compare two notebooks."""
    return _CELL.sub("", code)


def cell_at(code: str, line: int) -> str:
    """Return where a line of `joined` code is in its notebook, or "" for any other code."""
    for number, text in enumerate(reversed(code.split("\n")[: line - 1]), 1):
        if found := _CELL.match(text):
            return f"{found[1]}, line {number}"
    return ""


@cache
def _loader() -> str:
    source = (files("grader.submissions.notebooks") / "loader.py").read_text("utf-8")
    names = '{"__name__": "notebook", "NOTEBOOK": globals()}'
    return f'exec(compile({source + "load(NOTEBOOK)"!r}, "<notebook>", "exec"), {names})\n'
