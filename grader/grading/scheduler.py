"""This module decides when each of a submission's cases is run, and on which thread.

Two shortcuts live here, and neither changes a result. While every thread is busy, quick cases go
to the sandbox in batches. Once a program has sat idle through one case, the rest wait side by side.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from functools import partial

from msgspec.structs import replace

from grader.core.errors import GraderFault, Unrunnable
from grader.core.model import MEGABYTE, Case, Suite
from grader.core.results import CaseResult, Verdict
from grader.grading.cache.runs import is_cached
from grader.grading.case_runner import CaseRunner
from grader.judge.score import blocked_groups, cases_by_dependency
from grader.judge.verdict import not_run
from grader.kinds.base import CaseOutcome
from grader.kinds.run_kind import run_kind_of
from grader.sandbox.protocol import Job, Run, Stop

_LARGEST_BATCH = 64  # cases
_LARGE_CASE = 1 << 16  # bytes of input and expected output
_IDLE_CPU, _IDLE_MEMORY = 0.5, 64 * MEGABYTE


def run_cases(
    runners: Mapping[str, CaseRunner],
    suite: Suite,
    results: dict[str, CaseResult],
    is_due: Callable[[Case], bool],
    on_judged: Callable[[CaseResult], None],
) -> list[CaseOutcome]:
    """Grade the cases that are due, each group after those it needs, and add them to `results`.

    `runners` has the runner of each program, by its name.
    """
    outcomes = []
    for cases in cases_by_dependency(suite):
        blocked = blocked_groups(suite, results.values())
        for case in cases:
            if case.group in blocked:
                results[case.name] = not_run(case, Verdict.SKIPPED, blocked[case.group])
        due = [case for case in cases if case.group not in blocked and is_due(case)]
        for name, runner in runners.items():
            for outcome in _evaluate_all(runner, [case for case in due if case.program == name]):
                results[outcome.result.name] = outcome.result
                outcomes.append(outcome)
                on_judged(outcome.result)
    return outcomes


def _evaluate_all(runner: CaseRunner, cases: list[Case]) -> Iterator[CaseOutcome]:
    pool, idle_pool = runner.session.pool, runner.session.idle_pool
    idle_runner = replace(runner, execute=partial(runner.session.sandbox.running, mostly_idle=True))
    while pool.is_busy and (batch := _evaluate_batch(runner, cases)):
        yield from batch
        cases = cases[len(batch) :]
        if idle_pool and _timed_out_idle(batch[-1]):
            yield from idle_pool.map(idle_runner.evaluate, cases)
            return
    shared = pool.map(runner.evaluate, cases)
    waiting: Iterable[CaseOutcome] = ()
    for outcome in shared:
        if idle_pool and _timed_out_idle(outcome) and (rest := shared.cancel_pending()):
            waiting = idle_pool.map(idle_runner.evaluate, rest)
        yield outcome
    yield from waiting


def _timed_out_idle(outcome: CaseOutcome) -> bool:
    """Return True if the program only waited, so that many such runs fit side by side."""
    run = outcome.run
    if run is None or run.stop is not Stop.WAITING:
        return False
    return run.cpu < _IDLE_CPU and (run.memory or 0) < _IDLE_MEMORY


def _evaluate_batch(runner: CaseRunner, cases: list[Case]) -> list[CaseOutcome]:
    """Run the leading uncached cases as one batch, which ends at a slow one. It may be empty."""
    sandbox = runner.session.sandbox
    finished: list[AbstractContextManager[Run]] = []
    # After an error, each case is run alone and gets its own verdict.
    with suppress(Unrunnable, GraderFault, OSError):
        if len(jobs := list(_batchable_jobs(runner, cases))) > 1:
            with sandbox.run_batch(jobs) as runs:
                finished = [sandbox.spill_to_disk(run) for run in runs]

    def evaluate(case: Case, run: AbstractContextManager[Run]) -> CaseOutcome:
        return replace(runner, execute=lambda _job: run).evaluate(case)

    return list(map(evaluate, cases, finished))


def _batchable_jobs(runner: CaseRunner, cases: list[Case]) -> Iterator[Job]:
    for case in cases[:_LARGEST_BATCH]:
        kind, size = run_kind_of(case), len(case.stdin) + len(case.stdout or b"")
        if not kind or kind.is_interactive or case.generated or size > _LARGE_CASE:
            return
        job, key = kind.job(case, runner)
        if is_cached(runner.session.cache, job, key):
            return
        yield job
