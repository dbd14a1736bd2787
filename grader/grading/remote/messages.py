"""This module defines the messages between the grader and its workers. Dask sees only bytes."""

import os
import pickle
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

import grader
from grader.core.errors import GraderFault, Unrunnable, UserError
from grader.core.model import Suite
from grader.core.package import digest_of_code
from grader.core.results import Grade
from grader.grading.cache.trees import Delta, apply, delta_since
from grader.grading.libraries import Libraries
from grader.submissions.program import Program


class PackedProgram(NamedTuple):
    """A `PackedProgram` holds a program that is ready to be built, with its files."""

    program: Program
    files: Delta
    times: dict[bytes, int]  # Modification times are kept because make depends on them.

    @classmethod
    def of(cls, program: Program) -> "PackedProgram":
        """Read a program's files into memory, with their modification times."""
        files = delta_since({}, program.folder)
        names = (name for name, kind, _ in files.made if kind != "link")
        times = {name: (program.folder / os.fsdecode(name)).stat().st_mtime_ns for name in names}
        return cls(program, files, times)

    def unpack(self, folder: Path) -> Program:
        """Write the files to a new folder, and return the program in that folder."""
        folder.mkdir()
        apply(self.files, folder)
        for name, time in self.times.items():
            os.utime(folder / os.fsdecode(name), ns=(time, time))
        return replace(self.program, folder=folder)


class WorkerSetup(NamedTuple):
    """A `WorkerSetup` holds what a worker needs once for a whole class."""

    suite: Suite  # Its expected outputs are filled in.
    # This has each of the suite's own programs, or the error from preparing it.
    programs: dict[object, PackedProgram | Unrunnable | UserError | GraderFault]
    external_paths: frozenset[Path]  # The suite names these by a full path. They are not sent.
    libraries: Libraries
    confine: bool
    use_cache: bool


class WorkerResult(NamedTuple):
    """A `WorkerResult` holds a worker's grade for a submission, and says whether to retry."""

    worker: str
    grade: Grade
    warnings: frozenset[str] = frozenset()
    lacks_language: bool = False
    is_doubtful: bool = False  # Something outside the grader killed a program during grading.


def pack(value: object) -> bytes:
    """Pickle and compress a message."""
    return zlib.compress(pickle.dumps(value, protocol=5), level=1)


def unpack(data: bytes) -> Any:
    """Return the message that `pack` turned into these bytes."""
    return pickle.loads(zlib.decompress(data))


def code_version() -> str:
    """Return the version and a digest of the code, since two checkouts may share a version."""
    return f"{grader.__version__} ({digest_of_code()})"
