"""What travels between the grader and its workers. Dask sees only the bytes."""

import hashlib
import os
import pickle
import zlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

import grader
from grader.core.errors import GraderFault, Unrunnable, UserError
from grader.core.model import Suite
from grader.core.package import own_files
from grader.core.results import Grade
from grader.grading.cache.trees import Delta, apply, delta_since
from grader.submissions.program import Program


class PackedProgram(NamedTuple):
    """A program that is ready to be built, with its files."""

    program: Program
    files: Delta
    times: dict[bytes, int]  # make goes by these.

    @classmethod
    def of(cls, program: Program) -> "PackedProgram":
        files = delta_since({}, program.folder)
        names = (name for name, kind, _ in files.made if kind != "link")
        times = {name: (program.folder / os.fsdecode(name)).stat().st_mtime_ns for name in names}
        return cls(program, files, times)

    def unpack(self, folder: Path) -> Program:
        folder.mkdir()
        apply(self.files, folder)
        for name, time in self.times.items():
            os.utime(folder / os.fsdecode(name), ns=(time, time))
        return replace(self.program, folder=folder)


class WorkerSetup(NamedTuple):
    """What a worker needs once for a class."""

    suite: Suite  # with its answers
    programs: dict[object, PackedProgram | Unrunnable | UserError | GraderFault]  # the suite's own
    outside: frozenset[Path]  # what the suite names by a full path, and does not bring along
    confine: bool
    use_cache: bool


class WorkerResult(NamedTuple):
    worker: str
    grade: Grade
    warnings: frozenset[str] = frozenset()
    lacks_language: bool = False
    is_doubtful: bool = False  # Something outside ended a program meanwhile.


def packed(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value, 5), 1)


def unpacked(data: bytes) -> Any:
    return pickle.loads(zlib.decompress(data))


def code_version() -> str:
    """Two checkouts may have one version number, and still grade differently."""
    return f"{grader.__version__} ({_digest_of_code()})"


@cache
def _digest_of_code() -> str:
    digest = hashlib.sha256()
    for path in own_files():
        if path.suffix in (".py", ".yaml"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
