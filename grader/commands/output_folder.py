"""This module checks a command's output folder before the work starts, and writes to it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.core.errors import FaultCause, FileLocation, GraderFault, UserError, fault_cause
from grader.core.text import listing, quote
from grader.submissions.junk import is_report
from grader.suite.load import FILE_NAMES

_USE_ANOTHER_FOLDER = "Name another folder with -o."


def relative_to_cwd(path: Path) -> Path:
    """Return the path relative to the current folder, if it is inside that folder."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def require_writable(output: Path) -> None:
    """Raise a `UserError` unless the folder can be written to, or can be created."""
    nearest = next(path for path in (output, *output.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        cause = "the output needs a folder, but this is not a folder."
        raise UserError(cause, _USE_ANOTHER_FOLDER, FileLocation(nearest))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UserError(
            "you may not write in this folder.", _USE_ANOTHER_FOLDER, FileLocation(nearest)
        )


def require_apart_from_students(output: Path, submissions: Path) -> None:
    """Refuse an output folder that is among the submissions.

    Reports in a student's folder would change that submission, and hide it from the next grading.
    """
    real, class_folder = output.resolve(), submissions.resolve()
    if not real.is_relative_to(class_folder):
        return
    if real != class_folder:
        entry = class_folder / real.relative_to(class_folder).parts[0]
        is_unused = not entry.exists() or not any(entry.iterdir())
        if entry.name == "reports" or (entry == real and (is_unused or is_report(entry))):
            return
    raise UserError(
        "the reports would be written among the submissions.",
        _USE_ANOTHER_FOLDER,
        FileLocation(output),
    )


def require_apart_from_reports(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an input file, such as the roster, that a report would overwrite."""
    for path in inputs:
        if path.resolve() in (output.resolve() / name for name in ("gradebook.csv", "grades.csv")):
            fix = "Give the file another name, or move it out of the report folder."
            raise UserError("the reports would overwrite this file.", fix, FileLocation(path))


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    """Turn an `OSError` inside the block into a `GraderFault` that says what to do."""
    try:
        yield
    except OSError as error:
        cause = f"{error.filename2 or output} could not be written: {error.strerror}."
        fix = _USE_ANOTHER_FOLDER
        if fault_cause(error) is FaultCause.DISK_FULL:
            fix = "Any earlier reports are undamaged. Make room, and run the same command."
        raise GraderFault(f"{cause} {fix}") from None


def require_no_suite(folder: Path, other_names: Iterable[str] = ()) -> None:
    """Refuse a folder that already has a suite file, or any of the other names."""
    if taken := sorted(
        name for name in {*FILE_NAMES, *other_names} if os.path.lexists(folder / name)
    ):
        cause = f"{quote(str(folder), 200)} already has {listing(taken)}, so nothing was written."
        raise UserError(cause, "Name a new folder, or move those files away.")


def write_new_suite(folder: Path, files: dict[Path, bytes]) -> None:
    """Write a new suite and its files, without overwriting anything."""
    require_no_suite(folder, (path.parts[0] for path in files))
    try:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(content)
    except OSError as error:
        cause = f"the folder {quote(str(folder), 200)} cannot be written: {error.strerror}."
        raise UserError(cause, "Name a new folder, in a place where you may write.") from None
