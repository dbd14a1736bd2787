"""This module holds the failures of one program of a submission while they are looked into."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.core.errors import UserError, describe_fault
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case
from grader.core.results import CaseResult
from grader.grading.case_runner import CaseRunner
from grader.grading.prepare import PreparedSuite
from grader.judge.explain.causes import group_by_cause
from grader.kinds.base import CaseOutcome


@dataclass
class DiagnosisContext:
    """Each step of the diagnosis reads the outcomes from here, and adds to the results."""

    prepared: PreparedSuite
    runner: CaseRunner
    outcomes: list[CaseOutcome]  # as they were judged
    results: dict[str, CaseResult]  # with what has been found out since
    program: str = ""  # the name that its cases have under `program`
    runs: int = 0
    notes: list[str] = field(default_factory=list)  # for the student, about the whole program

    def failures(self) -> list[CaseOutcome]:
        """Return the failed runs, one of each cause first, so that a budget covers every cause."""
        groups = group_by_cause([each.result for each in self.outcomes])
        order = [group[0] for group in groups] + [i for group in groups for i in group[1:]]
        failed = [self.outcomes[i] for i in order if self.outcomes[i].result.signature]
        return sorted(failed, key=lambda each: each.case.hidden)

    def put_first(self, case: Case, *findings: Finding) -> None:
        """Put findings at the front of a case's result, in place of any of the same kinds."""
        result, kinds = self.results[case.name], {each.kind for each in findings}
        kept = (each for each in result.findings if each.kind not in kinds)
        self.results[case.name] = replace(result, findings=(*findings, *kept))

    def give_up(self, consequence: str, error: Exception) -> None:
        """Leave a note for the staff that a step could not be done."""
        if isinstance(error, UserError):
            cause = f"{error.location}: {error.cause}"
        else:
            cause = describe_fault(error)
        self.prepared.warnings.add(f"{cause} So {consequence}; no score depends on that.")

    def has(self, case: Case, kind: FindingKind) -> bool:
        """Return True if the case's result has a finding of this kind."""
        return any(each.kind == kind for each in self.results[case.name].findings)
