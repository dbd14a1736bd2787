"""This module gets a tool ready to run in a folder that will hold a student's files."""

import os
import re
import shutil
import sysconfig
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Build
from grader.core.languages.model import Language
from grader.grading.build.toolchains import tool_named
from grader.submissions.program import Program

_FOLDER = ".grader-command"


def installed_tool(name: str, words: tuple[str, ...], like: Language, folder: Path) -> Program:
    """Return a program with no files, which starts a tool of this machine.

    The tool may read what `words` name, and what the language `like` may read.
    """
    tool = tool_named(like, name)
    # A tool that was installed together with the grader need not be on the PATH.
    beside = os.path.join(sysconfig.get_path("scripts"), name)
    language = Language(
        name="command",
        title="This case",
        run=(name,),
        flags=words,
        tools={name: replace(tool, names=(*tool.names, beside), lenient=(), probe=())},
        env={"PYTHONUTF8": "1", "PYTHONHASHSEED": "0"},
        reads=like.reads,
        classpath=like.classpath,
    )
    return Program(folder, language, Path(), "", ((),), (), ())


def moved_aside(build: Build, folder: Path) -> Build:
    """Return a program of the suite's in a subfolder, where no student's file can replace it."""
    shutil.copytree(build.folder, folder / _FOLDER, symlinks=True)
    start = re.compile(rf"(?<![^{os.pathsep}])\./")
    command = tuple(start.sub(f"./{_FOLDER}/", word) for word in build.command)
    return replace(build, folder=folder, command=command, links={})
