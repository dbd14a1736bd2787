"""The folder that reports go to: tried before the grading, not after it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import GraderFault, Place, UserError
from grader.intake.junk import is_report

_ELSEWHERE = "Name another folder with -o."


def require_writable(output: Path) -> None:
    nearest = next(path for path in (output, *output.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        cause = "reports go in a folder, and this is not one."
        raise UserError(cause, _ELSEWHERE, Place(nearest))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UserError("you may not write in this folder.", _ELSEWHERE, Place(nearest))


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
    raise UserError("the reports would lie among the submissions.", _ELSEWHERE, Place(output))


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename2 or output} could not be written: {error.strerror}."
        raise GraderFault(f"{cause} {_ELSEWHERE}") from None
