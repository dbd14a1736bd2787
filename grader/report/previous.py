"""What an earlier grading left in a report folder: its scores, and which files are its own."""

import hashlib
import mmap
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from grader.report.names import page_names

T = TypeVar("T")
RECORD = ".grader.json"
PAGE_FOLDERS = ("students", "staff")
_MARKS = {
    ".html": b"default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    ".json": b'\n "isolation": "',
    ".xml": b"?>\n<testsuites name=",
    ".csv": b"id,name,score,max_score",
}


class FolderRecord(Struct, frozen=True):
    """Paths lead from the report folder, so that a course can be moved as a whole."""

    format: int = 1
    suite: str = ""
    adjustments: str = ""
    # The digests that each file may have: two, while one report takes the place of another.
    files: dict[str, list[str]] = {}


class EarlierCase(Struct, frozen=True):
    name: str
    verdict: str
    score: float


class EarlierGrade(Struct, frozen=True):
    id: str
    name: str
    score: float
    max_score: float
    complete: bool
    cases: list[EarlierCase]
    adjustments: list[dict[str, object]] = []


class Earlier(Struct, frozen=True):
    suite: str
    submissions: list[EarlierGrade]


def read_record(folder: Path) -> FolderRecord:
    return _read(folder / RECORD, FolderRecord) or _record_from_results(folder)


def read_earlier(folder: Path) -> Earlier | None:
    """What `check` writes has no grades.csv, and is no grading of a class."""
    return _read(folder / "results.json", Earlier) if (folder / "grades.csv").exists() else None


def path_from(folder: Path, path: Path) -> str:
    with suppress(ValueError):  # On Windows, it may lie on another drive.
        return os.path.relpath(path.resolve(), folder.resolve())
    return str(path.resolve())


def is_same_suite(folder: Path, path: Path, name: str) -> bool:
    """Either its name or its place may have changed."""
    if read_record(folder).suite == path_from(folder, path):
        return True
    earlier = read_earlier(folder)
    return bool(earlier and earlier.suite == name)


def looks_like_ours(path: Path) -> bool:
    mark = _MARKS.get(path.suffix)
    with path.open("rb") as file:
        return bool(mark and mark in file.read(4096) and path.name != "gradebook.csv")


def parts_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 20), b"")


def digest(content: Iterable[bytes]) -> str:
    hashed = hashlib.sha256()
    for part in content:
        hashed.update(part)
    return hashed.hexdigest()[:24]


def _record_from_results(folder: Path) -> FolderRecord:
    """For a report that has none, or a damaged one."""
    earlier, files = read_earlier(folder), {}
    for page in page_names(each.id for each in earlier.submissions) if earlier else ():
        for name in (f"{each}/{page}" for each in PAGE_FOLDERS):
            with suppress(OSError):
                if looks_like_ours(folder / name):
                    files[name] = [digest(parts_of(folder / name))]
    return FolderRecord(files=files)


def _read(path: Path, kind: type[T]) -> T | None:
    """Decode the fields of `kind` from a JSON file. Return None if it is missing or damaged."""
    with suppress(OSError, ValueError, msgspec.DecodeError), path.open("rb") as file:
        try:
            # results.json can be very large. Mapped, the outputs in it are skipped without a copy.
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (OSError, ValueError):  # The file is empty, or its file system cannot map files.
            return msgspec.json.decode(file.read(), type=kind)
        with content:  # Windows cannot replace a file while it is mapped.
            return msgspec.json.decode(content, type=kind)
    return None
