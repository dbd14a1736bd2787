"""This module reads what an earlier grading left in a report folder: its scores and its files."""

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
# Each kind of file that the grader writes has this text near its start.
_MARKERS = {
    ".html": b"default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    ".json": b'\n "isolation": "',
    ".xml": b"?>\n<testsuites name=",
    ".csv": b"id,name,score,max_score",
    ".zip": b"details/0.json",
}


class FolderRecord(Struct, frozen=True):
    """A `FolderRecord` is the content of .grader.json: what was graded, and which files it made.

    Paths are relative to the report folder, so that a course can be moved as a whole.
    """

    format: int = 1
    suite: str = ""
    suite_digest: str = ""  # of the suite file, by which it is recognised after a move
    adjustments: str = ""
    marks: str = ""  # the digest of the marks that the reports show
    # The digests that each file may have. It has two while one report replaces another.
    files: dict[str, list[str]] = {}


class EarlierCase(Struct, frozen=True):
    """An `EarlierCase` has the fields of a case in results.json that a regrade compares."""

    name: str
    verdict: str
    score: float


class EarlierGrade(Struct, frozen=True):
    """An `EarlierGrade` has the fields of a submission in results.json that a regrade compares."""

    id: str
    name: str
    score: float
    max_score: float
    complete: bool
    cases: list[EarlierCase]
    adjustments: list[dict[str, object]] = []
    comment: str = ""

    @property
    def was_adjusted_by_staff(self) -> bool:
        """Return True if a row of an adjustments file shows in the grade."""
        return bool(self.comment) or any(each.get("kind") != "late" for each in self.adjustments)


class EarlierResults(Struct, frozen=True):
    """An `EarlierResults` is an earlier results.json, without its findings and outputs."""

    suite: str
    submissions: list[EarlierGrade]


def read_record(folder: Path) -> FolderRecord:
    """Return the folder's record. If it is missing or damaged, rebuild it from results.json."""
    return _read(folder / RECORD, FolderRecord) or _record_from_results(folder)


def read_earlier(folder: Path) -> EarlierResults | None:
    """Return the results of the last grading of a class in this folder, or None.

    A folder without grades.csv was written by `check`, and does not count.
    """
    return (
        _read(folder / "results.json", EarlierResults) if (folder / "grades.csv").exists() else None
    )


def path_from(folder: Path, path: Path) -> str:
    """Return `path` relative to `folder`, or as an absolute path if that is impossible."""
    with suppress(ValueError):  # On Windows, the path may be on another drive.
        return os.path.relpath(path.resolve(), folder.resolve())
    return str(path.resolve())


def looks_generated(path: Path) -> bool:
    """Return True if the file starts like one that the grader writes."""
    marker = _MARKERS.get(path.suffix)
    with path.open("rb") as file:
        return bool(marker and marker in file.read(4096) and path.name != "gradebook.csv")


def read_chunks(path: Path) -> Iterator[bytes]:
    """Yield the content of a file, one megabyte at a time."""
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 20), b"")


def digest(content: Iterable[bytes]) -> str:
    """Return a short hash of the content, by which an edited file can be recognised."""
    hashed = hashlib.sha256()
    for part in content:
        hashed.update(part)
    return hashed.hexdigest()[:24]


def _record_from_results(folder: Path) -> FolderRecord:
    """Build a record from the pages that belong to the submissions in results.json."""
    earlier = read_earlier(folder)
    files = {}
    for page in page_names(grade.id for grade in earlier.submissions) if earlier else ():
        for name in (f"{subfolder}/{page}" for subfolder in PAGE_FOLDERS):
            with suppress(OSError):
                if looks_generated(folder / name):
                    files[name] = [digest(read_chunks(folder / name))]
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
