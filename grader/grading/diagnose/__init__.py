"""This package looks into failures by running more. It adds findings, never a verdict."""

from msgspec.structs import replace

from grader.core.findings import Finding, FindingKind
from grader.core.results import CaseResult
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.diagnose.endless_input import find_loops_at_eof
from grader.grading.diagnose.final_newline import try_final_newline
from grader.grading.diagnose.minimize import find_smallest
from grader.grading.diagnose.mistakes import match_mistakes
from grader.grading.diagnose.sanitize import look_with_sanitizers
from grader.grading.diagnose.skipped_cells import report_skipped_cells
from grader.grading.diagnose.stability import check_stability
from grader.judge.explain.causes import with_known_substitutions


def diagnose(context: DiagnosisContext) -> None:
    """Take each step of the diagnosis in turn. If one fails, the class gets a note."""
    on_failures = (
        find_loops_at_eof,
        match_mistakes,
        check_stability,
        try_final_newline,
        look_with_sanitizers,
        find_smallest,
        _join_substitutions,
        _add_examples,
    )
    for step in (report_skipped_cells, *(on_failures if context.failures() else ())):
        try:
            step(context)
        except Exception as error:  # The grade stands without it.
            context.give_up("a failure is explained less well", error)
    for name, case in context.results.items():
        context.results[name] = replace(case, findings=_hints_in_place(case))


def _hints_in_place(case: CaseResult) -> tuple[Finding, ...]:
    """Put a known mistake's hint after the first finding, or before a mere wrong value."""
    hints = {each.message for each in case.known_mistakes}
    rest = [each for each in case.findings if each.message not in hints]
    index = int(bool(rest) and rest[0].kind != FindingKind.WRONG_VALUE)
    return (*rest[:index], *case.known_mistakes, *rest[index:])


def _add_examples(context: DiagnosisContext) -> None:
    """Show a correct output for each failed case that expects a pattern."""
    for case in (each.case for each in context.failures() if not each.result.generated):
        result = context.results[case.name]
        if result.evidence and (example := context.prepared.programs.example(case)):
            evidence = replace(result.evidence, example=example)
            context.results[case.name] = replace(result, evidence=evidence)


def _join_substitutions(context: DiagnosisContext) -> None:
    seen = [each for case in context.results.values() if not case.hidden for each in case.findings]
    for name, case in context.results.items():
        smallest = case.counterexample
        if smallest:
            smallest = replace(smallest, findings=with_known_substitutions(smallest.findings, seen))
        findings = with_known_substitutions(case.findings, seen)
        context.results[name] = replace(case, findings=findings, counterexample=smallest)
