"""These types describe a set of tests, and what the drivers report about them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grader.core.model import Limits

FOLDER = ".grader"  # in the program's working folder
REPORT = f"{FOLDER}/report.jsonl"


class Place(NamedTuple):
    """A place is a line of the student's code or of a test."""

    file: str
    line: int
    code: str = ""  # It is given only if the file cannot be read for it.


class FileSet(Struct, frozen=True, cache_hash=True):
    """A file set holds the instructor's files that are present while some tests run."""

    name: str  # of its folder in an export
    files: tuple[tuple[str, bytes], ...]  # by their paths in the working folder


class Request(NamedTuple):
    """A request asks a driver to run some tests, or with no `ids`, to list them all."""

    files: FileSet
    test_files: tuple[str, ...]
    limits: Limits  # for each test
    ids: tuple[str, ...] = ()
    has_solution: bool = True  # False: there is no code to test, so the tests must do without


class ListedTest(Struct, frozen=True):
    """This is one test that a driver has found."""

    id: str  # such as tests/test_stack.py::TestPop::test_order[2], which has its second parameters
    parameters: str = ""
    file: str = ""  # where it is defined, if the driver can tell
    line: int = 0
    is_off: bool = False  # The instructor has marked it to be skipped.
    # These come from Gradescope's decorators.
    weight: float | None = None
    number: str = ""
    is_hidden: bool = False


class Failure(Struct, frozen=True):
    """A failure says why a test did not pass."""

    # assertion, exception, skipped, exit, timeout, syntax, uncompiled, or framework (not the
    # student's fault)
    kind: str
    exception: str = ""
    message: str = ""
    expected: str | None = None
    actual: str | None = None
    frames: tuple[Place, ...] = ()  # innermost first
    returned_at: Place | None = None  # where the student's code last returned to the test
    module: str = ""  # that could not be imported
    log: str = ""


class Event(Struct, frozen=True):
    """An event lists a test, or says that a test, or the loading of several, starts or ends."""

    test: ListedTest | None = None
    start: str | None = None
    end: str | None = None
    cpu: float = 0
    failure: Failure | None = None
    title: str = ""
    output: str = ""
    share: float | None = None  # of its points, if the test sets its own score
    public_message: str = ""  # It replaces all that the failure would show.


def read_events(report: bytes) -> Iterator[Event]:
    """Yield a report's events. The student's code can reach that file, so skip what is damaged."""
    for line in report.splitlines():
        with suppress(ValueError, RecursionError):
            yield msgspec.convert(json.loads(line), Event)


def file_of(id: str) -> str:
    """Return the file that a test belongs to."""
    return id.partition("::")[0]


def is_within(id: str, outer: str) -> bool:
    """Return True if `outer` is the test's id, or that of its class, file or folder, or ""."""
    return outer in ("", id) or id.startswith((f"{outer}::", f"{outer}[", f"{outer}/"))
