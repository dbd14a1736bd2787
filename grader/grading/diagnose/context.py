"""One submission's failures, while they are looked into."""

from dataclasses import dataclass

from msgspec.structs import replace

from grader.core.errors import UserError, describe_fault
from grader.core.model import Build, Case
from grader.core.results import CaseResult, Finding, FindingKind
from grader.grading.case_runner import CaseOutcome
from grader.grading.prepare import PreparedSuite
from grader.grading.run import Bench
from grader.grading.session import Session
from grader.judge.explain.causes import group_by_cause
from grader.submissions.program import Program


@dataclass
class DiagnosisContext:
    prepared: PreparedSuite
    session: Session
    program: Program
    build: Build
    attempts: list[CaseOutcome]  # as they were judged
    results: dict[str, CaseResult]  # with what has been found out since
    builds: int = 0
    runs: int = 0

    @property
    def bench(self) -> Bench:
        return self.prepared.programs.bench

    def count_build(self) -> None:
        self.builds += 1

    def failures(self) -> list[CaseOutcome]:
        """One of each way of failing first, so that a budget is spread over the causes."""
        groups = group_by_cause([each.result for each in self.attempts])
        places = [group[0] for group in groups] + [p for group in groups for p in group[1:]]
        failed = [self.attempts[place] for place in places if self.attempts[place].result.evidence]
        return sorted(failed, key=lambda each: each.case.hidden)

    def put_first(self, case: Case, *findings: Finding) -> None:
        """They take the place of any of the same kinds."""
        result, kinds = self.results[case.name], {each.kind for each in findings}
        kept = (each for each in result.findings if each.kind not in kinds)
        self.results[case.name] = replace(result, findings=(*findings, *kept))

    def give_up(self, consequence: str, error: Exception) -> None:
        cause = f"{error.location}: {error.cause}" if isinstance(error, UserError) else None
        cause = cause or describe_fault(error)
        self.prepared.warnings.add(f"{cause} So {consequence}; no score depends on that.")

    def has(self, case: Case, kind: FindingKind) -> bool:
        return any(each.kind == kind for each in self.results[case.name].findings)
