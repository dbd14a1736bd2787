"""This package turns other tools' tests into a suite, as the manual's importing page says."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.commands.importers import classroom, kattis, pairs, unit_tests
from grader.commands.importers.draft import Draft
from grader.commands.importers.tree import SourceTree
from grader.commands.options import ProgressReporter, RunOptions
from grader.core.errors import FileLocation, Unrunnable, UserError
from grader.core.model import MEGABYTE
from grader.core.text import first_sentence, listing
from grader.sandbox.scratch import scratch_folder
from grader.submissions.archive_formats import UnreadableArchive, archive_suffix
from grader.submissions.archives import unpack
from grader.submissions.budget import Budget

SOURCES = (
    "Name a folder of unit tests or of input and output files, a Gradescope autograder, "
    "a Kattis package, or GitHub Classroom's workflow or autograding.json."
)
_MAX_BYTES, _MAX_FILES = 4096 * MEGABYTE, 100_000


def import_from(source: Path, options: RunOptions, reporter: ProgressReporter) -> Draft:
    """Import a folder, an archive or Classroom's file, and check that the new suite loads."""
    if not os.path.exists(source):
        raise UserError("there is no such file or folder.", SOURCES, FileLocation(source))
    if source.is_file() and source.name == kattis.CONFIG:
        source = source.parent
    if found := classroom.find(source):
        draft = classroom.read(found)
    else:
        with _opened(source) as tree:
            draft = _read_tree(tree, options, reporter)
    with draft.loaded():
        return draft


def _read_tree(tree: SourceTree, options: RunOptions, reporter: ProgressReporter) -> Draft:
    if kattis.is_package(tree):
        draft = kattis.read(tree, options, reporter)
    elif inner := [str(path.parent) for path in tree.files if path.name == kattis.CONFIG]:
        cause = f"it holds Kattis packages in subfolders: {listing(inner)}."
        raise UserError(cause, "Import one package at a time.", FileLocation(tree.shown))
    elif not unit_tests.test_files(tree):
        draft = pairs.read(tree)
    elif tree.is_file(unit_tests.AUTOGRADER):
        draft = unit_tests.read(tree)
    else:
        try:
            draft = pairs.read(tree)
        except UserError:
            draft = unit_tests.read(tree)
    for reason, names in tree.refused.items():
        draft.leave_out(names, reason)
    return draft


@contextmanager
def _opened(source: Path) -> Iterator[SourceTree]:
    if source.is_dir():
        yield SourceTree(source, source, source.resolve().name)
        return
    suffix = ".kpp" if source.name.lower().endswith(".kpp") else archive_suffix(source.name)
    if not (suffix and source.is_file()):
        raise UserError("this kind of file cannot be imported.", SOURCES, FileLocation(source))
    with scratch_folder() as scratch:
        root = scratch / "unpacked"
        root.mkdir()
        try:
            left_out = unpack(source, root, Budget(_MAX_BYTES, _MAX_FILES))
        except (Unrunnable, UnreadableArchive, PermissionError) as error:
            reason = str(error.strerror) if isinstance(error, PermissionError) else error.reason
            cause = f"it cannot be unpacked. {first_sentence(reason)}."
            raise UserError(
                cause, "Unpack it yourself, and name the folder.", FileLocation(source)
            ) from None
        if len(inside := list(root.iterdir())) == 1 and inside[0].is_dir():
            root = inside[0] if inside[0].name != "data" else root
        tree = SourceTree(root, source, source.name[: -len(suffix)])
        for entry in left_out:
            tree.refused[entry.reason].append("/".join(entry.parts))
        try:
            yield tree
        except UserError as error:
            raise tree.relocated(error) from None
