"""This module reads the files that a student handed in, for the pages and for `grader similar`."""

import hashlib
import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader.core.code import SubmittedFile
from grader.core.encoding import as_unix_text, decode, encode, replace_stray_bytes
from grader.core.errors import Unrunnable
from grader.core.languages.model import NOTEBOOK
from grader.core.model import Suite
from grader.core.notebook_file import read_all_cells
from grader.core.text import escape
from grader.submissions.junk import is_backup, is_junk
from grader.submissions.notebooks.module import authors_code, is_module, notebook_of
from grader.submissions.program import Program
from grader.submissions.staging import files_under

_MOST_BYTES, _MOST_LINES = 100 << 10, 3000  # of one file
_MOST_FILES, _MOST_IN_ALL = 60, 500 << 10
_MOST_LISTED = 200
_TOO_LARGE, _BINARY, FROM_STAFF = "too large to show", "not text", "the course's own file"


class SubmittedFiles:
    """`SubmittedFiles` reads each copy of one submission, before the suite's files go into it."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._files: dict[Path, list[SubmittedFile]] = {}  # by the path inside a copy
        self._digests: list[bytes] = []
        self._room, self._shown = _MOST_IN_ALL, 0
        self._has_notebook = False

    @property
    def digest(self) -> str:
        """Return a digest of the files' content, which tells a marker that the work has changed."""
        return hashlib.sha256(b"".join(sorted(self._digests))).hexdigest()[:16]

    def read(self, copy: Path) -> None:
        """Read the files of a copy that no earlier copy had. Source code gets the room first."""
        paths = [
            path
            for path in files_under(copy)
            if path not in self._files and not (copy / path).is_symlink()
            if not (any(map(is_junk, path.parts)) or is_backup(copy / path))
        ]
        self._has_notebook |= any(path.suffix.lower() == NOTEBOOK for path in paths)
        originals = self._staff_files({path.name for path in paths})
        for path in sorted(paths, key=lambda path: not is_code(path, self._suite)):
            self._files[path] = self._read(copy, path, originals)

    def finish(self, programs: Mapping[str, tuple[Path, Program]]) -> tuple[SubmittedFile, ...]:
        """Return the files. `programs` has each program that was found, with its copy's folder."""
        for name, (copy, program) in programs.items():
            inside = program.folder.relative_to(copy)
            for path in program.support_files:
                for file in self._files.get(inside / path, [])[:1]:
                    self._files[inside / path] = [_listed(file, FROM_STAFF)]
            for path in program.edited_files:
                self._recognise(name, path, inside, _text_of((program.folder / path).read_bytes()))
        files = [file for group in self._files.values() for file in group]
        files.sort(key=lambda file: (bool(file.why_not_shown), not file.known_as))
        wrapper = posixpath.commonpath([posixpath.dirname(file.name) for file in files] or [""])
        files = [replace(file, name=file.name.removeprefix(f"{wrapper}/")) for file in files]
        listed = [file for file in files if file.why_not_shown]
        if rest := listed[_MOST_LISTED:]:
            total = sum(file.size for file in rest)
            files[-len(rest) :] = [SubmittedFile(f"{len(rest)} more", total, "", "too many files")]
        return tuple(files)

    def _staff_files(self, names: set[str]) -> list[Path]:
        """Return the suite's files that have these names."""
        suite = self._suite
        tops = {path for case in suite.cases + suite.unselected for path in case.kind.needs.paths}
        paths = [*suite.supplied_files(), *suite.case_files, suite.path, *tops]
        paths += (path for top in tops for path in top.rglob("*"))
        return [path for path in paths if path.name in names and os.path.isfile(path)]

    def _read(self, copy: Path, path: Path, originals: list[Path]) -> list[SubmittedFile]:
        real = copy / path
        file = SubmittedFile(
            escape(path.as_posix()), real.stat().st_size, "", "", is_code(path, self._suite)
        )
        is_staffs = any(_is_same(real, each) for each in originals if each.name == path.name)
        parts = _cells_of(real, file.name)
        cells = [part.text for part in parts]
        with real.open("rb") as stream:
            text = _text_of(stream.read(_MOST_BYTES * 2))  # UTF-16 takes twice the room.
            if is_module(text) and self._has_notebook:  # The grader made it.
                return []
            content = hashlib.file_digest(stream, "sha256")
        content = hashlib.sha256() if cells else content
        content.update(encode("\0".join(cells) or text))
        self._digests.append(content.digest())
        if is_staffs:
            return [_listed(file, FROM_STAFF)]
        if "\0" in text:
            return [_listed(file, _BINARY)]
        if any(part.startswith(".") for part in path.parts):  # Such a file may hold a password.
            return [_listed(file, "its name starts with a dot")]
        length = sum(map(len, cells)) or max(len(text), file.size // 2)
        lines = sum(each.count("\n") for each in cells or [text])
        if length > _MOST_BYTES or lines > _MOST_LINES:
            return [_listed(file, _TOO_LARGE)]
        if length > self._room or self._shown == _MOST_FILES:
            return [_listed(file, "there is no room for it")]
        self._room, self._shown = self._room - length, self._shown + 1
        return parts or [replace(file, text=text)]

    def _recognise(self, program: str, path: Path, inside: Path, text: str) -> None:
        """Record the name that a program uses for a file, which may have been moved or renamed."""
        notebook = notebook_of(authors_code(text)) if is_module(text) else ""
        name = notebook or escape(path.as_posix())
        for place in self._places(inside / path, notebook, text):
            whole = escape(place.as_posix())
            self._files[place] = [
                replace(
                    file, known_as=(*file.known_as, (program, name + file.name.removeprefix(whole)))
                )
                for file in self._files[place]
            ]
            return

    def _places(self, path: Path, notebook: str, text: str) -> Iterator[Path]:
        shown = {at: files for at, files in self._files.items() if files and files[0].text}
        if notebook:
            yield from (at for at in shown if f"/{escape(at.as_posix())}".endswith(f"/{notebook}"))
        same = [at for at, files in shown.items() if files[0].text == text]
        yield from [path] if path in same else same
        yield from [path] if path in shown else []  # The grader has repaired it.


def given_code(suite: Suite) -> list[SubmittedFile]:
    """Return the starter and support files that are code."""
    files: list[SubmittedFile] = []
    for path in suite.supplied_files():
        if cells := _cells_of(path, path.name):
            files += (cell for cell in cells if cell.is_code)
        elif (size := path.stat().st_size) <= _MOST_BYTES and is_code(path, suite):
            files.append(SubmittedFile(path.name, size, _text_of(path.read_bytes())))
    return files


def is_code(path: Path, suite: Suite) -> bool:
    """Return True for a notebook, or a file in one of the suite's languages."""
    endings = (
        ending.lower()
        for each in suite.languages
        for ending in (*each.extensions, *each.headers, *each.project_files)
    )
    return path.name.lower().endswith((*endings, NOTEBOOK))


def _cells_of(path: Path, name: str) -> list[SubmittedFile]:
    """Return a notebook's cells, or [] for any other file. Messages count only the code cells."""
    cells, numbers = [], Counter[str]()
    with suppress(Unrunnable):
        for has_code, text in read_all_cells(path) if path.suffix.lower() == NOTEBOOK else ():
            numbers[kind := "cell" if has_code else "text"] += 1
            text = re.sub(r"(?<=;base64,)[\w+/=]{100,}", "…", text)  # a pasted picture
            cells.append(
                SubmittedFile(f"{name}, {kind} {numbers[kind]}", len(text), text, "", has_code)
            )
    return cells


def _listed(file: SubmittedFile, reason: str) -> SubmittedFile:
    return replace(file, text="", why_not_shown=reason)


def _is_same(one: Path, other: Path) -> bool:
    if max(one.stat().st_size, other.stat().st_size) > 2 * _MOST_BYTES:
        return one.stat().st_size == other.stat().st_size
    return _text_of(one.read_bytes()).strip() == _text_of(other.read_bytes()).strip()


def _text_of(data: bytes) -> str:
    return replace_stray_bytes(decode(as_unix_text(data))).replace("\r", "\n")
