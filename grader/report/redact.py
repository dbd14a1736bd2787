"""What a student may see. Hidden cases are redacted here, before any format gets them."""

import shlex

from msgspec.structs import replace

from grader.core.results import FOR_STAFF, HINTS, CaseResult, FindingKind, Grade
from grader.core.text import as_argument

# These are worded from the suite or the build alone, never from a case's input or output.
_HARMLESS_FINDINGS = frozenset(
    {
        *HINTS,
        FindingKind.BUILD_FAILED,
        FindingKind.SKIPPED,
        FindingKind.ERROR,
        FindingKind.ALL_OR_NOTHING,
        FindingKind.PARTIAL_CREDIT,
    }
)


def student_view(grade: Grade) -> Grade:
    return replace(grade, cases=tuple(map(_redacted, grade.cases)))


def for_student_page(grade: Grade) -> Grade:
    """The student's view of a grade that was made on somebody else's machine."""
    return replace(student_view(grade), origin=grade.own_name)


def _redacted(case: CaseResult) -> CaseResult:
    if not case.hidden:
        return replace(case, findings=tuple(f for f in case.findings if f.kind != FOR_STAFF))
    findings = tuple(finding for finding in case.findings if finding.kind in _HARMLESS_FINDINGS)
    return CaseResult(
        case.name, case.group, True, case.verdict, case.score, case.max_score, findings
    )


def repeat_command(suite_argument: str, grade: Grade, case: CaseResult) -> str:
    paths = map(as_argument, (suite_argument, grade.origin))
    choice = [f"--case={case.name}"] if case.name.startswith("-") else ["--case", case.name]
    return shlex.join(["grader", "check", *paths, *choice])
