"""What the API returns. Programs depend on every field here: add, but never rename or remove."""

from dataclasses import dataclass, field
from pathlib import Path

from grader.core import model, results
from grader.core.text import escape
from grader.report.failure import failure_text
from grader.report.redact import repeat_command


@dataclass(frozen=True, kw_only=True)
class Suite:
    name: str
    path: Path
    cases: tuple[str, ...]  # their names
    max_score: float
    _loaded: model.Suite = field(repr=False, compare=False)
    _argument: str = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: str
    message: str


@dataclass(frozen=True, kw_only=True)
class CaseResult:
    name: str
    group: str | None
    hidden: bool
    verdict: str
    score: float
    max_score: float
    findings: tuple[Finding, ...]
    explanation: str = field(repr=False)  # empty if it passed


@dataclass(frozen=True, kw_only=True)
class Grade:
    id: str
    name: str
    language: str | None
    score: float
    max_score: float
    complete: bool
    notes: tuple[str, ...]
    cases: tuple[CaseResult, ...] = field(repr=False)

    @property
    def passed(self) -> bool:
        return all(case.verdict == "passed" for case in self.cases)


@dataclass(frozen=True, kw_only=True)
class Results:
    suite: str
    isolation: str
    notes: tuple[str, ...]
    submissions: tuple[Grade, ...]


def public_suite(suite: model.Suite, argument: str) -> Suite:
    return Suite(
        name=suite.name,
        path=suite.path,
        cases=tuple(case.name for case in suite.cases),
        max_score=results.round_points(
            sum(results.round_points(case.points) for case in suite.cases)
        ),
        _loaded=suite,
        _argument=argument,
    )


def public_results(inner: results.Results) -> Results:
    return Results(
        suite=inner.suite,
        isolation=inner.isolation.level,
        notes=tuple(map(escape, inner.notes)),
        submissions=tuple(
            _grade(grade.with_details(), inner.suite_argument) for grade in inner.grades
        ),
    )


def _grade(grade: results.Grade, suite_argument: str) -> Grade:
    return Grade(
        id=grade.id,
        name=grade.name,
        language=grade.language,
        score=grade.score,
        max_score=grade.max_score,
        complete=grade.complete,
        notes=tuple(map(escape, grade.notes)),
        cases=tuple(_case(case, grade, suite_argument) for case in grade.cases),
    )


def _case(case: results.CaseResult, grade: results.Grade, suite_argument: str) -> CaseResult:
    command = repeat_command(suite_argument, grade, case)
    is_passed = case.verdict is results.Verdict.PASSED
    return CaseResult(
        name=case.name,
        group=case.group,
        hidden=case.hidden,
        verdict=case.verdict.value,
        score=case.score,
        max_score=case.max_score,
        findings=tuple(
            Finding(kind=each.kind.value, message=escape(each.message, keep="\n\t"))
            for each in case.findings
        ),
        explanation="" if is_passed else failure_text(case, command, grade.build_log),
    )
