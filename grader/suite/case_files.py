"""This module reads a case's `files` and `output_files`."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from grader.core.text import quote
from grader.core.yaml_reader.nodes import Map, Node, Scalar
from grader.suite.schema import FileSpec

_MAX_NAME_BYTES = 200


def read_files(
    texts: dict[str, str | FileSpec], node: Node, read: Callable[[str, Node], bytes]
) -> tuple[tuple[str, bytes], ...]:
    """Return the name and bytes of each file. `read` loads one given as `{file: PATH}`."""
    name_nodes = [node.keys[name] for name in texts] if isinstance(node, Map) else []
    names = _check_file_names(list(texts), list(name_nodes))
    contents = (
        text.encode() if isinstance(text, str) else read(text.file, node.at(name, "file"))
        for name, text in texts.items()
    )
    return tuple(zip(names, contents, strict=True))


def read_output_files(
    given: list[str] | dict[str, str | FileSpec],
    node: Node,
    read: Callable[[str, Node], bytes],
    can_judge: bool,
) -> tuple[tuple[str, bytes | None], ...]:
    """Return the name and expected bytes of each output file.

    The bytes are None if only names are given, which needs a reference or a checker (`can_judge`).
    """
    if isinstance(given, dict):
        for name in given:
            text = node.at(name)
            if isinstance(text, Scalar) and text.plain and not text.text:
                fix = (
                    f'Write "" for an empty file, or output_files: [{name}] '
                    "to use the file that the reference writes."
                )
                raise text.error(f"{quote(name)} has no text.", fix)
        return read_files(given, node, read)
    if given and not can_judge:
        fix = f"Write output_files: {{{given[0]}: TEXT}}, or name a solution under reference."
        raise node.error("nothing says what these files must hold.", fix)
    return tuple((name, None) for name in _check_file_names(given, [node] * len(given)))


def _check_file_names(names: list[str], nodes: list[Node]) -> list[str]:
    paths: list[PurePosixPath] = []
    for name, node in zip(names, nodes, strict=True):
        path = PurePosixPath(name.replace("\\", "/"))
        is_outside = path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name)
        is_valid = path.parts and name.isprintable() and name[-1] not in "/\\"
        if is_outside or not is_valid or len(name.encode()) > _MAX_NAME_BYTES:
            fix = "Name a file inside the working folder, such as in.txt or data/in.txt."
            raise node.error(f"{quote(name)} cannot be the name of a file here.", fix)
        for other in paths:
            if path.is_relative_to(other) or other.is_relative_to(path):
                cause = f"{quote(name)} and {quote(str(other))} cannot both be files."
                raise node.error(cause, "Rename or remove one.")
        paths.append(path)
    return list(map(str, paths))
