"""Running a built program on one case, in a working folder of its own."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import DISK_IS_FULL, GraderFault, Unrunnable
from grader.core.model import MEGABYTE, Build, Case, SuiteProgram
from grader.core.results import OUTPUT, file_stream
from grader.grading.cache.entries import Cache
from grader.grading.cache.runs import CacheMiss, RunKey, cached_run, is_cached
from grader.judge import validators
from grader.kinds.jobs import job_for, referee_job, with_peer
from grader.sandbox.environment import without_folder
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job, Run, Stop
from grader.sandbox.scratch import ran_out_of_room

_PROBE_CPU, _PROBE_WAIT, _PROBE_INPUT = 0.5, 0.15, 16_384
_MOST_IN_A_ROW, _LARGE_CASE = 64, 1 << 16
_LITTLE_MEMORY = 64 * MEGABYTE

Done = AbstractContextManager[Run]  # a run that was made ahead


class Bench(NamedTuple):
    """All that a case needs beside the program."""

    sandbox: Sandbox
    cache: Cache
    build_of: Callable[[SuiteProgram], Build]


@contextmanager
def running_case(
    build: Build,
    case: Case,
    bench: Bench,
    mostly_idle: bool = False,
    if_free: bool = False,
    done: Done | None = None,
) -> Iterator[Run]:
    """With `if_free`, it raises NotKept sooner than execute the program. It may be `done`."""
    job, builds = job_for(build, case), [build.identity]
    judging = bench.build_of(case.referee) if case.referee else None
    if judging and case.interactor:
        job = with_peer(job, referee_job(judging, case, case.stdout))
        builds.append(judging.identity)
    script = (case.dialogue, case.compare) if case.dialogue else None
    recipe = RunKey(tuple(builds), case.repeat, script, case.typing)

    def execute() -> AbstractContextManager[Run]:
        if if_free:
            raise CacheMiss
        if done:
            return done
        return _executing(job, bench.sandbox, mostly_idle)

    with cached_run(bench.cache, job, recipe, execute, _has_sound_peer) as run:
        checks = {}
        if judging and case.checker and not run.stop and run.status >= 0:
            for stream, answer, output in _to_check(case, run):
                checks[stream] = ask_referee(case, answer, output, bench)
        yield replace(_tidied(run), peer=run.peer and _tidied(run.peer), checks=checks)


def run_in_a_row(build: Build, cases: list[Case], bench: Bench) -> list[Done]:
    """The runs of the first few, if any, which are yet to go through `running_case`."""
    with suppress(Unrunnable, GraderFault, OSError):  # Alone, each case gets its own verdict.
        if (jobs := list(_plain_new_jobs(build, cases, bench.cache)))[1:]:
            with bench.sandbox.run_batch(jobs) as runs:
                pairs = zip(runs, jobs, strict=False)
                if not any(ran_out_of_room(run.stderr, job.bounds.disk) for run, job in pairs):
                    return list(map(bench.sandbox.spill_to_disk, runs))
    return []


def _plain_new_jobs(build: Build, cases: list[Case], cache: Cache) -> Iterator[Job]:
    for case in cases[:_MOST_IN_A_ROW]:
        is_large = len(case.stdin) + len(case.stdout or b"") > _LARGE_CASE
        if case.generated or case.is_conversation or is_large:
            return
        job = job_for(build, case)
        if is_cached(cache, job, RunKey((build.identity,), case.repeat, None, case.typing)):
            return
        yield job


def ask_referee(case: Case, answer: bytes | None, output: bytes, bench: Bench) -> Run:
    assert case.referee
    build = bench.build_of(case.referee)
    job = replace(referee_job(build, case, answer), stdin=output)

    def execute() -> AbstractContextManager[Run]:
        return nullcontext(bench.sandbox.run_validator(job))

    with cached_run(bench.cache, job, RunKey((build.identity,)), execute, _rules) as run:
        return _tidied(run)


@contextmanager
def _executing(job: Job, sandbox: Sandbox, mostly_idle: bool) -> Iterator[Run]:
    with sandbox.running(job, mostly_idle) as run:
        if ran_out_of_room(run.stderr, job.bounds.disk):
            raise GraderFault(DISK_IS_FULL)
        yield run


def _rules(run: Run) -> bool:
    return not validators.read_validator_result(run).breakdown


def _has_sound_peer(run: Run) -> bool:
    """An interactor may well break down once the program has failed."""
    if not run.peer or _rules(run.peer):
        return True
    has_failed = run.stop is not Stop.PEER and not run.succeeded
    return has_failed and run.peer.saw_end and not run.peer.stop


def _tidied(run: Run) -> Run:
    return replace(run, stderr=without_folder(run.stderr, run.folder)) if run.stderr else run


def _to_check(case: Case, run: Run) -> Iterator[tuple[str, bytes | None, bytes]]:
    """Where the answer lies elsewhere, a checker would not know what to make of no output."""
    if case.exit not in (None, run.status):
        return
    for name, answer in case.output_files:
        if name in run.files:
            yield file_stream(name), answer, run.files[name]
    if case.stdout or not (case.output_files or case.returns or case.dialogue):
        yield OUTPUT, case.stdout, run.stdout


def timed_out_idle(run: Run) -> bool:
    """Whether many more runs like this one would be no burden side by side."""
    return run.stop is Stop.WAITING and run.cpu < 0.5 and (run.memory or 0) < _LITTLE_MEMORY


def may_loop_at_eof(case: Case, run: Run) -> bool:
    runaway = run.stop in (Stop.CPU, Stop.OUTPUT, Stop.MEMORY, Stop.DISK)
    # One that waits anyway would seem to be waiting for input.
    is_testable = run.waited < _PROBE_WAIT / 2 and len(case.stdin) <= _PROBE_INPUT
    return runaway and is_testable and not case.is_conversation


def run_on_endless_input(build: Build, case: Case, bench: Bench) -> Run:
    """Run a runaway again on input that never ends. If it now waits, the end set it off.

    Watching its reads would not tell: after the first end of file, C and C++ ask no more.
    """
    job = job_for(build, case)
    bounds = replace(job.bounds, cpu=min(case.limits.time, _PROBE_CPU), waiting=_PROBE_WAIT)
    job = replace(job, bounds=bounds, endless_input=True)
    execute = partial(_executing, job, bench.sandbox, False)
    with cached_run(bench.cache, job, RunKey((build.identity,)), execute, bool) as run:
        return replace(run, stdout=b"", stderr=b"")
