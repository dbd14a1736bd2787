"""This module makes one submission of a file, a folder or an archive."""

import os
from pathlib import Path

from grader.core.errors import FileLocation, UserError
from grader.core.submission import Submission
from grader.core.text import escape
from grader.submissions.archive_formats import archive_suffix


def one_submission(path: Path, leave_out: tuple[Path, ...] = ()) -> Submission:
    """Return the submission at `path`, named after it. Paths in `leave_out` are not copied."""
    if not os.path.exists(path):
        raise UserError("there is no such file or folder.", "Check the path.", FileLocation(path))
    name = id_of(Path(os.path.abspath(path)))
    return Submission(name, name, path, str(path), leave_out=leave_out)


def id_of(entry: Path) -> str:
    """Return a student's id: the name of their folder, or of their file without its extension."""
    if os.path.isdir(entry):
        return escape(entry.name)
    suffix = archive_suffix(entry.name) or entry.suffix
    return escape(entry.name[: len(entry.name) - len(suffix)] or entry.name)
