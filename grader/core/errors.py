"""This module defines the grader's errors. Each class says whose fault the error is."""

import errno
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from grader.core.text import escape, listing


class FileLocation(NamedTuple):
    """A `FileLocation` names a file and perhaps a line, and may quote that line."""

    path: Path
    line: int | None = None
    excerpt: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else str(self.path)


class UserError(Exception):
    """A `UserError` means that the command or an input file is wrong, so nothing is graded."""

    def __init__(
        self, cause: str, fix: str, location: FileLocation | None = None, detail: str = ""
    ) -> None:
        super().__init__(cause, fix, location, detail)
        self.cause, self.fix, self.location, self.detail = cause, fix, location, detail

    def __str__(self) -> str:
        lines = [f"{self.location}: {self.cause}" if self.location else self.cause]
        if self.location and self.location.excerpt:
            lines.append(f"  {self.location.line} | {escape(self.location.excerpt)}")
        if self.detail:
            lines += [f"    {line}" for line in self.detail.rstrip("\n").split("\n")]
        lines.append(f"  Fix: {self.fix}")
        return escape("\n".join(lines), keep="\n")


class Unrunnable(Exception):
    """`Unrunnable` means that a submission cannot be run. Its verdict is `build_failed`."""

    def __init__(self, reason: str, log: str = "", whole_log: str = "") -> None:
        """`log` is shortened for people to read. `whole_log` is for code that looks for errors."""
        super().__init__(reason, log, whole_log)
        self.reason, self.log, self.whole_log = reason, log, whole_log


class MissingProgram(Unrunnable):
    """`MissingProgram` means that a submission has no file for one of the suite's programs."""

    doubt: str = ""  # for staff, if a file of another name might be the program


class FaultCause(Enum):
    """These faults affect a whole class at once, so a regrade must not replace its reports."""

    DISK_FULL = auto()
    CLUSTER_LOST = auto()


class GraderFault(Exception):
    """A `GraderFault` is no student's fault, so its verdict is `error` and never a zero."""

    def __init__(self, message: str, cause: FaultCause | None = None) -> None:
        super().__init__(message)
        self.cause = cause


class ValidatorBuildError(GraderFault):
    """This error means that a checker or interactor does not build. Only staff see `flaw`."""

    def __init__(self, role: str, flaw: UserError) -> None:
        super().__init__(f"The suite's {role} cannot be built. `grader verify` shows why.")
        self.flaw = flaw


class SessionClosed(BaseException):
    """This means that the session has ended. Like KeyboardInterrupt, it never becomes a verdict."""


def describe_fault(error: Exception) -> str:
    """Return a message for an exception that no user caused. It never quotes a case's data."""
    if isinstance(error, GraderFault):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"A file could not be read or written: {error.strerror}."
    if isinstance(error, ModuleNotFoundError) and error.name:
        from grader.core.student_install import describe_missing

        return describe_missing(error.name.partition(".")[0])
    import traceback

    origin = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(origin.filename).name}:{origin.lineno}"
    return f"The grader itself failed ({type(error).__name__} at {where}). Please report this."


def disk_full() -> GraderFault:
    """Return the fault to raise when a program or a compiler ran out of room on our disk."""
    return GraderFault("The disk is full. Make room, and run this again.", FaultCause.DISK_FULL)


def fault_cause(error: BaseException | None) -> FaultCause | None:
    """Return the cause of an error, or of the error that was being handled when it was raised."""
    while error:
        if isinstance(error, GraderFault) and error.cause:
            return error.cause
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return FaultCause.DISK_FULL
        error = error.__context__
    return None


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return advice for a misspelt name: the nearest choice, or else a list of the choices."""
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    return f"Use one of: {listing(by_folded.values(), 'or', most=20)}."


def describe_error(error: Exception) -> str:
    """Return any error as text for staff. A `UserError` keeps its place and its fix."""
    return str(error) if isinstance(error, UserError) else describe_fault(error)
