"""Keeping the outputs of a class on disk, so that its size is no matter for memory."""

import pickle
import tempfile
import threading
import weakref
import zlib
from contextlib import suppress
from functools import partial
from typing import IO

from msgspec.structs import replace

from grader.core.results import Details, Grade


class EvidenceSpool:
    """Its file has no name, and goes when the last of its grades does."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def store(self, grade: Grade) -> Grade:
        """`Grade.in_full` undoes it. With a full disk, the grade stays as it is."""
        if grade.build_log or any(case.evidence for case in grade.cases):
            runs = [(case.evidence, case.counterexample) for case in grade.cases]
            with suppress(OSError):
                load_details = partial(self._read, *self._write(Details(grade.build_log, runs)))
                cases = (replace(case, evidence=None, counterexample=None) for case in grade.cases)
                return replace(grade, cases=tuple(cases), build_log="", load_details=load_details)
        return grade

    def _write(self, details: Details) -> tuple[int, int]:
        packed = zlib.compress(pickle.dumps(details), 1)
        with self._lock:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            start = self._file.seek(0, 2)
            if self._file.write(packed) < len(packed):
                raise OSError
        return start, len(packed)

    def _read(self, start: int, length: int) -> Details:
        assert self._file
        with self._lock:
            self._file.seek(start)
            packed = self._file.read(length)
        details: Details = pickle.loads(zlib.decompress(packed))
        return details
