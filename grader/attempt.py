"""One built program on one case: run and judged."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import describe_fault
from grader.judge import judge, not_run
from grader.model import Build, Case
from grader.results import CaseResult, Verdict
from grader.run import may_have_outrun_input, only_waited, running_case, waits_for_more_input
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Run


class Attempt(NamedTuple):
    case: Case  # of a generated case, the plain one that decided it
    result: CaseResult
    runs: int = 1
    status: int = 0
    only_waited: bool = False
    fingerprint: int = 0  # of all that the run gave


def attempt(
    build: Build, sandbox: Sandbox, case: Case, mostly_idle: bool = False, probe: bool = True
) -> Attempt:
    """A generated case ends at its first failure, which is its smallest."""
    runs, time, memory = 0, 0.0, 0
    for plain in case.plain_cases:
        last = _attempt_plain(build, sandbox, plain, mostly_idle, probe)
        result = last.result
        runs += last.runs
        time, memory = max(time, result.time or 0), max(memory, result.memory or 0)
        if result.verdict is not Verdict.PASSED:
            break
    if not case.generated:
        return last
    found = result.as_counterexample()
    result = replace(result, time=time, memory=memory or None, counterexample=found, generated=True)
    return last._replace(result=result, runs=runs)


def attempt_again(build: Build, sandbox: Sandbox, earlier: Attempt) -> Attempt:
    """A long output is slow to judge, so the very same one is not judged twice."""
    with running_case(build, earlier.case, sandbox) as run:
        if _fingerprint(run) != earlier.fingerprint:
            result = judge(earlier.case, run, build.language, build.sources)
            return Attempt(earlier.case, result, run.attempts)
    return earlier._replace(runs=run.attempts)


def _fingerprint(run: Run) -> int:
    return hash((run.stdout, run.stderr, run.status, run.stop))


def _attempt_plain(
    build: Build, sandbox: Sandbox, case: Case, mostly_idle: bool, probe: bool
) -> Attempt:
    try:
        with running_case(build, case, sandbox, mostly_idle) as run:
            probed = probe and may_have_outrun_input(case, run)
            outran_input = probed and waits_for_more_input(build, case, sandbox)
            result = judge(case, run, build.language, build.sources, outran_input)
        return Attempt(
            case, result, run.attempts + probed, run.status, only_waited(run), _fingerprint(run)
        )
    except Exception as error:
        return Attempt(case, not_run(case, Verdict.ERROR, describe_fault(error)))
