"""Looking into failures by running more. This adds findings, and never changes a verdict."""

from msgspec.structs import replace

from grader.core.file_lock import IMPORTING
from grader.core.results import CaseResult, Finding, FindingKind
from grader.grading.diagnose.context import DiagnosisContext
from grader.judge.explain.causes import with_known_swaps


def diagnose(context: DiagnosisContext) -> None:
    if not context.failures():
        return
    with IMPORTING:
        from grader.grading.diagnose.minimize import find_smallest
        from grader.grading.diagnose.mistakes import match_mistakes
        from grader.grading.diagnose.sanitize import look_with_sanitizers
        from grader.grading.diagnose.stability import check_stability

    for step in (match_mistakes, check_stability, look_with_sanitizers, find_smallest, _join_swaps):
        try:
            step(context)
        except Exception as error:  # The grade stands without it.
            context.give_up("a failure is explained less well", error)
    for name, case in context.results.items():
        context.results[name] = replace(case, findings=_hints_in_place(case))


def _hints_in_place(case: CaseResult) -> tuple[Finding, ...]:
    """A known mistake's hint follows the first finding, unless that only shows a wrong value."""
    said = {each.message for each in case.known_mistakes}
    rest = [each for each in case.findings if each.message not in said]
    place = int(bool(rest) and rest[0].kind != FindingKind.WRONG_VALUE)
    return (*rest[:place], *case.known_mistakes, *rest[place:])


def _join_swaps(context: DiagnosisContext) -> None:
    seen = [each for case in context.results.values() if not case.hidden for each in case.findings]
    for name, case in context.results.items():
        smallest = case.counterexample
        if smallest:
            smallest = replace(smallest, findings=with_known_swaps(smallest.findings, seen))
        findings = with_known_swaps(case.findings, seen)
        context.results[name] = replace(case, findings=findings, counterexample=smallest)
