"""A submission's cases, group after group, shared out among the threads."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from grader.core.model import Build, Case
from grader.core.results import CaseResult, Verdict
from grader.grading.case_runner import CaseOutcome, attempt, attempt_in_a_row
from grader.grading.prepare import PreparedSuite
from grader.grading.run import Bench
from grader.grading.session import Session
from grader.judge.score import blocked_groups, cases_by_dependency
from grader.judge.verdict import not_run


def run_cases(
    prepared: PreparedSuite,
    build: Build,
    session: Session,
    on_judged: Callable[[], None],
    results: dict[str, CaseResult],
    is_due: Callable[[Case], bool],
) -> list[CaseOutcome]:
    suite, bench = prepared.suite, prepared.programs.bench
    attempts = []
    for stage in cases_by_dependency(suite):
        blocked = blocked_groups(suite, results.values())
        for case in stage:
            if case.group in blocked:
                results[case.name] = not_run(case, Verdict.SKIPPED, blocked[case.group])
        due = [case for case in stage if case.group not in blocked and is_due(case)]
        for tried in _try_cases(build, bench, session, due):
            results[tried.result.name] = tried.result
            attempts.append(tried)
            on_judged()
    return attempts


def _try_cases(
    build: Build, bench: Bench, session: Session, cases: list[Case]
) -> Iterator[CaseOutcome]:
    """In a row while all threads have work, and then shared out.

    Once a program has waited out one case, the rest wait side by side.
    """
    idle_pool, is_idle = session.idle_pool, False
    while session.pool.is_busy and not is_idle:
        if not (row := attempt_in_a_row(build, bench, cases)):
            break
        yield from row
        cases, is_idle = cases[len(row) :], bool(idle_pool and row[-1].timed_out_idle)
    wait_out = partial(attempt, build, bench, mostly_idle=True)
    if idle_pool and is_idle:
        yield from idle_pool.map(wait_out, cases)
        return
    busy = session.pool.map(partial(attempt, build, bench), cases)
    idle: Iterable[CaseOutcome] = ()
    for tried in busy:
        if idle_pool and tried.timed_out_idle and (rest := busy.withdraw()):
            idle = idle_pool.map(wait_out, rest)
        yield tried
    yield from idle
