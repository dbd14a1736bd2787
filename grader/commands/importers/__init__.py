"""Other tools' tests, turned into a suite. docs/importing.md says what each form becomes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.commands.importers import classroom, kattis, pairs
from grader.commands.importers.draft import Draft
from grader.commands.importers.tree import Tree
from grader.commands.options import Observer, Running
from grader.core.errors import Place, Unrunnable, UserError
from grader.core.model import MEGABYTE
from grader.core.text import first_sentence, listing
from grader.sandbox.scratch import scratch_folder
from grader.submissions.archives import archive_suffix, unpack
from grader.submissions.budget import Budget

SOURCES = "Name a folder of input and output files, a Kattis package, or an autograding.json."
_MOST_BYTES, _MOST_FILES = 4096 * MEGABYTE, 100_000


def import_from(source: Path, running: Running, observer: Observer) -> Draft:
    """The draft is known to load."""
    if not os.path.exists(source):
        raise UserError("there is no such file or folder.", SOURCES, Place(source))
    if source.is_file() and source.name == kattis.CONFIG:
        source = source.parent
    if found := classroom.find(source):
        draft = classroom.read(found)
    else:
        with _opened(source) as tree:
            draft = _read_tree(tree, running, observer)
    with draft.loaded():
        return draft


def _read_tree(tree: Tree, running: Running, observer: Observer) -> Draft:
    if kattis.is_package(tree):
        draft = kattis.read(tree, running, observer)
    elif inner := [str(path.parent) for path in tree.files if path.name == kattis.CONFIG]:
        cause = f"it holds Kattis packages further in: {listing(inner)}."
        raise UserError(cause, "Import one package at a time.", Place(tree.shown))
    else:
        draft = pairs.read(tree)
    for reason, names in tree.refused.items():
        draft.leave_out(names, reason)
    return draft


@contextmanager
def _opened(source: Path) -> Iterator[Tree]:
    if source.is_dir():
        yield Tree(source, source, source.resolve().name)
        return
    suffix = archive_suffix(source.name) or ".kpp" * source.name.lower().endswith(".kpp")
    if not (suffix and source.is_file()):
        raise UserError("this kind of file cannot be imported.", SOURCES, Place(source))
    with scratch_folder() as scratch:
        root = scratch / "unpacked"
        root.mkdir()
        try:
            left_out = unpack(source, root, Budget(_MOST_BYTES, _MOST_FILES))
        except (Unrunnable, PermissionError) as error:
            why = error.reason if isinstance(error, Unrunnable) else str(error.strerror)
            cause = f"it cannot be unpacked. {first_sentence(why)}."
            raise UserError(
                cause, "Unpack it yourself, and name the folder.", Place(source)
            ) from None
        if len(inside := list(root.iterdir())) == 1 and inside[0].is_dir():
            root = inside[0] if inside[0].name != "data" else root
        tree = Tree(root, source, source.name[: -len(suffix)])
        for each in left_out:
            tree.refused[each.reason].append("/".join(each.parts))
        try:
            yield tree
        except UserError as error:
            raise tree.relocated(error) from None
