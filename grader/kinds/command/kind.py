"""This module runs a `command` on the student's source files, and judges its exit status."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.evidence import Text
from grader.core.findings import FOR_STAFF, Finding
from grader.core.languages.commands import expand
from grader.core.model import TOOL_LIMITS, Case, Limits, Needs, SuiteProgram
from grader.core.results import Verdict
from grader.core.text import clip
from grader.core.yaml_writer import Keys
from grader.judge.verdict import STOP_VERDICTS, not_run
from grader.kinds.base import (
    CaseKind,
    CaseOutcome,
    Code,
    CopyProgram,
    KindKeys,
    ParseContext,
    RunKey,
    Target,
)
from grader.kinds.code_check import failed_check, no_own_code, passed_check
from grader.kinds.command.words import SuiteFile, read_words
from grader.kinds.jobs import program_job
from grader.sandbox.protocol import Job, Run

_LABEL = "check failed"
_FOLDER = ".grader-files"
_CANNOT_START = (126, 127)  # exit statuses
_LAUNCH_FAILURE = re.compile(
    rb"\S*python[\d.]*(?:\.exe)?: No module named|Error: Unable to access jar"
)
_EXCEPTION = re.compile(rb"^(?:Traceback \(most recent call last\)|Exception in thread )", re.M)
# Such a file has a language's extension, but holds a tool's settings.
_SETTINGS = re.compile(r"^\.|\.config\.\w+$|^(?:conftest|sitecustomize|usercustomize)\.py$")
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


class _Keys(Struct):
    command: Annotated[
        str | list[str] | None, Meta(description="A tool to run on the code; status 0 passes")
    ] = None


class CommandFinding(StrEnum):
    """This is the kind of finding that only a `command` case gets."""

    COMMAND_FAILED = auto()


@dataclass(frozen=True)
class Command(CaseKind):
    """A tool reads the student's code, in a folder that has none of the student's other files."""

    tool: str | SuiteProgram
    args: tuple[str | SuiteFile, ...]

    keys = KindKeys(_Keys, program_text=("command",))
    finding_kinds = tuple(CommandFinding)

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the `command` key."""
        if (command := context.spec.command) is None:
            return None
        return cls(*read_words(command, context.node.at("command"), context.reference))

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Copy the files that the command names, and return the command with their new paths."""
        tool = self.tool if isinstance(self.tool, str) else copy_program(self.tool)
        args = (a if isinstance(a, str) else a.option + copy_program(a.file) for a in self.args)
        return {"command": [tool, *args]}

    @property
    def needs(self) -> Needs:
        """Ask for the suite's own program, if the command is one."""
        programs = () if isinstance(self.tool, str) else (self.tool,)
        paths = tuple(each.file.path for each in self.args if isinstance(each, SuiteFile))
        return Needs(programs=programs, paths=paths, entry_point=False)

    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Run the tool. This needs no build of the student's program."""
        code = target.code()
        own = {path: text for path, text in code.own.items() if not _SETTINGS.search(path.name)}
        if not own:
            return no_own_code(case, _LABEL)
        job, key = self._job(case, target, code._replace(own=own))
        with target.run(job, key, self._gave_verdict) as run:
            said = clip(_COLOUR.sub("", decode(run.stdout + run.stderr)).strip("\n"), 80, 8000)
            if not self._gave_verdict(run):
                result = not_run(case, Verdict.ERROR, self._fault(run), Finding(FOR_STAFF, said))
                outcome = CaseOutcome(case, result)
            elif run.status == 0:
                outcome = passed_check(case)
            else:
                outcome = self._failure(case, said, run.status)
        return outcome._replace(runs=run.attempts)

    @property
    def _name(self) -> str:
        return os.path.basename(self.tool) if isinstance(self.tool, str) else self.tool.path.name

    def _job(self, case: Case, target: Target, code: Code) -> tuple[Job, RunKey]:
        files, words = {}, []
        for number, word in enumerate(self.args):
            if isinstance(word, SuiteFile):
                files[path := f"{_FOLDER}/{number}/{word.file.path.name}"] = word.content
                word = word.option + path
            words.append(word)
        # With "./" in front, no file's name can be mistaken for an option.
        own = [f"./{path.as_posix()}" for path in code.own]
        sources = [path for path in own if not path.lower().endswith(code.language.headers)]
        args = expand(words, {"sources": sources or own, "files": own})
        given: Mapping[Path, bytes] = {**code.own, **code.given, **target.support_files()}
        files |= {path.as_posix(): content for path, content in given.items()}
        build = target.build_tool(self.tool, tuple(words))
        case = replace(case, args=args, files=tuple(files.items()), limits=_limits(case.limits))
        job = program_job(build, case)
        headers = {str(path.parent) for path in given if path.suffix in code.language.headers}
        env = {"NO_COLOR": "1", "CPATH": os.pathsep.join(sorted(headers))}
        if "-m" in words:  # Otherwise, a student's pylint.py would run in place of pylint.
            env["PYTHONSAFEPATH"] = "1"
        return replace(job, env=job.env | env), RunKey((build.identity,), case.repeat)

    def _failure(self, case: Case, said: str, status: int) -> CaseOutcome:
        message = f"The check with {self._name} found problems in your code."
        if not said:
            message += f" It gave no reason, only the exit status {status}."
        finding = Finding(CommandFinding.COMMAND_FAILED, message, f"{self._name} finds problems")
        shown = Text("command_output", f"What {self._name} says", said)
        return failed_check(case, _LABEL, [finding], (shown,) if said else ())

    def _fault(self, run: Run) -> str:
        command = shlex.quote(self._name)
        if run.stop:
            limit = STOP_VERDICTS.get(run.stop, Verdict.TIMEOUT).label
            return f"The check with {command} was stopped ({limit}). Raise this case's limits."
        if self._has_crashed(run):
            return f"The check with {command} crashed. The suite's author must look into it."
        return f"The check with {command} needs something that is not installed here."

    def _gave_verdict(self, run: Run) -> bool:
        fails_to_start = run.status in _CANNOT_START or _LAUNCH_FAILURE.match(run.stderr)
        return not (run.stop or self._has_crashed(run) or (run.status and fails_to_start))

    def _has_crashed(self, run: Run) -> bool:
        # Another tool may be showing an exception in the student's code.
        is_own = not isinstance(self.tool, str)
        return run.status < 0 or bool(is_own and run.status and _EXCEPTION.search(run.stderr))


def _limits(limits: Limits) -> Limits:
    """Return the tool's limits. Those that suit the student's program may be too tight for it."""
    return replace(
        TOOL_LIMITS,
        time=max(limits.time, limits.build),
        memory=max(limits.memory, 2 * TOOL_LIMITS.memory),
        wall=limits.wall and max(limits.wall, 2 * limits.build),
    )
