"""The files that a suite names."""

import os
from pathlib import Path

from grader.core.errors import suggest
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node


def named_path(name: str, node: Node) -> Path:
    folder = node.source.path.parent
    if not name.strip():
        raise node.error("no file is named here.", "Give a path, or remove the key.")
    for spelling in (name, name.replace("\\", "/")):  # As typed, then as Windows spells paths.
        if os.path.exists(path := folder / spelling):
            return path.resolve()
    fix = f"Paths are relative to the suite file, so this means {os.path.normpath(path)}."
    if os.path.isdir(path.parent) and os.access(path.parent, os.R_OK):
        near = suggest(path.name, os.listdir(path.parent))
        fix = near if near.startswith("Did you mean") else fix
    raise node.error(f"the file {quote(name)} does not exist.", fix)


def named_paths(names: list[str], node: Node) -> tuple[Path, ...]:
    return tuple(named_path(name, node.at(index)) for index, name in enumerate(names))


def read_file(path: Path, node: Node) -> bytes:
    if not path.is_file():
        raise node.error(f"{quote(path.name)} is not a file.", "Name a file, not a folder.")
    try:
        return path.read_bytes()
    except OSError as error:
        cause = f"{quote(path.name)} cannot be read: {error.strerror}."
        raise node.error(cause, "Check the file's permissions.") from None
