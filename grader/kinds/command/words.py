"""This module reads a `command`, and finds the words in it that name files of the suite's."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from grader.core.languages import built_in
from grader.core.model import SuiteProgram
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.paths import read_file
from grader.core.yaml_reader.programs import read_command, read_program

_PLACEHOLDERS = ("sources", "files")
_INTERPRETER = re.compile(r"python[\d.]*|(?:ba)?sh|node|ruby|perl|java")


class SuiteFile(NamedTuple):
    """A `SuiteFile` is an argument that names a file beside the suite, such as a tool's rules."""

    option: str  # what stands before the file's name in the same word, such as "--config="
    file: SuiteProgram
    content: bytes


def read_words(
    command: str | list[str], node: Node, reference: Path | None
) -> tuple[str | SuiteProgram, tuple[str | SuiteFile, ...]]:
    """Return the tool and its arguments."""
    if not (words := read_command(command, node, _PLACEHOLDERS)) or not words[0]:
        raise node.error("command is empty.", "Write one, such as: ruff check {sources}")
    tool, *args = words
    folder = node.source.path.parent
    is_own = not os.path.isabs(tool) and ("/" in tool or _is_source(tool))
    if is_own or (os.path.isfile(folder / tool) and not os.path.isabs(tool)):
        program: str | SuiteProgram = read_program("command", tool, node)
    else:
        program = tool

    def read(previous: str, word: str) -> str | SuiteFile:
        name = re.sub(r"^(-[\w-]+=|@)", "", word)
        if os.path.isabs(name) or not os.path.isfile(path := folder / name):
            return word
        # Any other source file is the student's, even if one beside the suite has its name.
        is_for_tool = word != name or previous == "--config" or _INTERPRETER.fullmatch(previous)
        is_solution = reference and path.resolve().is_relative_to(reference.resolve())
        if _is_source(name) and (is_solution or not is_for_tool):
            return word
        file = read_program("tool file", name, node)
        return SuiteFile(word.removesuffix(name), file, read_file(file.path, node))

    return program, tuple(map(read, words, args))


def _is_source(name: str) -> bool:
    endings = (each.extensions + each.headers for each in built_in().values())
    return any(map(name.lower().endswith, endings))
