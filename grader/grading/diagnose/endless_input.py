"""This module finds out whether a runaway program is stuck reading past the end of its input.

The program is run again on input that never ends. If it now just waits, the end of the input is
what set it off. Watching its reads would not tell: after one end of file, C and C++ ask no more.
"""

from functools import partial

from msgspec.structs import replace

from grader.grading.case_runner import CaseRunner
from grader.grading.diagnose.context import DiagnosisContext
from grader.judge.explain.termination import with_loop_at_eof
from grader.kinds.base import CaseOutcome
from grader.kinds.run_kind import run_kind_of
from grader.sandbox.protocol import Stop

_CPU, _WAIT = 0.5, 0.15  # seconds
_LARGEST_INPUT = 16_384  # bytes


def find_loops_at_eof(context: DiagnosisContext) -> None:
    """Add a finding to each case in which the program ran away only because its input ended."""
    indexes = [i for i, outcome in enumerate(context.outcomes) if _may_loop_at_eof(outcome)]
    suspects = [context.outcomes[i] for i in indexes]
    probes = context.runner.session.pool.map(partial(_probe, context.runner), suspects)
    for index, outcome, (runs, waits) in zip(indexes, suspects, probes, strict=True):
        context.runs += runs
        if waits:
            result = outcome.result
            result = replace(result, findings=tuple(with_loop_at_eof(result.findings)))
            # The later steps group the failures by cause, and this is one.
            context.outcomes[index] = outcome._replace(result=result)
            context.results[result.name] = result


def _may_loop_at_eof(outcome: CaseOutcome) -> bool:
    kind, run = run_kind_of(outcome.case), outcome.run
    if not (kind and run) or kind.is_interactive or len(outcome.case.stdin) > _LARGEST_INPUT:
        return False
    # A program that waits anyway would seem to be waiting for input.
    return run.stop in (Stop.CPU, Stop.OUTPUT, Stop.MEMORY, Stop.DISK) and run.waited < _WAIT / 2


def _probe(runner: CaseRunner, outcome: CaseOutcome) -> tuple[int, bool]:
    """Return how many runs the probe took, and whether the program waited for more input."""
    case = replace(outcome.case, repeat=0)
    kind = run_kind_of(case)
    assert kind
    job, key = kind.job(case, runner)
    bounds = replace(job.bounds, cpu=min(case.limits.time, _CPU), waiting=_WAIT)
    with runner.run(replace(job, bounds=bounds, endless_input=True), key) as run:
        return run.attempts, run.stop is Stop.WAITING
