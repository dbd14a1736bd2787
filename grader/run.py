"""Running a built program on one case, in a working folder of its own."""

import os
import shutil

from msgspec.structs import replace

from grader.languages.commands import expand
from grader.model import MEGABYTE, Build, Case
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job, Run, Stop
from grader.sandbox.scratch import environment, scratch_folder, without_folder
from grader.text import encode

_EXTRA_WAIT = 1.0
_PROBE_CPU, _PROBE_WAIT, _PROBE_INPUT = 0.5, 0.15, 16_384


def run_case(build: Build, case: Case, sandbox: Sandbox) -> Run:
    return _run(build, case, sandbox, case.limits.time, case.limits.time + _EXTRA_WAIT, False)


def may_have_outrun_input(case: Case, run: Run) -> bool:
    return run.stop in (Stop.CPU, Stop.OUTPUT, Stop.MEMORY) and len(case.stdin) <= _PROBE_INPUT


def waits_for_more_input(build: Build, case: Case, sandbox: Sandbox) -> bool:
    """Run a runaway again on input that never ends. If it now waits, the end set it off.

    Watching its reads would not tell: after the first end of file, C and C++ ask no more.
    """
    cpu = min(case.limits.time, _PROBE_CPU)
    return _run(build, case, sandbox, cpu, _PROBE_WAIT, True).stop is Stop.WAITING


def _run(
    build: Build, case: Case, sandbox: Sandbox, cpu: float, waiting: float, endless_input: bool
) -> Run:
    language, limits = build.language, case.limits
    command = expand(build.command, {"memory_mb": [str(max(limits.memory // MEGABYTE, 8))]})
    with scratch_folder() as home:
        folder = home / "work"
        shutil.copytree(build.folder, folder, symlinks=True, copy_function=shutil.copy)
        run = sandbox.run(
            Job(
                tuple(map(encode, command + case.args)),
                os.fsencode(folder),
                environment(home, language.env),
                case.stdin,
                cpu,
                waiting,
                limits.memory + language.runtime_memory_mb * MEGABYTE,
                limits.output,
                endless_input,
            )
        )
    return replace(run, stderr=without_folder(run.stderr, folder))
