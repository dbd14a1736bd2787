"""A submission's cases, group after group, shared out among the threads."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from grader.core.model import Build, Case
from grader.core.results import CaseResult, Verdict
from grader.grading.case_runner import Attempt, attempt, attempt_in_a_row
from grader.grading.prepare import Assignment
from grader.grading.run import Bench
from grader.grading.session import Machine
from grader.judge.score import blocked_groups, stages
from grader.judge.verdict import not_run


def run_cases(
    assignment: Assignment,
    build: Build,
    machine: Machine,
    on_judged: Callable[[], None],
    results: dict[str, CaseResult],
    is_due: Callable[[Case], bool],
) -> list[Attempt]:
    suite, bench = assignment.suite, assignment.programs.bench
    attempts = []
    for stage in stages(suite):
        blocked = blocked_groups(suite, results.values())
        for case in stage:
            if case.group in blocked:
                results[case.name] = not_run(case, Verdict.SKIPPED, blocked[case.group])
        due = [case for case in stage if case.group not in blocked and is_due(case)]
        for tried in _try_cases(build, bench, machine, due):
            results[tried.result.name] = tried.result
            attempts.append(tried)
            on_judged()
    return attempts


def _try_cases(
    build: Build, bench: Bench, machine: Machine, cases: list[Case]
) -> Iterator[Attempt]:
    """In a row while all threads have work, and then shared out.

    Once a program has waited out one case, the rest wait side by side.
    """
    waiting_crew, is_idle = machine.waiting_crew, False
    while machine.crew.is_busy and not is_idle:
        if not (row := attempt_in_a_row(build, bench, cases)):
            break
        yield from row
        cases, is_idle = cases[len(row) :], bool(waiting_crew and row[-1].only_waited)
    wait_out = partial(attempt, build, bench, mostly_idle=True)
    if waiting_crew and is_idle:
        yield from waiting_crew.map(wait_out, cases)
        return
    busy = machine.crew.map(partial(attempt, build, bench), cases)
    idle: Iterable[Attempt] = ()
    for tried in busy:
        if waiting_crew and tried.only_waited and (rest := busy.withdraw()):
            idle = waiting_crew.map(wait_out, rest)
        yield tried
    yield from idle
