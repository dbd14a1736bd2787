"""This module runs a language's build command, and decides whose fault a failure is."""

import os
import re
import threading
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.core.build import Access
from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault, Unrunnable, disk_full
from grader.core.languages import built_in
from grader.core.languages.commands import expand
from grader.core.languages.model import Language
from grader.core.model import MEGABYTE, Limits, Suite
from grader.core.submission import Submission
from grader.grading.build.headers import HEADER, SharedHeaders
from grader.grading.build.products import executables, find_built_program
from grader.grading.build.refusals import log_of, refusal_for
from grader.grading.build.toolchains import Toolchains
from grader.grading.build.warm_javac import WarmJavac
from grader.grading.cache.runs import is_cacheable
from grader.grading.cache.trees import Delta
from grader.judge.explain.builds import toolchain_advice
from grader.sandbox.bounds import bounds_for
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job, Run
from grader.sandbox.scratch import disk_was_full, scratch_folder
from grader.submissions.program import Program, prepare_program

_MEMORY = 4096 * MEGABYTE
_PROGRAM = "./a.out"
_COMMAND_NOT_FOUND = 127
_LONGEST_LOG = 100_000  # characters
_NOTHING_TO_BUILD = Run(b"", b"", status=0, cpu=0)
_MISSING_FILE = re.compile(r"No such file|file not found|No rule to make")


class BuildOutcome(Struct, frozen=True):
    """A `BuildOutcome` is the result of a build, in the form that the cache stores."""

    program: bytes = b""  # what {program} stands for
    log: bytes = b""
    delta: Delta = Delta()
    refusal: tuple[bytes, ...] = ()  # the arguments of `Unrunnable`


class Compiler:
    """A `Compiler` runs build commands in the sandbox."""

    def __init__(
        self,
        sandbox: Sandbox,
        toolchains: Toolchains,
        headers: SharedHeaders,
        javac: WarmJavac,
        scratch: Path,
    ) -> None:
        self._sandbox, self._toolchains, self._headers = sandbox, toolchains, headers
        self._javac, self._scratch = javac, scratch
        self._echo_errors: dict[tuple[str, tuple[str, ...], Access], str] = {}
        self._lock = threading.Lock()

    def compile(self, program: Program, suite: Suite, access: Access) -> tuple[BuildOutcome, bool]:
        """Build a program in its folder. Return the outcome, and whether it may be cached.

        Raise `GraderFault` if a failure is the fault of the machine or the suite's flags.
        """
        language, executable = program.language, _PROGRAM
        limits = build_limits(suite.limits)
        if self._compile_with_headers(program, suite, access, limits):
            return BuildOutcome(encode(executable)), True
        if self._compile_warm(program, access, limits):
            return BuildOutcome(encode(executable)), True
        if wrappers := self._toolchains.wrappers(language, self._scratch):
            path = os.pathsep.join((str(wrappers), access.search_path or os.environ["PATH"]))
            program = replace(
                program, language=replace(language, env=language.env | {"PATH": path})
            )
            access = self._sandbox.access(
                self._toolchains.needs(language) | {wrappers}, suite.private
            )
        before = executables(program.folder) if language.project_files else {}
        run = self._compile(program, access, limits)
        try:
            if not run.succeeded:
                if not program.has_built:
                    self._check_toolchain(language, run, access)
                raise refusal_for(run, program, limits)
            if language.project_files and "{program}" in language.run:
                executable = find_built_program(program.folder, before, program.executable)
        except Unrunnable as error:
            is_repeatable = run.succeeded or is_cacheable(run)
            return BuildOutcome(refusal=tuple(map(encode, error.args))), is_repeatable
        log = log_of(run)[:_LONGEST_LOG] if language.last_flags else ""
        return BuildOutcome(encode(executable), encode(log)), True

    def _compile(self, program: Program, access: Access, limits: Limits) -> Run:
        """Build the program, and return the run that worked, or else the failure to report.

        The links come in only after a failure, because one could hide a standard header.
        """
        run = self._try_sources(replace(program, links={}), access, limits)
        if not (run.succeeded or run.stop) and program.links:
            linked = self._try_sources(program, access, limits)
            run = linked if linked.succeeded or _MISSING_FILE.search(log_of(run)) else run
        language = program.language
        for pattern, flags in language.retry_flags.items():
            if not run.succeeded and re.search(pattern, log_of(run)):
                language = replace(language, flags=language.flags + flags, retry_flags={})
                return self._compile(replace(program, language=language), access, limits)
        return run

    def _try_sources(self, program: Program, access: Access, limits: Limits) -> Run:
        language = program.language
        commands = [expand(language.build, placeholders(program, s)) for s in program.source_sets]
        failures = []
        for command in filter(None, dict.fromkeys(commands)):
            run = self._run(language, command, program.folder, access, limits, program.links)
            if run.succeeded:
                return run
            failures.append(run)
            if run.stop:
                break
        # With many entries, the last set has only the files that the program really needs.
        return failures[-1 if language.many_entries else 0] if failures else _NOTHING_TO_BUILD

    def _compile_with_headers(
        self, program: Program, suite: Suite, access: Access, limits: Limits
    ) -> bool:
        """Try to build with precompiled headers, and return True if that worked.

        A failure is not reported. The plain build repeats it, so its log does not mention them.
        """
        language, sources = program.language, program.source_sets[0]

        def precompile(folder: Path) -> bool:
            values = {"flags": language.flags, "main": (HEADER,)}
            command = expand(language.build_header, values)
            return self._run(language, command, folder, access, limits).succeeded

        if not (header := self._headers.header_for(program, sources, precompile)):
            return False
        values = placeholders(program, sources)
        values["flags"] += "-include", str(header)
        access_with_header = self._sandbox.access(
            self._toolchains.needs(language) | {header.parent}, suite.private
        )
        command = expand(language.build, values)
        return self._run(language, command, program.folder, access_with_header, limits).succeeded

    def _compile_warm(self, program: Program, access: Access, limits: Limits) -> bool:
        """Try to build with a Java compiler that is already running. Return True if that worked."""
        language = program.language
        command = expand(language.build, placeholders(program, program.source_sets[0]))
        job = self._job(language, command, program.folder, access, limits)
        return self._javac.compile(language, job)

    def _run(
        self,
        language: Language,
        command: tuple[str, ...],
        folder: Path,
        access: Access,
        limits: Limits,
        links: Mapping[str, str] = {},
    ) -> Run:
        job = self._job(language, command, folder, access, limits)
        return self._sandbox.run(replace(job, links=dict(links)))

    def _job(
        self,
        language: Language,
        command: tuple[str, ...],
        folder: Path,
        access: Access,
        limits: Limits,
    ) -> Job:
        resolved = self._toolchains.resolve(language, command)
        return Job(resolved, folder, language.env, access, bounds_for(limits), keep=True)

    def _check_toolchain(self, language: Language, failure: Run, access: Access) -> None:
        """Raise `GraderFault` if the build failed for a reason that is not the student's fault."""
        log = decode(failure.stdout + failure.stderr)
        pattern = language.symptoms.missing_tool
        if failure.status == _COMMAND_NOT_FOUND or (pattern and re.search(pattern, log, re.M)):
            last_lines = " ".join(log.strip().split("\n")[-2:])[:300]
            or_hidden = ', or that the suite must list under "reads"' if failure.confined else ""
            raise GraderFault(
                f"The build needs something that is not installed here{or_hidden}: {last_lines}"
            )
        if disk_was_full(failure.stdout + failure.stderr, Limits().disk):
            raise disk_full()
        standard = built_in().get(language.name)
        if standard is None or standard.build[:1] != language.build[:1]:
            return
        if error := self._echo_error(standard, access):
            raise GraderFault(
                toolchain_advice(error)
                or f"The {language.title} toolchain here cannot build even a correct program. "
                f"Repair it, confirm with `grader doctor`, and run this again. It says: {error}"
            )
        # Strict flags may rightly reject the echo program. An error about a misspelt flag names the
        # flag, and not the program's file.
        error = self._echo_error(replace(standard, flags=language.flags), access)
        about_source = any(name in error for name in standard.echo)
        if not about_source and any(flag in error for flag in language.flags):
            raise GraderFault(f"The suite's flags for {language.title} are refused: {error}")

    def _echo_error(self, language: Language, access: Access) -> str:
        """Build the echo program once, and return the first line of its error, if any."""
        key = (language.name, language.flags, access)
        with self._lock:
            if key not in self._echo_errors:
                self._echo_errors[key] = self._build_echo(language, access)
            return self._echo_errors[key]

    def _build_echo(self, language: Language, access: Access) -> str:
        with scratch_folder() as home:
            sample = write_echo(language, home / "echo")
            program = prepare_program(sample, (language,), (), home / "copy", [])
            run = self._compile(program, access, build_limits(Limits()))
        return "" if run.succeeded else log_of(run).strip().split("\n")[0][:1000] or "nothing"


def write_echo(language: Language, folder: Path) -> Submission:
    """Write a correct program that copies a line of input to its output, as a submission."""
    folder.mkdir()
    for name, text in language.echo.items():
        (folder / name).write_bytes(encode(text))
    return Submission(language.name, language.title, folder, str(folder))


def build_limits(limits: Limits) -> Limits:
    """Return the limits for a build.

    A suite can raise the memory, disk and process limits of a build but not lower them, because
    limits that suit a run are too tight for a compiler.
    """
    usual = Limits()
    return Limits(
        time=limits.build,
        wall=limits.build,
        memory=max(limits.memory, _MEMORY),
        disk=max(limits.disk, usual.disk),
        processes=max(limits.processes, usual.processes),
    )


def placeholders(program: Program, sources: tuple[Path, ...]) -> dict[str, list[str]]:
    """Return the values of the placeholders in a command, for this set of sources."""
    class_path = (*map(str, program.language.classpath), *(f"./{at}" for at in program.class_path))
    # With "./" in front, no file's name can be mistaken for an option.
    return {
        "main": [f"./{program.main}"],
        "sources": [f"./{path}" for path in sources],
        "headers": [f"./{path}" for path in program.header_folders],
        "program": [_PROGRAM],
        "class": [program.class_name],
        "classpath": [os.pathsep.join(class_path)],
        "flags": list(program.language.flags),
    }
