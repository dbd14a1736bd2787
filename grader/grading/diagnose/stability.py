"""This module checks whether a failing program does the same when it is run again."""

from itertools import cycle, islice
from typing import NoReturn

from msgspec.structs import replace

from grader.core.findings import Finding, FindingKind
from grader.core.results import CaseResult, Verdict
from grader.grading.case_runner import CaseRunner
from grader.grading.diagnose.context import DiagnosisContext
from grader.judge.compare import MODES, forgives
from grader.judge.explain.output.phrases import is_about_format
from grader.judge.explain.signature import signatures_match
from grader.kinds.base import CaseOutcome, kind_of
from grader.kinds.run_kind import fingerprint_of, run_kind_of
from grader.sandbox.protocol import Job

_RUNS = 6
_ADVICE = "Look for a variable that is used before it is set, random numbers, the clock or threads."


class _CacheMiss(Exception):
    """A run was wanted only if the cache had it."""


def unstable(observed: str) -> Finding:
    """Return the finding for an output that varies, given how that was seen."""
    return Finding(FindingKind.UNSTABLE_OUTPUT, f"{observed}. {_ADVICE}", "output that varies")


def check_stability(context: DiagnosisContext) -> None:
    """Run a few failed cases again, and add a finding where the program does something else."""
    due = [
        each
        for each in context.failures()
        if each.result.verdict in (Verdict.WRONG_OUTPUT, Verdict.CRASHED)
        and not context.has(each.case, FindingKind.KNOWN_MISTAKE)
        and each.run
        and kind_of(each.case).is_repeatable
    ]
    # A mistake in formatting seldom varies, so one more run is enough for it.
    due.sort(key=lambda each: is_about_format(each.result.causes))
    runs = 1 if due and is_about_format(due[0].result.causes) else _RUNS
    due = due[: _RUNS // 2]
    for turn, each in enumerate(islice(cycle(due), runs)):
        if context.has(each.case, FindingKind.UNSTABLE_OUTPUT):
            continue
        try:
            again, attempts = _rerun(context.runner, each, 1 + turn // len(due))
        except _CacheMiss:
            continue
        context.runs += attempts
        # Whether a limit is passed can depend on the machine.
        is_fair = again.verdict in (Verdict.PASSED, Verdict.WRONG_OUTPUT, Verdict.CRASHED)
        if is_fair and _fails_otherwise(each, again):
            what = "passed" if again.verdict is Verdict.PASSED else "did something else"
            observed = f"The output varies between runs: given the same input again, it {what}"
            context.put_first(each.case, unstable(observed))


def _fails_otherwise(earlier: CaseOutcome, again: CaseResult) -> bool:
    """Return True if a second run differs from the first in something that the case checks.

    Where a case leaves a part of the output open, the task may call for random numbers.
    """
    case, first = earlier.case, earlier.result
    if signatures_match(first.signature, again.signature, case.compare):
        return False
    is_searched = MODES[case.compare.mode].takes_pattern or forgives(case.compare, "a", "a b")
    return not (case.stdout is None or is_searched) or first.causes != again.causes


def _rerun(runner: CaseRunner, earlier: CaseOutcome, number: int) -> tuple[CaseResult, int]:
    """Return the result of one more run of the case, and how many executions that took."""
    case, kind = earlier.case, run_kind_of(earlier.case)
    assert kind and earlier.run
    # An unchanged regrade must execute nothing, so it gets only the reruns that are cached.
    if earlier.run.from_earlier_command:
        runner = replace(runner, execute=_refuse)
    with kind.run(replace(case, repeat=-number), runner) as run:
        # A long output is slow to judge, so the very same one is not judged twice.
        is_same = fingerprint_of(run) == earlier.fingerprint
        return earlier.result if is_same else kind.judge(case, run, runner), run.attempts


def _refuse(_job: Job) -> NoReturn:
    raise _CacheMiss
