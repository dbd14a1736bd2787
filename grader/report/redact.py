"""This module removes what a student may not see, before any report format gets a grade."""

from msgspec.structs import replace

from grader.core.findings import FOR_STAFF, HINTS, Finding, FindingKind
from grader.core.results import CaseResult, Grade
from grader.core.shell import case_argument, command_line
from grader.core.text import as_argument

HERE = "."  # A student's pack and program are in the folder where the student types.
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
        cases=tuple(map(redacted, cases)),
        problems=tuple(problem for problem in grade.problems if not problem.is_hidden),
        check_by_hand=(),
        stale_marks=(),
    )


def for_student_page(grade: Grade) -> Grade:
    """Return the student's view, with commands for the student's own folder and not the staff's."""
    return replace(student_view(grade), origin=HERE)


def redacted(case: CaseResult) -> CaseResult:
    """Return the result of one case, without what a student may not see."""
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
    return case_command(suite_argument, grade.origin, case.name)


def case_command(suite_argument: str, submission: str, name: str) -> str:
    """Return the command that checks one case. It leaves out the paths that are the default."""
    paths = [suite_argument, submission]
    while paths[-1:] == [HERE]:
        paths.pop()
    return command_line("check", *map(as_argument, paths), "--case", case_argument(name))
