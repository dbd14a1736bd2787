"""This module defines marks.json, and reads and writes it. Keep the field names."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.core.code import Comment
from grader.core.encoding import without_bom
from grader.core.errors import FileLocation, UserError
from grader.core.file_lock import locked
from grader.core.results import Points
from grader.submissions.junk import MARKS

FORMAT = 1
# It has a lock of its own, because the report folder's is held while all the pages are written.
WORK_FOLDER = ".marking"
_in_this_process = threading.Lock()  # Windows has no lock for folders.


class Item(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An `Item` holds what one item of a rubric is worth."""

    points: Points
    in_suite: Points | None = None  # what the suite last said; None if a marker added the item


class Mark(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A `Mark` is what a marker gave one student for one case."""

    items: list[str] = []
    points: Points | None = None  # The items are added to this. None: the rubric's own start.
    basis: str = ""  # what the points were counted from when the mark was given
    files: str = ""  # the digest of the files that the marker saw


class TableRow(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A `TableRow` holds what one table of `--marks` last said about a student."""

    points: dict[str, Points] = {}  # by the case's name
    comment: str = ""


class StudentMarks(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """`StudentMarks` holds all that markers have said about one submission."""

    marks: dict[str, Mark] = {}  # by the case's name
    comments: dict[str, Comment] = {}  # by an id that the browser makes up
    imported: dict[str, TableRow] = {}  # by the table's path from the report folder


class Marks(Struct, forbid_unknown_fields=True):
    """`Marks` is the content of marks.json."""

    format: int = FORMAT
    rubrics: dict[str, dict[str, Item]] = {}  # by the case's name, then by the item's text
    students: dict[str, StudentMarks] = {}  # by the submission's id

    def of(self, student: str) -> StudentMarks:
        """Return a student's entry, which is added if there is none."""
        return self.students.setdefault(student, StudentMarks())

    def uses_in(self, case: str) -> Counter[str]:
        """Count the students who have each item of a case's rubric."""
        given = (each.marks[case] for each in self.students.values() if case in each.marks)
        return Counter(text for mark in given for text in mark.items)

    def encoded(self) -> bytes:
        """Return the file's content."""
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


class _Version(Struct):
    format: int


def read_marks(folder: Path) -> Marks:
    """Return the marks in a report folder. A damaged file is an error, so that it is not lost."""
    path = folder / MARKS
    try:
        data = without_bom(path.read_bytes())
        if (version := msgspec.json.decode(data, type=_Version).format) != FORMAT:
            cause = f"this grader reads format {FORMAT}, not {version}."
            raise UserError(cause, "Install a newer grader.", FileLocation(path))
        return msgspec.json.decode(data, type=Marks)
    except (FileNotFoundError, NotADirectoryError):
        return Marks()
    except OSError as error:
        cause = f"the marks cannot be read: {error.strerror}."
        raise UserError(cause, "Make the file readable.", FileLocation(path)) from None
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        fix = "Correct the file, or put back an earlier copy. Nothing was changed."
        raise UserError(f"the marks cannot be read. {error}.", fix, FileLocation(path)) from None


@contextmanager
def editing_marks(folder: Path) -> Iterator[Marks]:
    """Yield the folder's marks, and save them afterwards if they have changed.

    The file is read afresh under a lock, so no two writers undo each other's changes.
    """
    (folder / WORK_FOLDER).mkdir(parents=True, exist_ok=True)
    with _in_this_process, locked(folder / WORK_FOLDER):
        marks = read_marks(folder)
        before = marks.encoded()
        yield marks
        if (after := marks.encoded()) != before:
            draft = folder / WORK_FOLDER / MARKS
            with draft.open("wb") as file:
                file.write(after)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, folder / MARKS)
