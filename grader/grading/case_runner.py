"""One built program on one case: run and judged."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import Unrunnable, ValidatorBuildError, describe_fault
from grader.core.model import Build, Case
from grader.core.results import FOR_STAFF, CaseResult, Finding, Verdict
from grader.grading.run import (
    Bench,
    Done,
    may_loop_at_eof,
    run_in_a_row,
    run_on_endless_input,
    running_case,
    timed_out_idle,
)
from grader.judge.verdict import judge, not_run
from grader.sandbox.protocol import Run, Stop


class CaseOutcome(NamedTuple):
    case: Case  # of a generated case, the plain one that decided it
    result: CaseResult
    runs: int = 1
    status: int = 0
    timed_out_idle: bool = False
    fingerprint: int = 0  # of all that the run gave
    is_earlier: bool = False


def attempt(
    build: Build, bench: Bench, case: Case, mostly_idle: bool = False, probe: bool = True
) -> CaseOutcome:
    """A generated case ends at its first failure, which is its smallest, or has its least score."""
    runs, time, memory, last = 0, 0.0, 0, None
    for plain in case.instances:
        tried = _attempt_plain(build, bench, plain, mostly_idle, probe)
        result, runs = tried.result, runs + tried.runs
        time, memory = max(time, result.time or 0), max(memory, result.memory or 0)
        if result.verdict is not Verdict.PASSED:
            last = tried
            break
        last = tried if last is None or result.score < last.result.score else last
    assert last
    if not case.generated:
        return last
    result = last.result
    found = result.as_counterexample()
    result = replace(result, time=time, memory=memory or None, counterexample=found, generated=True)
    return last._replace(result=result, runs=runs)


def attempt_in_a_row(build: Build, bench: Bench, cases: list[Case]) -> list[CaseOutcome]:
    """As many of the first as are quick, and not in the cache."""
    row = zip(cases, run_in_a_row(build, cases, bench), strict=False)
    return [_attempt_plain(build, bench, case, False, True, done) for case, done in row]


def attempt_again(build: Build, bench: Bench, earlier: CaseOutcome, times: int) -> CaseOutcome:
    """A long output is slow to judge, so the very same one is not judged twice.

    A regrade is to cost nothing: for a run from an earlier one, this may raise NotKept.
    """
    case = replace(earlier.case, repeat=-times)
    with running_case(build, case, bench, if_free=earlier.is_earlier) as run:
        if fingerprint_of(run) != earlier.fingerprint:
            result = judge(earlier.case, run, build.language, build.sources)
            return CaseOutcome(earlier.case, result, run.attempts)
    return earlier._replace(runs=run.attempts)


def fingerprint_of(run: Run) -> int:
    return hash((run.stdout, run.stderr, run.status, run.stop, *run.files.items()))


def _attempt_plain(
    build: Build, bench: Bench, case: Case, mostly_idle: bool, probe: bool, done: Done | None = None
) -> CaseOutcome:
    try:
        with running_case(build, case, bench, mostly_idle, done=done) as run:
            runs, outran_input = run.attempts, False
            if probe and may_loop_at_eof(case, run):
                again = run_on_endless_input(build, case, bench)
                runs, outran_input = runs + again.attempts, again.stop is Stop.WAITING
            result = judge(case, run, build.language, build.sources, outran_input)
        facts = run.status, timed_out_idle(run), fingerprint_of(run), run.is_earlier
        return CaseOutcome(case, result, runs, *facts)
    except Unrunnable as error:
        return CaseOutcome(case, not_run(case, Verdict.BUILD_FAILED, error.reason), runs=0)
    except ValidatorBuildError as error:
        detail = Finding(FOR_STAFF, str(error.flaw))
        return CaseOutcome(case, not_run(case, Verdict.ERROR, str(error), detail), runs=0)
    except Exception as error:
        return CaseOutcome(case, not_run(case, Verdict.ERROR, describe_fault(error)))
