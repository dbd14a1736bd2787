"""Whether a failing program does the same when it is run again."""

from itertools import cycle, islice

from grader.core.results import Finding, FindingKind, Verdict
from grader.grading.cache.runs import CacheMiss
from grader.grading.case_runner import attempt_again
from grader.grading.diagnose.context import DiagnosisContext
from grader.judge.explain.output.phrases import is_about_form
from grader.judge.explain.signature import signatures_match

_RUNS = 6
_ADVICE = "Look for a variable that is used before it is set, random numbers, the clock or threads."


def unstable(observed: str) -> Finding:
    return Finding(FindingKind.UNSTABLE_OUTPUT, f"{observed}. {_ADVICE}", "output that varies")


def check_stability(context: DiagnosisContext) -> None:
    due = [
        each
        for each in context.failures()
        if each.result.verdict in (Verdict.WRONG_OUTPUT, Verdict.CRASHED)
        and not context.has(each.case, FindingKind.KNOWN_MISTAKE)
        and not each.case.interactor  # It may choose at random itself.
    ]
    # A slip of form seldom varies, so one more run is enough for it.
    due.sort(key=lambda each: is_about_form(each.result.causes))
    runs = 1 if due and is_about_form(due[0].result.causes) else _RUNS
    due = due[: _RUNS // 2]
    for turn, each in enumerate(islice(cycle(due), runs)):
        if context.has(each.case, FindingKind.UNSTABLE_OUTPUT):
            continue
        try:
            rerun = attempt_again(context.build, context.bench, each, 1 + turn // len(due))
        except CacheMiss:
            continue
        again, context.runs = rerun.result, context.runs + rerun.runs
        # Whether a limit is passed can turn on the machine.
        is_fair = again.verdict in (Verdict.PASSED, Verdict.WRONG_OUTPUT, Verdict.CRASHED)
        if is_fair and not signatures_match(
            each.result.signature, again.signature, each.case.compare
        ):
            what = "passed" if again.verdict is Verdict.PASSED else "did something else"
            observed = f"The output varies between runs: given the same input again, it {what}"
            context.put_first(each.case, unstable(observed))
