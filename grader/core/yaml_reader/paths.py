"""This module finds and reads the files that a suite names."""

import os
from pathlib import Path

from grader.core.errors import suggest
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node


def named_path(name: str, node: Node) -> Path:
    """Return the real path of a file or folder named relative to the suite. It must exist."""
    folder = node.source.path.parent
    if not name.strip():
        raise node.error("no file is named here.", "Give a path, or remove the key.")
    for spelling in (name, name.replace("\\", "/")):  # The name may be a Windows path.
        if os.path.exists(path := folder / spelling):
            return path.resolve()
    fix = f"Paths are relative to the suite file, so this means {os.path.normpath(path)}."
    if os.path.isdir(path.parent) and os.access(path.parent, os.R_OK):
        suggestion = suggest(path.name, os.listdir(path.parent))
        fix = suggestion if suggestion.startswith("Did you mean") else fix
    raise node.error(f"the file {quote(name)} does not exist.", fix)


def named_paths(names: list[str], node: Node) -> tuple[Path, ...]:
    """Return the real path of each name in a list. They must all exist."""
    return tuple(named_path(name, node.at(index)) for index, name in enumerate(names))


def read_file(path: Path, node: Node) -> bytes:
    """Return a file's bytes, or raise an error that points to the node that names it."""
    if not path.is_file():
        raise node.error(f"{quote(path.name)} is not a file.", "Name a file, not a folder.")
    try:
        return path.read_bytes()
    except OSError as error:
        cause = f"{quote(path.name)} cannot be read: {error.strerror}."
        raise node.error(cause, "Check the file's permissions.") from None
