"""This module works out which program a test's shell commands start, and how. It runs nothing."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.core.text import quote

_INTERPRETERS = {
    "python": r"python[\d.]*|py",
    "javascript": r"node(js)?",
    "ruby": "ruby",
    "perl": "perl",
    "shell": r"(ba)?sh",
}
_COMPILERS = {"c": r"gcc(-\d+)?|cc|clang", "cpp": r"(g|c|clang)\+\+(-\d+)?"}
_OTHER_BUILDS = ("make", "javac", "rustc", "go", "chmod", "mkdir")
_SOURCE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|java)")
_FLAG = re.compile(r"-(std=|W|O|D|pedantic|pthread|ansi).*")
_TEST_WORD = re.compile(
    r"(?<![A-Za-z])(tests?|tester|spec|(auto)?grader?)(?![a-z])|Test|[Jj][Uu]nit"
)
_TEST_TOOLS = ("gradlew", "mvnw", "pytest", "jest", "mocha")
# Any other tool that is given a source file may be a linter, whose points must not be given away.
_OTHER_INTERPRETERS = re.compile(
    r"php|lua[\d.]*|Rscript|racket|guile|runghc|runhaskell|julia|ocaml|clisp|tclsh|elixir|groovy"
)
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*"|\\.""")


class NotUnderstood(Exception):
    """`NotUnderstood` means that a test cannot be imported. Its argument is the reason."""


@dataclass
class Invocation:
    """An `Invocation` says how a test builds and starts a program."""

    program: str = ""  # as the commands name it
    language: str = ""  # the built-in language, if the commands show which
    tool: str = ""  # what runs the file `program`, if it is a script
    sources: list[str] = field(default_factory=list)  # the files that a compiler is given
    flags: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    folder: PurePosixPath = field(default_factory=PurePosixPath)
    stdin: str | None = None
    stdin_file: str | None = None
    skipped_steps: list[str] = field(default_factory=list)  # steps that are not part of a build


def parse_commands(setup: str, run: str, built: dict[str, str]) -> Invocation:
    """Parse a test's setup and run commands, or raise `NotUnderstood`.

    `built` remembers each executable's sources: a test may run what an earlier one compiled.
    """
    invocation = Invocation()
    for line in filter(None, map(str.strip, setup.split("\n"))):
        try:
            for step in _steps(line):
                _parse_build_step(step, invocation)
        except NotUnderstood:
            invocation.skipped_steps.append(line)
    invocation.folder = PurePosixPath()  # The setup had a shell of its own.
    *builds, last = _steps(run.strip().replace("\n", " ; ")) or [[]]
    in_setup = len(invocation.skipped_steps)
    for step in builds:
        _parse_build_step(step, invocation)
    if invocation.skipped_steps[in_setup:]:
        raise NotUnderstood(f"it also runs {quote(invocation.skipped_steps[in_setup])}")
    if re.search(r"[$`*?~]", _QUOTED.sub("", run).rpartition("&&")[2].rpartition(";")[2]):
        raise NotUnderstood("its command needs a shell")
    _parse_program(_strip_input(last, invocation), invocation)
    if not invocation.tool and invocation.language != "java":
        executable = str(invocation.folder / invocation.program)
        if invocation.sources:
            built[executable] = " ".join(sorted(set(invocation.sources)))
        invocation.program = built.get(executable, invocation.program)
    if _TEST_WORD.search(invocation.program):
        raise NotUnderstood(f"it runs test code, {quote(invocation.program)}, and not the program")
    invocation.program = str(invocation.folder / invocation.program)
    return invocation


def _steps(command: str) -> list[list[str]]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    steps: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in ("&&", ";"):
                steps.append([])
            else:
                steps[-1].append(word)
    except ValueError:
        raise NotUnderstood("a quote in its command is not closed") from None
    return [step for step in steps if step]


def _parse_build_step(step: list[str], invocation: Invocation) -> None:
    if _language_of_tool(step[0], _COMPILERS) or step[0] == "javac":
        invocation.sources += filter(_SOURCE.fullmatch, step)
    if language := _language_of_tool(step[0], _COMPILERS):
        invocation.language = language
        invocation.flags += filter(_FLAG.fullmatch, step)
    elif step[0] == "cd" and len(step) == 2:
        invocation.folder /= step[1]
    elif step[0] not in _OTHER_BUILDS:
        invocation.skipped_steps.append(shlex.join(step))


def _strip_input(words: list[str], invocation: Invocation) -> list[str]:
    match words:
        case ["echo", *_] if "|" in words and not words[1].startswith("-"):
            invocation.stdin = " ".join(words[1 : words.index("|")]) + "\n"
            words = words[words.index("|") + 1 :]
        case ["cat", file, "|", *words] | [*words, "<", file]:
            invocation.stdin_file = file
    if "\\" in (invocation.stdin or "") or any(re.fullmatch(r"[|&<>()]+", word) for word in words):
        raise NotUnderstood("its command needs a shell")
    return words


def _parse_program(words: list[str], invocation: Invocation) -> None:
    match words:
        case [first, *_] if PurePosixPath(first).name in _TEST_TOOLS:
            pass
        case ["java", "-cp" | "-classpath", _, name, *args] | ["java", name, *args] if (
            name[:1] != "-"
        ):
            invocation.language, invocation.program, invocation.args = (
                "java",
                name.removesuffix(".java"),
                args,
            )
        case ["go", "run", name, *args]:
            invocation.language, invocation.program, invocation.args = "go", name, args
        case ["make", "run"] | ["make", "-s", "run"]:
            invocation.program = "make run"
        case [name, *args] if "/" in name and not name.startswith("/"):
            invocation.program, invocation.args = name, args
        case [tool, "-u", name, *args] | [tool, name, *args] if _is_script(tool, name):
            invocation.language = _language_of_tool(PurePosixPath(tool).name, _INTERPRETERS)
            invocation.tool, invocation.program, invocation.args = (
                PurePosixPath(tool).name,
                name,
                args,
            )
    if not invocation.program:
        raise NotUnderstood(
            f"its command, {quote(shlex.join(words))}, does not start the student's program"
        )


def _is_script(tool: str, name: str) -> bool:
    tool = PurePosixPath(tool).name
    is_known = _language_of_tool(tool, _INTERPRETERS) or _OTHER_INTERPRETERS.fullmatch(tool)
    return bool(is_known and re.fullmatch(r"[^-].*\.[A-Za-z]\w*", name))


def _language_of_tool(tool: str, patterns: dict[str, str]) -> str:
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, tool)), "")
