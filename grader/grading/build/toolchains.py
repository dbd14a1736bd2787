"""This module finds a language's compiler and interpreter on this machine."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import zlib
from pathlib import Path
from typing import NamedTuple

from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault
from grader.core.languages import built_in
from grader.core.languages.classpath import linked_from
from grader.core.languages.commands import paths_named_in, words_named_by_suite
from grader.core.languages.model import Language, Tool
from grader.grading.build.installations import installation

_C_COMPILERS = ("cc", "gcc", "clang", "c++", "g++", "clang++")


class _Found(NamedTuple):
    path: str
    files: frozenset[Path]
    options: tuple[str, ...]  # that every call of the tool gets


class Toolchains:
    """`Toolchains` looks for each tool once, and remembers where it is."""

    def __init__(self) -> None:
        self._found: dict[Tool, _Found | None] = {}
        self._needs: dict[object, frozenset[Path]] = {}
        self._lock = threading.Lock()

    def resolve(self, language: Language, command: tuple[str, ...]) -> tuple[str, ...]:
        """Return the command with its tool's full path. Raise `GraderFault` if the tool is missing.

        A command that runs a file of the submission is returned as it is.
        """
        if not command or command[0].startswith(("./", "{")):
            return command
        name, *arguments = command
        found = self._lookup(tool_named(language, name))
        if found is None and "/" in name and not os.path.isabs(name):
            return command
        if found is None:
            raise GraderFault(
                f"{language.title} needs {name}, which is not installed here or does not start. "
                "Install it, confirm with `grader doctor`, and run this again."
            )
        return (found.path, *found.options, *arguments, *_last_flags(language, name))

    def require(self, language: Language) -> None:
        """Raise `GraderFault` unless the language's build and run tools are installed."""
        self.resolve(language, language.build)
        self.resolve(language, language.run)

    def wrappers(self, language: Language, scratch: Path) -> Path | None:
        """Return a folder for the front of a build's PATH, if a tool that it calls needs options.

        A Makefile or a script names its own compiler, so the options cannot go in the command.
        """
        names = {*language.calls, *words_named_by_suite(language)}
        names |= set(_C_COMPILERS if language.last_flags else ())
        scripts = {}
        for name in sorted(name for name in names if "/" not in name):
            tool, last = tool_named(language, name), _last_flags(language, name)
            if (tool.lenient or last) and (found := self._lookup(tool)) and (found.options or last):
                first = shlex.join((found.path, *found.options))
                scripts[name] = f'#!/bin/sh\nexec {first} "$@" {shlex.join(last)}\n'
        if not scripts.keys() - {*language.build[:1]}:
            return None
        folder = scratch / f"wrappers-{zlib.crc32(encode(repr(scripts))):x}"
        with self._lock:
            if not folder.exists():
                folder.mkdir()
                for name, script in scripts.items():
                    (folder / name).write_bytes(encode(script))
                    (folder / name).chmod(0o755)
        return folder

    def needs(self, language: Language) -> frozenset[Path]:
        """Return what the language's programs must be able to read: tools and named paths."""
        commands = language.build, language.run, language.flags
        key = language.name, commands, language.reads, language.classpath
        if key not in self._needs:
            self._needs[key] = self._find_needs(language)
        return self._needs[key]

    def _find_needs(self, language: Language) -> frozenset[Path]:
        commands = [*language.build[:1], *language.run[:1]]
        tools = [tool_named(language, name) for name in commands]
        # Programs start these tools through PATH, so their real paths need not be looked up.
        tools += [Tool((name,)) for name in (*language.calls, *words_named_by_suite(language))]
        found = (self._lookup(tool) for tool in tools if not tool.names[0].startswith((".", "{")))
        linked = map(linked_from, language.classpath)
        return paths_named_in(language).union(*linked, *(each.files for each in found if each))

    def _lookup(self, tool: Tool) -> _Found | None:
        with self._lock:
            if tool not in self._found:
                self._found[tool] = _find(tool)
        return self._found[tool]


def tool_named(language: Language, name: str) -> Tool:
    """Return a tool's definition. A suite's own language may use a built-in language's tool."""
    known = (owner.tools[name] for owner in (language, *built_in().values()) if name in owner.tools)
    return next(known, Tool((name,)))


def _last_flags(language: Language, name: str) -> tuple[str, ...]:
    is_compiler = re.sub(r"-\d+$", "", os.path.basename(name)) in _C_COMPILERS
    return language.last_flags if is_compiler else ()


def _find(tool: Tool) -> _Found | None:
    for name in tool.names:
        if not (on_path := shutil.which(name.replace("{python}", sys.executable))):
            continue
        if path := _ask_for_path(on_path, tool) if tool.locate else on_path:
            # A program that calls the tool by name gets what is on the PATH, even a shim.
            starts = {Path(os.path.abspath(path)), Path(os.path.abspath(on_path))}
            files = {file for start in starts for file in installation(start, tool.parts)}
            return _Found(os.path.abspath(path), frozenset(files), _known_options(path, tool))
    return None


def _known_options(path: str, tool: Tool) -> tuple[str, ...]:
    """Return the tool's lenient options if this version takes them without complaint."""
    return tool.lenient if tool.probe and ask_tool((path, *tool.lenient, *tool.probe)) else ()


def _ask_for_path(path: str, tool: Tool) -> str | None:
    if not (answer := ask_tool((path, *tool.locate))):
        return None
    return shutil.which(decode(answer.stdout).strip() + tool.suffix) or path


def ask_tool(command: tuple[str, ...], **env: str) -> subprocess.CompletedProcess[bytes] | None:
    """Run a tool with no input and with these further variables. Return None if it fails."""
    try:
        return subprocess.run(
            command,
            # In a submission's folder, a version manager would obey the student's settings.
            cwd=os.path.abspath(os.sep),
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
