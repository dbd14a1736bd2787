"""This module finds out whether a program fails only because its input has no final newline.

Many ways to read lines drop or mangle such a last line, such as `while read` in a shell. At a
keyboard every line ends in a newline, so the student cannot see the fault.
"""

from msgspec.structs import replace

from grader.core.findings import Finding, FindingKind
from grader.core.results import Verdict
from grader.grading.diagnose.context import DiagnosisContext
from grader.kinds.run_kind import lacks_final_newline

_MOST_FAILED_TRIES = 3
_FINDING = Finding(
    FindingKind.END_OF_INPUT,
    "The last line of this input does not end in a newline. The program passes if one is added, "
    "so make it read a last line that has none.",
    "a last line of input with no newline",
)


def try_final_newline(context: DiagnosisContext) -> None:
    """Add a finding to each failed case that the program passes once its input is ended."""
    tries_left = _MOST_FAILED_TRIES
    for case in (outcome.case for outcome in context.failures()):
        if not tries_left or not lacks_final_newline(case):
            continue
        # A program that is right only some of the time could pass by chance.
        if context.has(case, FindingKind.UNSTABLE_OUTPUT):
            continue
        outcome = context.runner.evaluate(replace(case, stdin=case.stdin + b"\n"))
        context.runs += outcome.runs
        if outcome.result.verdict is Verdict.PASSED:
            context.put_first(case, _FINDING)
        else:
            tries_left -= 1
