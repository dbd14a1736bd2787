"""This module saves a graded class in its report folder, so that marks need nothing run again.

The file is a zip of JSON. Users keep it, so each new field of a type in it needs a default.
"""

import json
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.core.class_results import Results
from grader.core.errors import FileLocation, UserError
from grader.core.results import Details, Grade
from grader.marking.marks import Marks
from grader.marking.scoring import apply_marks
from grader.submissions.course.course import Course, CourseInputs
from grader.submissions.junk import SAVED_CLASS

T = TypeVar("T")
FORMAT = 1
_INDEX = "class.json"
_CHUNK = 1 << 20
_GRADE_AGAIN = "Run grader grade again with this folder as -o. Any marks are kept."


class GradedClass(Struct, frozen=True):
    """A `GradedClass` is a class as the cases left it, before marks, lateness and adjustments."""

    results: Results
    course: Course
    suite_name: str  # unused, but earlier releases need it to read a saved class

    def with_marks(self, marks: Marks) -> Results:
        """Return the final results."""
        return self.course.apply(apply_marks(self.results, marks))


class _Index(Struct):
    format: int
    results: Results  # Each of its grades has a file of its own.
    course: CourseInputs
    suite_name: str
    size: int  # the number of grades
    zone: str = ""  # of the deadline, whose text keeps only the offset from UTC


def saved(graded: GradedClass) -> Iterator[bytes]:
    """Yield the file's bytes. Only one submission is in memory at a time."""
    with tempfile.SpooledTemporaryFile(_CHUNK) as file:
        with zipfile.ZipFile(file, "w") as archive:

            def add(name: str, value: object) -> None:
                # msgspec's own encoder refuses the text that stands for a program's stray bytes.
                text = json.dumps(msgspec.to_builtins(value, enc_hook=str))
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, 1)

            for number, grade in enumerate(graded.results.grades):
                small, details = grade.split()
                add(f"details/{number}.json", details)
                add(f"grades/{number}.json", small)
            inputs, results = graded.course.inputs, replace(graded.results, grades=())
            zone = getattr(inputs.late and inputs.late.due.tzinfo, "key", "")
            size = len(graded.results.grades)
            add(_INDEX, _Index(FORMAT, results, inputs, graded.suite_name, size, zone))
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK), b"")


def load_class(folder: Path) -> GradedClass:
    """Read the class in a report folder. A later regrade does not disturb what this returns."""
    path, copy = folder / SAVED_CLASS, tempfile.TemporaryFile()  # noqa: SIM115
    try:
        with path.open("rb") as file:
            shutil.copyfileobj(file, copy)
        archive = zipfile.ZipFile(copy)
        weakref.finalize(archive, copy.close)
        index = _read(archive, _INDEX, _Index)
        grades = tuple(_grade(archive, n) for n in range(index.size))
    except (FileNotFoundError, NotADirectoryError):
        copy.close()
        if not (folder / "grades.csv").exists():
            fix = "Name the folder that grader grade wrote, such as reports/hw1."
            raise UserError(
                "there is no report on a class here.", fix, FileLocation(folder)
            ) from None
        cause = "this report has no copy of the students' code, which marking needs."
        raise UserError(cause, _GRADE_AGAIN, FileLocation(folder)) from None
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error, msgspec.DecodeError):
        copy.close()
        raise UserError("this file cannot be read.", _GRADE_AGAIN, FileLocation(path)) from None
    if index.format != FORMAT:
        raise UserError("a newer grader wrote this file.", _GRADE_AGAIN, FileLocation(path))
    inputs = index.course
    if inputs.late and index.zone:
        due = inputs.late.due.astimezone(ZoneInfo(index.zone))
        inputs = replace(inputs, late=replace(inputs.late, due=due))
    results = replace(index.results, grades=grades)
    return GradedClass(results, Course.from_inputs(inputs), index.suite_name)


def _grade(archive: zipfile.ZipFile, number: int) -> Grade:
    load_details = partial(_read, archive, f"details/{number}.json", Details)
    return replace(_read(archive, f"grades/{number}.json", Grade), load_details=load_details)


def _read(archive: zipfile.ZipFile, name: str, kind: type[T]) -> T:
    value = json.loads(archive.read(name))
    return msgspec.convert(value, kind, dec_hook=lambda _path, text: Path(text))
