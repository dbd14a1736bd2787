"""Seeing which program a test's shell commands start, and with what. Nothing is run."""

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
    """The argument completes "It is left out, since ..."."""


@dataclass
class Invocation:
    program: str = ""  # as the commands name it
    language: str = ""  # the built-in one, if they show which
    tool: str = ""  # what runs the file `program`, if it is a script
    sources: list[str] = field(default_factory=list)  # that a compiler is given
    flags: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    folder: PurePosixPath = field(default_factory=PurePosixPath)
    stdin: str | None = None
    stdin_file: str | None = None
    passed_over: list[str] = field(default_factory=list)  # steps that are no part of a build


def understand(setup: str, run: str, built: dict[str, str]) -> Invocation:
    """`built` remembers each executable's sources: a test may run what an earlier one compiled."""
    found = Invocation()
    for line in filter(None, map(str.strip, setup.split("\n"))):
        try:
            for step in _steps(line):
                _take_build(step, found)
        except NotUnderstood:
            found.passed_over.append(line)
    found.folder = PurePosixPath()  # The setup had a shell of its own.
    *builds, last = _steps(run.strip().replace("\n", " ; ")) or [[]]
    in_setup = len(found.passed_over)
    for step in builds:
        _take_build(step, found)
    if found.passed_over[in_setup:]:
        raise NotUnderstood(f"it also runs {quote(found.passed_over[in_setup])}")
    if re.search(r"[$`*?~]", _QUOTED.sub("", run).rpartition("&&")[2].rpartition(";")[2]):
        raise NotUnderstood("its command needs a shell")
    _take_program(_less_input(last, found), found)
    if not found.tool and found.language != "java":
        executable = str(found.folder / found.program)
        if found.sources:
            built[executable] = " ".join(sorted(set(found.sources)))
        found.program = built.get(executable, found.program)
    if _TEST_WORD.search(found.program):
        raise NotUnderstood(f"it runs test code, {quote(found.program)}, and not the program")
    found.program = str(found.folder / found.program)
    return found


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


def _take_build(step: list[str], found: Invocation) -> None:
    if _named(step[0], _COMPILERS) or step[0] == "javac":
        found.sources += filter(_SOURCE.fullmatch, step)
    if language := _named(step[0], _COMPILERS):
        found.language = language
        found.flags += filter(_FLAG.fullmatch, step)
    elif step[0] == "cd" and len(step) == 2:
        found.folder /= step[1]
    elif step[0] not in _OTHER_BUILDS:
        found.passed_over.append(shlex.join(step))


def _less_input(words: list[str], found: Invocation) -> list[str]:
    match words:
        case ["echo", *_] if "|" in words and not words[1].startswith("-"):
            found.stdin = " ".join(words[1 : words.index("|")]) + "\n"
            words = words[words.index("|") + 1 :]
        case ["cat", file, "|", *words] | [*words, "<", file]:
            found.stdin_file = file
    if "\\" in (found.stdin or "") or any(re.fullmatch(r"[|&<>()]+", word) for word in words):
        raise NotUnderstood("its command needs a shell")
    return words


def _take_program(words: list[str], found: Invocation) -> None:
    match words:
        case [first, *_] if PurePosixPath(first).name in _TEST_TOOLS:
            pass
        case ["java", "-cp" | "-classpath", _, name, *args] | ["java", name, *args] if (
            name[:1] != "-"
        ):
            found.language, found.program, found.args = "java", name.removesuffix(".java"), args
        case ["go", "run", name, *args]:
            found.language, found.program, found.args = "go", name, args
        case ["make", "run"] | ["make", "-s", "run"]:
            found.program = "make run"
        case [name, *args] if "/" in name and not name.startswith("/"):
            found.program, found.args = name, args
        case [tool, "-u", name, *args] | [tool, name, *args] if _is_script(tool, name):
            found.language = _named(PurePosixPath(tool).name, _INTERPRETERS)
            found.tool, found.program, found.args = PurePosixPath(tool).name, name, args
    if not found.program:
        raise NotUnderstood(
            f"its command, {quote(shlex.join(words))}, starts no program of the student's"
        )


def _is_script(tool: str, name: str) -> bool:
    tool = PurePosixPath(tool).name
    is_known = _named(tool, _INTERPRETERS) or _OTHER_INTERPRETERS.fullmatch(tool)
    return bool(is_known and re.fullmatch(r"[^-].*\.[A-Za-z]\w*", name))


def _named(tool: str, patterns: dict[str, str]) -> str:
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, tool)), "")
