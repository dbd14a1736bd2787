"""This module makes the results of the kinds of case that judge code without running it."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.core.evidence import Evidence, Section
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case
from grader.core.results import Verdict
from grader.judge.explain.signature import signature_of
from grader.judge.verdict import hint_of, result_of
from grader.kinds.base import CaseOutcome


def passed_check(case: Case) -> CaseOutcome:
    """Return the outcome for code that passes."""
    return CaseOutcome(case, result_of(case, Verdict.PASSED))


def failed_check(
    case: Case, label: str, findings: Sequence[Finding], sections: tuple[Section, ...] = ()
) -> CaseOutcome:
    """Return the outcome for code that fails. Failures with the same summaries count as alike."""
    summaries = "\n".join(sorted({finding.summary for finding in findings}))
    result = replace(
        result_of(case, Verdict.WRONG_OUTPUT, *findings, *hint_of(case)),
        own_label=label,
        evidence=Evidence(sections=sections),
        signature=replace(signature_of(case, summaries, [], ""), is_telling=True),
    )
    return CaseOutcome(case, result)


def no_own_code(case: Case, label: str) -> CaseOutcome:
    """Return the outcome for an empty file or an untouched starter, which must earn nothing."""
    message = "There is no code of yours to check. Your files are empty, or are as you got them."
    return failed_check(case, label, [Finding(FindingKind.NO_CODE, message, "no code")])
