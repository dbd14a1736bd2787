"""This module decides which suite and which submission `grader check` is asked for."""

import os
from pathlib import Path

from grader.core import bundled
from grader.core.errors import UserError
from grader.report.redact import HERE
from grader.submissions.archive_formats import archive_suffix
from grader.suite.load import FILE_NAMES, find_suite, is_program, load_suite


def suite_and_submission(first: str | None, second: Path | None) -> tuple[str, Path]:
    """Return both paths. In a folder with a suite.yaml, the user may leave out the suite."""
    if first is None:
        if not _has_suite(Path()):
            raise UserError(
                "this folder has no suite.yaml, so there are no cases to check.",
                "Go to the assignment's folder with cd, and run this again. "
                "Or name that folder: grader check FOLDER mine.py",
            )
        return HERE, Path()
    if second is None and _has_suite(Path()) and _is_submission(first):
        return HERE, Path(first)
    return first, second or Path()


def _has_suite(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in FILE_NAMES)


def _is_submission(argument: str) -> bool:
    """Return True only for a path that is no suite. A suite file may have any other suffix."""
    path = Path(argument)
    if os.path.isdir(path):
        return not (_has_suite(path) or argument in bundled.suites())
    if is_program(path) or archive_suffix(path.name):
        return True
    if path.suffix.lower() in ("", ".yaml", ".yml"):
        return False
    languages = load_suite(find_suite(HERE)).languages
    return any(path.suffix.lower() in language.extensions for language in languages)
