"""Telling the author's own files from libraries and the suite's, in what a tool says."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path


def student_location(file: str, line: str, sources: Sequence[Path]) -> str:
    """Such as "main.c, line 7". Some runtimes give a file's name without its folder."""
    named = posixpath.normpath(file.replace("\\", "/"))
    paths = [source.as_posix() for source in sources]
    found = [path for path in paths if path == named]
    found = found or [path for path in paths if posixpath.basename(path) == named]
    return f"{found[0] if len(found) == 1 else named}, line {line}" if found else ""


def student_locations(pattern: str, text: str, sources: Sequence[Path]) -> Iterator[str]:
    """`pattern` captures a `file` and a `line`."""
    for match in re.finditer(pattern or "(?!)", text, re.MULTILINE):
        if location := student_location(match["file"], match["line"], sources):
            yield location


def short_lines(text: str) -> str:
    """Patterns are slow on a line of megabytes, and no tool's message needs one."""
    return "\n".join(line[:1000] for line in text.split("\n"))
