"""This module reads and writes the keys that name a program of the staff's."""

import shlex
from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.core.errors import FileLocation, suggest
from grader.core.languages.commands import PLACEHOLDER
from grader.core.model import SuiteProgram
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.paths import named_path
from grader.core.yaml_writer import OneLine

_SHELL_OPERATORS = frozenset({"&&", "||", "|", ";", "<", ">", ">>", "2>", "2>&1", "&"})


class CheckerSpec(Struct, omit_defaults=True):
    """These are the keys of an output validator that is given as a map."""

    program: Annotated[str, Meta(description="A source file or a folder, in any language")] = ""
    args: Annotated[
        list[str], Meta(description="Arguments, after those of the Kattis protocol")
    ] = []


def read_program(role: str, name: str, node: Node) -> SuiteProgram:
    """Return the program at this path, which must exist."""
    return SuiteProgram(role, named_path(name, node), FileLocation(node.source.path, node.line))


def read_output_validator(role: str, spec: str | CheckerSpec, node: Node) -> SuiteProgram:
    """Read an output validator, which is given as a path or as a map with arguments."""
    spec = CheckerSpec(spec) if isinstance(spec, str) else spec
    args = read_arguments(spec.args, node.at("args"))
    return replace(read_program(role, spec.program, node.at("program")), args=args)


def dump_validator(path: str, args: tuple[str, ...], **options: object) -> object:
    """Return the shortest value that names an output validator with these arguments."""
    stated = {key: value for key, value in {"args": list(args), **options}.items() if value}
    return OneLine(program=path, **stated) if stated else path


def read_arguments(given: str | list[str], node: Node) -> tuple[str, ...]:
    """Read command-line arguments. One word may stand for a list of one."""
    if isinstance(given, str):
        if len(given.split()) > 1:
            fix = f"Write args: [{', '.join(given.split())}], or [{quote(given)}] for a single one."
            raise node.error("args must be a list.", fix)
        given = [given] if given else []
    if any("\0" in argument for argument in given):
        raise node.error("an argument cannot hold the character \\0.", "Remove it.")
    return tuple(given)


def read_command(
    command: str | list[str], node: Node, placeholders: Collection[str]
) -> tuple[str, ...]:
    """Return the words of a command, which may use these placeholders."""
    if isinstance(command, str):
        try:
            command = shlex.split(command)
        except ValueError:
            raise node.error("a quote in this command is not closed.", "Close it.") from None
        if operators := _SHELL_OPERATORS.intersection(command):
            cause = f"commands are not run by a shell, so {min(operators)} would have no effect."
            raise node.error(cause, "Write sh -c '…' around it, or put it in a support script.")
    for name in PLACEHOLDER.findall(" ".join(command)):
        if name not in placeholders:
            raise node.error(f"unknown placeholder {{{name}}}.", suggest(name, placeholders))
    return tuple(command)
