"""The folder that a command writes to: tried before the work, not after it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.core.errors import FaultCause, FileLocation, GraderFault, UserError, fault_cause
from grader.core.text import listing, quote
from grader.submissions.junk import is_report
from grader.suite.load import FILE_NAMES

_ELSEWHERE = "Name another folder with -o."


def shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def require_writable(output: Path) -> None:
    nearest = next(path for path in (output, *output.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        cause = "the output goes in a folder, and this is not one."
        raise UserError(cause, _ELSEWHERE, FileLocation(nearest))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UserError("you may not write in this folder.", _ELSEWHERE, FileLocation(nearest))


def require_apart_from_students(output: Path, submissions: Path) -> None:
    """Reports in a student's folder would change it, and hide it from the next grading."""
    real, class_folder = output.resolve(), submissions.resolve()
    if not real.is_relative_to(class_folder):
        return
    if real != class_folder:
        entry = class_folder / real.relative_to(class_folder).parts[0]
        is_unused = not entry.exists() or not any(entry.iterdir())
        if entry.name == "reports" or (entry == real and (is_unused or is_report(entry))):
            return
    raise UserError(
        "the reports would lie among the submissions.", _ELSEWHERE, FileLocation(output)
    )


def require_apart_from_reports(output: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if path.resolve() in (output.resolve() / name for name in ("gradebook.csv", "grades.csv")):
            fix = "Give the file another name, or move it out of the report folder."
            raise UserError("the reports would take this file's place.", fix, FileLocation(path))


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename2 or output} could not be written: {error.strerror}."
        again = "Any earlier reports are whole. Make room, and run the same command."
        raise GraderFault(
            f"{cause} {again if fault_cause(error) is FaultCause.DISK_FULL else _ELSEWHERE}"
        ) from None


def require_no_suite(folder: Path, other_names: Iterable[str] = ()) -> None:
    if taken := sorted(n for n in {*FILE_NAMES, *other_names} if os.path.lexists(folder / n)):
        cause = f"{quote(str(folder), 200)} already has {listing(taken)}, so nothing was written."
        raise UserError(cause, "Name a new folder, or move those away.")


def write_new(folder: Path, files: dict[Path, bytes]) -> None:
    """Write a suite and its files, over nothing."""
    require_no_suite(folder, (path.parts[0] for path in files))
    try:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(content)
    except OSError as error:
        cause = f"the folder {quote(str(folder), 200)} cannot be written: {error.strerror}."
        raise UserError(cause, "Name a new folder, in a place where you may write.") from None
