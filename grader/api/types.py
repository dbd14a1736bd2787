"""This module defines the types that the API returns.

Users' programs and pickles depend on every name here. Add fields, but never rename, move or remove
one.
"""

from dataclasses import dataclass, field
from pathlib import Path

from grader.core import class_results, model, results
from grader.core.text import escape
from grader.report.failure import failure_text
from grader.report.redact import repeat_command


@dataclass(frozen=True, kw_only=True)
class Suite:
    """A `Suite` is a loaded set of cases. Get one from `load_suite`.

    Attributes:
        name: The assignment's title.
        path: The suite's YAML file.
        cases: The names of the cases, in order, including the hidden ones.
        max_score: The points of all the cases together.
    """

    name: str
    path: Path
    cases: tuple[str, ...]
    max_score: float
    _loaded: model.Suite = field(repr=False, compare=False)
    _argument: str = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A `Finding` is one thing that the grader has to say about a case, such as why it failed.

    Attributes:
        kind: A stable name for programs to test, such as "missing_lines" or "hint". See
            docs/reference/findings.md.
        message: The text for a person to read. Its wording may change between releases.
    """

    kind: str
    message: str


@dataclass(frozen=True, kw_only=True)
class CaseResult:
    """A `CaseResult` says how one submission did on one case.

    Attributes:
        name: The case's name.
        group: The name of the case's group, or None if it has none.
        hidden: True if students may not see the case's input and output.
        verdict: One of "passed", "wrong_output", "crashed", "timeout", "memory_limit",
            "output_limit", "build_failed", "skipped", "error" and "unmarked". With "error", the
            case could not be graded, and the student is not at fault. With "unmarked", it waits
            for a person's mark.
        score: The points earned. A case that passed may earn less than `max_score`, through
            partial credit or an all-or-nothing group.
        max_score: The points that the case is worth.
        findings: The causes of a failure, and any hints or remarks.
        explanation: The whole failure as plain text, or "" if the case passed.
        program: The `program` that the case tests, or "" if the suite names none.
    """

    name: str
    group: str | None
    hidden: bool
    verdict: str
    score: float
    max_score: float
    findings: tuple[Finding, ...]
    explanation: str = field(repr=False)
    program: str = field(default="", repr=False)


@dataclass(frozen=True, kw_only=True)
class Grade:
    """A `Grade` is the result of one submission.

    Attributes:
        id: The submission's id, which is unique in its class.
        name: The student's name if it is known, and otherwise the id.
        language: The language's name, such as "python", or None if it is not known. With
            several programs, it is the language of the first.
        score: The points earned, after any late penalty and adjustments.
        max_score: The points of all the cases in `cases`.
        complete: False if a fault that is not the student's left a case ungraded, or if a
            case is still unmarked. `score` is then not a grade, so check this first.
        notes: Remarks on the submitted files, such as which were left out.
        cases: The result of each case, in the suite's order.
    """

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
        """Return True if every case passed, apart from those that wait for a person's mark."""
        return all(case.verdict in ("passed", "unmarked") for case in self.cases)


@dataclass(frozen=True, kw_only=True)
class Results:
    """`Results` holds the grades of a class.

    Attributes:
        suite: The suite's name.
        isolation: How well the programs were confined: "full", "partial" or "none".
        notes: Remarks on the class as a whole.
        submissions: The grade of each submission.
    """

    suite: str
    isolation: str
    notes: tuple[str, ...]
    submissions: tuple[Grade, ...]


def public_suite(suite: model.Suite, argument: str) -> Suite:
    """Convert a loaded suite to the API's type. `argument` is how the caller named the suite."""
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


def public_results(internal: class_results.Results) -> Results:
    """Convert the grader's results to the API's types, with control characters escaped."""
    return Results(
        suite=internal.suite,
        isolation=internal.isolation.level,
        notes=tuple(map(escape, internal.notes)),
        submissions=tuple(
            _grade(grade.with_details(), internal.suite_argument) for grade in internal.grades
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
            Finding(kind=str(finding.kind), message=escape(finding.message, keep="\n\t"))
            for finding in case.findings
        ),
        explanation=""
        if is_passed
        else failure_text(case, command, grade.log_of(case), grade.advice),
        program=case.program,
    )
