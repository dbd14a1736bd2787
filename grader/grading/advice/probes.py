"""This module has the probe of each language: Python, C and C++, and Java."""

import json
import re
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from msgspec.structs import asdict, replace

from grader.core.build import Build, Harness
from grader.core.encoding import decode, encode
from grader.core.errors import Unrunnable
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.core.text import common_prefix_length
from grader.grading.advice import switches
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.advice.edits import Edit
from grader.grading.advice.probe import FOLDER, OUT_OF_STEPS, Costs, Probe, before_script, driver
from grader.grading.advice.sites import Site
from grader.grading.case_runner import CaseRunner
from grader.judge.explain.locations import student_location
from grader.sandbox.protocol import Job, Run
from grader.submissions.notebooks.module import as_module, notebook_of
from grader.submissions.program import Program
from grader.submissions.staging import files_under, write_over

_MOST_SITES = 4096  # The drivers have room for so many.
_MOST_BUILDS = 4
_ERROR = re.compile(
    r"^([^:\n]+):(\d+):(?:\d+:)? "
    r"(?:error: |note: in (?:expansion|instantiation)| +required from here)",
    re.M,
)
_JAVAC_FLAGS = (
    "-nowarn",
    "-Xmaxerrs",
    "9999",
    "-XDstringConcat=inline",
    "-XDshould-stop.ifError=FLOW",
)
_QUICK_JVM = (
    *("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions"),
    *("-XX:TieredStopAtLevel=1", "-XX:-BytecodeVerificationRemote"),
)
_JAVA_EXIT = re.compile(rb"\bSystem\s*\.\s*exit\b|\bRuntime\.getRuntime\(\)\.halt\b")


def edited_file(context: AdviceContext, edit: Edit) -> bytes:
    """Return what an edit's file holds once the edit is made."""
    text = edit.applied_to(decode(context.runner.code().own[edit.path]))
    return encode(as_module(text) if notebook_of(text) else text)


class PythonProbe(Probe):
    """The driver makes each edit in the file itself, and counts steps by tracing."""

    costs = Costs(budget=1600, start=30, build=60, unit_test=50, steps=1500, batch=64, seconds=4)
    sees_values = True

    def can_try(self, edit: Edit) -> bool:
        """Return True, since no edit needs a build."""
        self.numbers.setdefault(edit, len(self.numbers) + 1)
        return True

    def prepared(self, job: Job, case: Case, edits: list[Edit], steps: int) -> Job:
        """Put the driver before the script, and give it the edits."""
        request = {
            "own": [path.as_posix() for path in self.context.files],
            "edits": {self.numbers[edit]: self._splice(edit) for edit in edits},
        }
        added = {
            f"{FOLDER}/edits": json.dumps(request).encode(),
            f"{FOLDER}/probe.py": driver("probe.py"),
        }
        # Each of these jobs has an environment of its own, so a fork would save nothing.
        job = replace(
            super().prepared(job, case, edits, steps), files=job.files | added, fresh=True
        )
        return before_script(job, case, f"./{FOLDER}/probe.py")

    def _splice(self, edit: Edit) -> tuple[str, int, int, str]:
        """Return the file, and the bytes that differ after an edit. JSON takes them as Latin-1."""
        path = self.runner.program.folder / edit.path
        old = self.runner.once(path, path.read_bytes).decode("latin-1")
        new = edited_file(self.context, edit).decode("latin-1")
        start = common_prefix_length(old, new)
        kept = common_prefix_length(old[start:][::-1], new[start:][::-1])
        return edit.path.as_posix(), start, len(old) - kept, new[start : len(new) - kept]

    def places_at(self, file: str, line: int) -> list[Place]:
        """Return the line of the file."""
        return list(filter(None, [self.context.place_named(file, str(line))]))


class _RecordingRunner(CaseRunner, frozen=True, kw_only=True):
    """This runner keeps the whole log of each failed build, and can change each harness."""

    refusals: list[str]
    rewrite: Callable[[Harness], Harness]

    def build(self, harness: Harness | None = None) -> Build:
        try:
            return super().build(harness and self.rewrite(harness))
        except Unrunnable as error:
            self.refusals.append(error.whole_log)
            raise

    def build_alone(self, harness: Harness, language: Language | None = None) -> Build:
        return super().build_alone(self.rewrite(harness), language)


class _SwitchedProbe(Probe):
    """The program is built once, with a switch for each edit that lies within the sites."""

    dialect: ClassVar[switches.Dialect]

    def __init__(self, context: AdviceContext, sites: list[Site], edits: list[Edit]) -> None:
        super().__init__(context, sites[:_MOST_SITES], edits[: self.costs.budget])
        self._numbered = dict(enumerate(self.sites))
        for _ in range(_MOST_BUILDS):
            program, owners = context.runner.program.copy(), {}
            for path, content in context.runner.code().own.items():
                own = {n: site for n, site in self._numbered.items() if site.path == path}
                text, owners[path.as_posix()] = switches.with_switches(
                    decode(content), own, self.numbers, self.dialect
                )
                write_over(program.folder, path, encode(text))
            plain, logs = context.runner.for_program(self.with_driver(program)), list[str]()
            self.runner = _RecordingRunner(**asdict(plain), refusals=logs, rewrite=self.rewrite)
            if self.job_of(context.failures[0].case):
                return
            self._leave_out(_blamed("\n".join(logs), owners))
        raise Unrunnable("The program does not build with its edits.")

    def _leave_out(self, blamed: set[switches.Owner]) -> None:
        if blamed <= {None}:
            # An edit of an assignment's target or of a jump can make another line wrong.
            blamed = {edit for edit in self.numbers if self._changes_flow(edit)}
        if not blamed:
            raise Unrunnable("The program does not build with its edits.")
        lost = [self._numbered.pop(each) for each in blamed if isinstance(each, int)]
        self.numbers = {
            edit: number
            for edit, number in self.numbers.items()
            if edit not in blamed and not any(switches.touches(edit, site) for site in lost)
        }

    def _changes_flow(self, edit: Edit) -> bool:
        return any(edit.changes[0].start == site.span.start for site in self.sites)

    @abstractmethod
    def with_driver(self, program: Program) -> Program:
        """Add the driver to a copy of the program, and return how to build the two."""

    def rewrite(self, harness: Harness) -> Harness:
        """Return a harness as it must be for the driver."""
        return harness

    def places_at(self, file: str, line: int) -> list[Place]:
        """Return the lines of the site that has this number."""
        return sorted(self.sites[line].places) if line < len(self.sites) else []


def _blamed(log: str, owners: dict[str, list[switches.Owner]]) -> set[switches.Owner]:
    """Return the owners of the lines that the compiler has refused."""
    blamed = set()
    for named, line in _ERROR.findall(log):
        path = student_location(named, line, list(map(Path, owners))).rpartition(", line ")[0]
        blamed |= set(owners.get(path, [])[int(line) - 1 :][:1])
    return blamed


class CProbe(_SwitchedProbe):
    """A C program starts quickly, so each edit gets a process of its own."""

    costs = Costs(budget=500, start=0, build=25, unit_test=1, steps=20_000, batch=32, seconds=0.5)
    dialect = switches.C

    def with_driver(self, program: Program) -> Program:
        """Have the compiler read the driver before each source."""
        write_over(program.folder, Path(FOLDER, "probe.h"), driver("probe.h"))
        flags = *program.language.last_flags, "-O0", "-w", "-include", f"{FOLDER}/probe.h"
        return replace(program, language=replace(program.language, last_flags=flags))

    def run_all(self, job: Job, case: Case, edits: list[Edit], steps: int) -> list[Run]:
        """Run the job with the first edit, and with the next ones while they end quickly."""
        jobs = [self.bounded(self.prepared(job, case, [edit], steps)) for edit in edits]
        with self.sandbox.run_batch(jobs) as runs:
            return [replace(run, stdout=b"") if run.status == OUT_OF_STEPS else run for run in runs]


class CppProbe(CProbe):
    """A build of C++ takes far longer than one of C."""

    costs = CProbe.costs._replace(budget=700, build=150)


class JavaProbe(_SwitchedProbe):
    """The driver loads the program's classes anew for each edit, in one JVM."""

    costs = Costs(budget=600, start=40, build=250, unit_test=5, steps=2000, batch=300, seconds=8)
    dialect = switches.JAVA

    @cached_property
    def _classes(self) -> dict[str, bytes]:
        """Return the driver's class files. All the submissions share one build of them."""
        harness = Harness(
            (("Probe.java", driver("Probe.java")),), ("Probe.java",), flags=_JAVAC_FLAGS
        )
        built = self.context.runner.build_alone(harness).folder
        paths = sorted(built.glob("grader_probe/*.class"))
        return {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}

    def with_driver(self, program: Program) -> Program:
        """Add the driver's classes, and keep the program from exiting."""
        for name, content in self._classes.items():
            write_over(program.folder, Path(name), content)
        for path in (at for at in files_under(program.folder) if at.suffix == ".java"):
            write_over(program.folder, path, _without_exit((program.folder / path).read_bytes()))
        flags = (*(flag for flag in program.language.flags if flag != "-Werror"), *_JAVAC_FLAGS)
        return replace(program, language=replace(program.language, flags=flags))

    def rewrite(self, harness: Harness) -> Harness:
        """Keep a harness from exiting too."""
        files = {
            n: _without_exit(text) if n.endswith(".java") else text for n, text in harness.files
        }
        return replace(harness, files=tuple((files | self._classes).items()))

    def repeating(self, job: Job, case: Case) -> Job:
        """Start the driver in place of the main class. Most of each run is loading its classes."""
        return before_script(job, case, *_QUICK_JVM, "grader_probe.Probe")


def _without_exit(code: bytes) -> bytes:
    return _JAVA_EXIT.sub(b"grader_probe.Probe.exit", code)


PROBES: dict[str, type[Probe]] = {
    "python": PythonProbe,
    "c": CProbe,
    "cpp": CppProbe,
    "java": JavaProbe,
}
