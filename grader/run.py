"""Running a built program on one case, in a working folder of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from grader.languages.commands import expand
from grader.model import MEGABYTE, Build, Case
from grader.sandbox.bounds import bounds_for
from grader.sandbox.environment import without_folder
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job, Run, Stop

_PROBE_CPU, _PROBE_WAIT, _PROBE_INPUT = 0.5, 0.15, 16_384
_LITTLE_MEMORY = 64 * MEGABYTE


@contextmanager
def running_case(
    build: Build, case: Case, sandbox: Sandbox, mostly_idle: bool = False
) -> Iterator[Run]:
    with sandbox.running(_job(build, case), mostly_idle) as run:
        yield replace(run, stderr=without_folder(run.stderr, run.folder))


def only_waited(run: Run) -> bool:
    """Whether many more runs like this one would be no burden side by side."""
    return run.stop is Stop.WAITING and run.cpu < 0.5 and (run.memory or 0) < _LITTLE_MEMORY


def may_have_outrun_input(case: Case, run: Run) -> bool:
    runaway = run.stop in (Stop.CPU, Stop.OUTPUT, Stop.MEMORY, Stop.DISK)
    # One that waits anyway would seem to be waiting for input.
    return runaway and run.waited < _PROBE_WAIT / 2 and len(case.stdin) <= _PROBE_INPUT


def waits_for_more_input(build: Build, case: Case, sandbox: Sandbox) -> bool:
    """Run a runaway again on input that never ends. If it now waits, the end set it off.

    Watching its reads would not tell: after the first end of file, C and C++ ask no more.
    """
    job = _job(build, case)
    bounds = replace(job.bounds, cpu=min(case.limits.time, _PROBE_CPU), waiting=_PROBE_WAIT)
    return sandbox.run(replace(job, bounds=bounds, endless_input=True)).stop is Stop.WAITING


def _job(build: Build, case: Case) -> Job:
    language, limits = build.language, case.limits
    command = expand(build.command, {"memory_mb": [str(max(limits.memory // MEGABYTE, 8))]})
    limits = replace(limits, memory=limits.memory + language.runtime_memory_mb * MEGABYTE)
    return Job(
        command + case.args,
        build.folder,
        language.env,
        build.access,
        bounds_for(limits),
        case.stdin,
    )
