"""This module finds the student's own files among those that a compiler or a runtime names."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

_CELL = re.compile(r".*\.ipynb, cell \d+", re.IGNORECASE)  # the file name of a notebook's code


def student_location(file: str, line: str, sources: Sequence[Path]) -> str:
    """Return a location such as "main.c, line 7", or "" if the file is not one of `sources`.

    A bare file name also matches, because some runtimes leave out the folder. A notebook's cell
    gives a location such as "hw1.ipynb, cell 3, line 2".
    """
    named = posixpath.normpath(file.replace("\\", "/"))
    if _CELL.fullmatch(named):
        return f"{posixpath.basename(named) if posixpath.isabs(named) else named}, line {line}"
    paths = [source.as_posix() for source in sources]
    found = [path for path in paths if path == named]
    found = found or [path for path in paths if posixpath.basename(path) == named]
    if not (found or posixpath.isabs(named)):  # A link may have put a folder's name in front.
        found = [path for path in paths if named.endswith(f"/{path}")]
    return f"{found[0] if len(found) == 1 else named}, line {line}" if found else ""


def student_locations(pattern: str, text: str, sources: Sequence[Path]) -> Iterator[str]:
    """Yield the student's locations in `text`. `pattern` must capture a `file` and a `line`."""
    for match in re.finditer(pattern or "(?!)", text, re.MULTILINE):
        if location := student_location(match["file"], match["line"], sources):
            yield location


def truncate_lines(text: str) -> str:
    """Cut each line to 1,000 characters, because patterns are slow on very long lines."""
    return "\n".join(line[:1000] for line in text.split("\n"))
