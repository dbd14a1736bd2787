"""This module saves a marker's edits in a report folder, and keeps its reports up to date."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.commands.output_folder import writing_to
from grader.commands.publish import ClassReport, Regraded, grading_of, marks_digest
from grader.core.errors import GraderFault, UserError, describe_error
from grader.core.file_lock import locked
from grader.marking.edits import Edit
from grader.marking.graded_class import GradedClass, load_class
from grader.marking.marks import editing_marks, read_marks
from grader.marking.scoring import record_rubrics, schemes_of
from grader.report.previous import RECORD, FolderRecord, digest, read_record
from grader.submissions.junk import MARKS

_QUIET_SECONDS = 1.5  # The reports are written once the marker has paused for this long.
_REST = 3  # After that they rest this many times as long as it took, to leave the server free.


class Grading(NamedTuple):
    """A `Grading` is the class that a folder holds now."""

    graded: GradedClass
    record: FolderRecord
    key: str  # It names the folder and the assignment, and stays the same through a regrade.


class ReviewFolder:
    """A `ReviewFolder` is a report folder that is being marked. Any thread may use it."""

    def __init__(self, path: Path, on_note: Callable[[str], None]) -> None:
        self.path = path
        self.report_error = ""  # why the reports could not be written the last time
        self._on_note = on_note
        self._loading, self._writing = threading.Lock(), threading.Lock()
        self._applied: set[str] = set()
        self._record_stamp = self._stamp(RECORD)
        self._grading = self._load()
        read_marks(path)

    @property
    def version(self) -> str:
        """Return a value that changes whenever the marks, the grading or the reports do."""
        return f"{self._stamp(MARKS)} {self._stamp(RECORD)} {bool(self.report_error)}"

    def grading(self) -> Grading:
        """Return the folder's class, which is read again after a regrade."""
        with self._loading:
            if (stamp := self._stamp(RECORD)) != self._record_stamp:
                record = read_record(self.path)
                is_same = grading_of(record) == grading_of(self._grading.record)
                self._grading = self._grading._replace(record=record) if is_same else self._load()
                self._record_stamp = stamp
            return self._grading

    def save(self, edits: Sequence[tuple[str, Edit]]) -> list[str]:
        """Apply and save the edits whose ids are new. Return why any were refused."""
        results, refusals, done = self.grading().graded.results, [], set()
        with writing_to(self.path), editing_marks(self.path) as marks:
            for identifier, edit in edits:
                if identifier not in self._applied:  # Another tab may have sent it already.
                    record_rubrics(results, marks)
                    try:
                        edit.apply(marks, schemes_of(results, marks))
                    except UserError as error:
                        refusals.append(f"{error.cause} {error.fix}")
                    done.add(identifier)
        self._applied |= done
        return refusals

    def update_reports(self) -> None:
        """Write the reports again, unless they already show the latest marks."""
        with self._writing:
            while True:
                (graded, record, _), marks = self.grading(), read_marks(self.path)
                if record.marks == marks_digest(marks):
                    break
                with suppress(Regraded):
                    for note in ClassReport.of(graded, marks, record).write_again(self.path):
                        self._on_note(note)
                    break
            self.report_error = ""

    def keep_reports_updated(self, stop: threading.Event) -> None:
        """Update the reports whenever the marker pauses, until `stop` is set."""
        seen, pause = "", 0.0
        while not stop.wait(pause):
            pause, before, seen = _QUIET_SECONDS, seen, self._stamp(MARKS)
            if seen == before:
                started = time.monotonic()
                try:
                    self.update_reports()
                except (UserError, GraderFault, OSError) as error:
                    self.report_error = describe_error(error)
                pause += _REST * (time.monotonic() - started)

    def _load(self) -> Grading:
        with locked(self.path):  # A regrade may be half way through replacing the files.
            graded, record = load_class(self.path), read_record(self.path)
        names = f"{self.path.resolve()}\0{graded.results.suite}"
        return Grading(graded, record, digest([names.encode(errors="replace")]))

    def _stamp(self, name: str) -> str:
        with suppress(OSError):
            status = (self.path / name).stat()
            return f"{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"
        return "none"
