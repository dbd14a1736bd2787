"""This module finds the assignment's statement beside a suite, and adds it to a student pack."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from grader.commands.export.assets import AssetCopier, files_to_copy
from grader.commands.export.bundle import Bundle
from grader.core.encoding import decode
from grader.core.model import Suite
from grader.core.text import listing
from grader.suite.load import FILE_NAMES
from grader.suite.pack import STATEMENT_FOLDER, is_for_students

_NAMES = ("readme", "statement", "problem")
_DOCUMENT_SUFFIXES = ("", ".md", ".txt", ".rst", ".html", ".pdf", ".tex")
_PICTURE = re.compile(r"""(?:\]\(<?|src=["'])([^()<>"'\n]+\.(?:png|jpe?g|gif|svg|webp))""", re.I)


def add_statement(bundle: Bundle, suite: Suite, assets: AssetCopier) -> None:
    """Copy the statement and its pictures into the bundle, and add a note that lists them."""
    folder = suite.path.resolve().parent
    documents = [
        path
        for path in sorted(folder.iterdir())
        if path.is_file() and path.suffix.lower() in _DOCUMENT_SUFFIXES
    ]
    # In a folder of several suites, the README is not about this one.
    own_names = [] if suite.path.name in FILE_NAMES else [suite.path.stem.lower()]
    found = [path for path in documents if path.suffix and path.stem.lower() in own_names]
    in_folder = [] if found else _student_files_in(folder / STATEMENT_FOLDER, bundle)
    found = found or [path for path in documents if path.stem.lower() in _NAMES]
    found += [*in_folder, *(picture for path in found for picture in _pictures(path))]
    names = [path.relative_to(folder).as_posix() for path in dict.fromkeys(found)]
    if copied := [name for name in names if assets.copy(folder / name, name, "the statement")]:
        bundle.notes.insert(0, f"The statement is {listing(copied, most=40)}.")
    else:
        bundle.notes.insert(
            0, "The pack has no statement. To add one, put a README.md beside the suite."
        )


def _student_files_in(folder: Path, bundle: Bundle) -> list[Path]:
    names = files_to_copy(folder)
    if withheld := [f"{folder.name}/{name}" for name in names if not is_for_students(name)]:
        bundle.notes.append(f"Left out {listing(withheld)}: the name suggests it is for staff.")
    return [folder / name for name in names if is_for_students(name)]


def _pictures(document: Path) -> list[Path]:
    names = _PICTURE.findall(decode(document.read_bytes())) if document.suffix != ".pdf" else []
    paths = (Path(os.path.normpath(document.parent / unquote(name))) for name in names)
    return [path for path in paths if os.path.isfile(path) and document.parent in path.parents]
