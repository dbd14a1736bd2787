"""This module writes the reports of a graded class with its marks, and writes them again later."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.output_folder import writing_to
from grader.core.class_results import Results
from grader.marking.graded_class import GradedClass, saved
from grader.marking.marks import Marks
from grader.report.atomic_write import File
from grader.report.folder import write_class
from grader.report.previous import FolderRecord, digest, read_chunks, read_record
from grader.submissions.junk import SAVED_CLASS


class Regraded(Exception):
    """`Regraded` means that a newer grading has replaced the one that was about to be written."""


class ClassReport(NamedTuple):
    """A `ClassReport` holds the final results of a class, and what they were made from."""

    results: Results
    graded: GradedClass
    record: FolderRecord

    @classmethod
    def of(cls, graded: GradedClass, marks: Marks, record: FolderRecord) -> "ClassReport":
        """Apply the marks, and record which version of them the reports will show."""
        return cls(graded.with_marks(marks), graded, replace(record, marks=marks_digest(marks)))

    def write(self, folder: Path) -> list[str]:
        """Write the reports, and return notes for the user."""
        return self._write(folder, [(SAVED_CLASS, saved(self.graded))])

    def write_again(self, folder: Path) -> list[str]:
        """Write the reports of the folder's own grading again, or else raise `Regraded`."""

        def same_class() -> Iterator[File]:  # It runs once the folder is locked.
            if grading_of(read_record(folder)) != grading_of(self.record):
                raise Regraded
            yield SAVED_CLASS, read_chunks(folder / SAVED_CLASS)

        return self._write(folder, same_class())

    def _write(self, folder: Path, first: Iterable[File]) -> list[str]:
        with writing_to(folder):
            return write_class(self.results, folder, self.record, first)


def marks_digest(marks: Marks) -> str:
    """Return a digest that changes whenever the marks do."""
    return digest([marks.encoded()])


def grading_of(record: FolderRecord) -> list[str]:
    """Return a value that changes whenever the folder is graded again with another outcome."""
    return record.files.get(SAVED_CLASS, [""])[-1:]
