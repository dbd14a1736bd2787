"""This module keeps the outputs of a class on disk, so that a large class fits in memory."""

import os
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
    """An `EvidenceSpool` holds the evidence, logs and files of grades in one temporary file.

    The file has no name, and is deleted when the last grade that uses it is freed.
    """

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def store(self, grade: Grade) -> Grade:
        """Move a grade's details to disk, and return the grade without them.

        `Grade.with_details` loads them again. If the disk is full, the grade is returned as it is.
        """
        if grade.build_log or grade.files or any(case.evidence for case in grade.cases):
            small, details = grade.split()
            with suppress(OSError):
                return replace(small, load_details=partial(self._read, *self._write(details)))
        return grade

    def _write(self, details: Details) -> tuple[int, int]:
        packed = zlib.compress(pickle.dumps(details), 1)
        with self._lock:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            start = self._file.seek(0, os.SEEK_END)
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
