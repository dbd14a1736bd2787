"""This module removes what a student may not see, before any report format gets a grade."""

import shlex

from msgspec.structs import replace

from grader.core.findings import FOR_STAFF, HINTS, Finding, FindingKind
from grader.core.results import CaseResult, Grade
from grader.core.text import as_argument

# These findings quote only the suite or the build, never a case's input or output.
_HARMLESS_FINDINGS = frozenset(
    {
        *HINTS,
        FindingKind.BUILD_FAILED,
        FindingKind.SKIPPED,
        FindingKind.ERROR,
        FindingKind.UNMARKED,
        FindingKind.ALL_OR_NOTHING,
        FindingKind.PARTIAL_CREDIT,
    }
)
_NOT_BUILT = Finding(
    FindingKind.BUILD_FAILED,
    "Your code does not build together with this hidden case. Check that it compiles, and that "
    "every name and type is exactly as the task gives it.",
)


def student_view(grade: Grade) -> Grade:
    """Return the grade without the evidence of hidden cases or the findings meant for staff."""
    secret = {name for problem in grade.problems if problem.is_hidden for name in problem.cases}
    cases = (replace(c, findings=(_NOT_BUILT,)) if c.name in secret else c for c in grade.cases)
    return replace(
        grade,
        cases=tuple(map(_redacted, cases)),
        problems=tuple(problem for problem in grade.problems if not problem.is_hidden),
        check_by_hand=(),
        stale_marks=(),
    )


def for_student_page(grade: Grade) -> Grade:
    """Return the student's view, with the student's own file name in place of the staff's path."""
    return replace(student_view(grade), origin=grade.own_name)


def _redacted(case: CaseResult) -> CaseResult:
    if not case.hidden:
        return replace(case, findings=tuple(f for f in case.findings if f.kind != FOR_STAFF))
    findings = tuple(finding for finding in case.findings if finding.kind in _HARMLESS_FINDINGS)
    # Only the fields named here are copied, so a field that is added later cannot leak.
    return CaseResult(
        name=case.name,
        group=case.group,
        hidden=True,
        verdict=case.verdict,
        score=case.score,
        max_score=case.max_score,
        findings=findings,
        program=case.program,
        own_label=case.own_label,
        rubric=None if case.rubric is None else (),
    )


def repeat_command(suite_argument: str, grade: Grade, case: CaseResult) -> str:
    """Return the shell command that runs this one case again on this submission."""
    paths = map(as_argument, (suite_argument, grade.origin))
    case_option = [f"--case={case.name}"] if case.name.startswith("-") else ["--case", case.name]
    return shlex.join(["grader", "check", *paths, *case_option])
