"""This module defines a submission's results. Their text is raw, so each report must escape it."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.core.advice import Advice
from grader.core.code import Comment, SubmittedFile
from grader.core.errors import FaultCause
from grader.core.evidence import Evidence
from grader.core.findings import FOR_STAFF, HINTS, Finding, FindingKind

Points = int | float  # A whole number stays whole when it is stored and read again.
Rubric = tuple[tuple[str, Points], ...]  # each item's text, and the points that it adds


class Verdict(StrEnum):
    """A `Verdict` says how a case ended."""

    PASSED = "passed"
    WRONG_OUTPUT = "wrong_output"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    BUILD_FAILED = "build_failed"
    SKIPPED = "skipped"
    ERROR = "error"
    UNMARKED = "unmarked"

    @property
    def label(self) -> str:
        """Return the verdict in the words that reports use."""
        return "not graded" if self is Verdict.ERROR else self.replace("_", " ")

    @property
    def is_failure(self) -> bool:
        """Return True if the student failed the case. One with no points yet is not failed."""
        return self.has_points and self is not Verdict.PASSED

    @property
    def has_points(self) -> bool:
        """Return False if the case could not be graded, or waits for a person's mark."""
        return self not in (Verdict.ERROR, Verdict.UNMARKED)

    @property
    def needs_explaining(self) -> bool:
        """Return True if reports give the case its own section. Skips are listed by group."""
        return self not in (Verdict.PASSED, Verdict.SKIPPED, Verdict.UNMARKED)


class Counterexample(Struct, frozen=True):
    """A `Counterexample` shows the smallest input found that fails in the same way as a case."""

    findings: tuple[Finding, ...]
    evidence: Evidence


class FailureSignature(Struct, frozen=True):
    """A `FailureSignature` identifies how a run failed, so that equal failures can be matched.

    `judge/explain/signature.py` makes and compares them. Packs store them: keep the field names.
    """

    digest: str
    numbers: tuple[str, ...] = ()  # They are not in the digest if a tolerance applies to them.
    ending: str = ""  # the cause of its crash
    is_telling: bool = False  # True if the program printed something of its own


class CaseResult(Struct, frozen=True):
    """A `CaseResult` holds one submission's verdict, points and findings for one case."""

    name: str
    group: str | None
    hidden: bool
    verdict: Verdict
    score: Points
    max_score: Points
    findings: tuple[Finding, ...] = ()
    time: float | None = None  # CPU seconds
    memory: int | None = None
    evidence: Evidence | None = None
    signature: FailureSignature | None = None
    counterexample: Counterexample | None = None
    generated: bool = False
    fault: FaultCause | None = None  # the cause of an `error` verdict, if it is known
    program: str = ""  # the `program` that the case tests
    own_label: str = ""  # what reports call the verdict, where its usual words would mislead
    rubric: Rubric | None = None  # It is None unless a person marks the case.

    @property
    def label(self) -> str:
        """Return the verdict in the words that reports use."""
        return self.own_label or self.verdict.label

    @property
    def is_redacted(self) -> bool:
        """Return True if this is a failed hidden case whose evidence has been removed."""
        return self.hidden and self.evidence is None and self.verdict.is_failure

    def as_counterexample(self) -> Counterexample | None:
        """Return this result as a counterexample, or None if it has no evidence.

        Only a wrong output keeps its findings, because others are the same on a smaller input.
        """
        findings = self.causes if self.verdict is Verdict.WRONG_OUTPUT else ()
        return Counterexample(findings, self.evidence) if self.evidence else None

    @property
    def is_shrunk(self) -> bool:
        """Return True if there is a counterexample that differs from the case itself."""
        return bool(self.counterexample and self.counterexample.evidence != self.evidence)

    @property
    def known_mistakes(self) -> tuple[Finding, ...]:
        """Return the findings that match this failure with one of the suite's known mistakes."""
        return tuple(
            finding for finding in self.findings if finding.kind == FindingKind.KNOWN_MISTAKE
        )

    @property
    def causes(self) -> tuple[Finding, ...]:
        """Return the findings about the run itself, without hints and messages for staff."""
        return tuple(
            finding for finding in self.findings if finding.kind not in (*HINTS, FOR_STAFF)
        )

    @property
    def is_partial(self) -> bool:
        """Return True if a checker, an interactor or a marker gave only part of the points."""
        return any(finding.kind == FindingKind.PARTIAL_CREDIT for finding in self.findings)

    @property
    def loses_points(self) -> bool:
        """Return True if the case failed or got only partial credit."""
        return self.verdict.is_failure or self.is_partial

    @property
    def remarks(self) -> tuple[Finding, ...]:
        """Return what a checker, an interactor or a marker said about a case that passed."""
        is_passed = self.verdict is Verdict.PASSED
        return tuple(
            finding
            for finding in self.findings
            if is_passed and finding.kind != FindingKind.ALL_OR_NOTHING
        )


class Adjustment(Struct, frozen=True):
    """An `Adjustment` adds to or takes from the points of the cases, as a late penalty does."""

    kind: Literal["late", "points", "score"]
    points: float
    reason: str


class Problem(Struct, frozen=True):
    """A `Problem` is one reason why cases could not be run. Reports show it once for them all."""

    reason: str
    cases: frozenset[str]  # their names
    program: str = ""  # empty if the program has no name, or if it is the whole submission
    log: str = ""
    kind: Literal["build", "missing", "fault"] = "build"  # A fault is not the student's.
    is_hidden: bool = False  # It comes from building a hidden case's code, which it may quote.


class Details(Struct, frozen=True):
    """`Details` holds the large parts of a grade, which wait on disk while a class is graded."""

    problems: tuple[Problem, ...]
    runs: list[tuple[Evidence | None, Counterexample | None]]  # one pair for each case
    files: tuple[SubmittedFile, ...] = ()


class Grade(Struct, frozen=True):
    """A `Grade` holds one submission's results for all the cases of a suite."""

    id: str
    name: str
    origin: str
    language: str | None  # of the first program that was found
    cases: tuple[CaseResult, ...]
    notes: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    languages: dict[str, str] = {}  # of each program that was found
    builds: int = 0
    runs: int = 0
    own_name: str = ""  # unused, but saved classes have it
    submitted: datetime | None = None
    is_late: bool = False
    adjustments: tuple[Adjustment, ...] = ()
    comment: str = ""
    check_by_hand: tuple[str, ...] = ()  # why lost points may be the grader's doing; for staff
    files: tuple[SubmittedFile, ...] = ()
    files_digest: str = ""
    comments: tuple[Comment, ...] = ()  # from marking; `comment` is from the adjustments
    stale_marks: tuple[str, ...] = ()  # why a mark needs another look; for staff
    advice: tuple[Advice, ...] = ()  # the most useful first
    # While this is set, the evidence, build logs and files are on disk. See `with_details`.
    load_details: Callable[[], Details] | None = None

    def with_details(self) -> "Grade":
        """Return the grade with its evidence, build logs and files, which may be on disk."""
        if self.load_details is None:
            return self
        details = self.load_details()
        cases = tuple(
            replace(case, evidence=evidence, counterexample=counterexample)
            for case, (evidence, counterexample) in zip(self.cases, details.runs, strict=True)
        )
        return replace(
            self, cases=cases, problems=details.problems, files=details.files, load_details=None
        )

    def split(self) -> tuple["Grade", Details]:
        """Return the grade without its large parts, and those parts."""
        if self.load_details:
            return replace(self, load_details=None), self.load_details()
        runs = [(case.evidence, case.counterexample) for case in self.cases]
        cases = tuple(replace(case, evidence=None, counterexample=None) for case in self.cases)
        problems = tuple(replace(problem, log="") for problem in self.problems)
        small = replace(self, cases=cases, problems=problems, files=())
        return small, Details(self.problems, runs, self.files)

    def problem_of(self, case: CaseResult) -> Problem | None:
        """Return the problem that is the reason for this result, if there is one."""
        return next((each for each in self.problems if case.name in each.cases), None)

    def is_blocked(self, case: CaseResult) -> bool:
        """Return True if one of the grade's `problems` is the reason for this result."""
        return self.problem_of(case) is not None

    def log_of(self, case: CaseResult) -> str:
        """Return the log of the failed build that kept this case from running, or ""."""
        problem = self.problem_of(case)
        return problem.log if problem else ""

    @property
    def build_problems(self) -> list[Problem]:
        """Return the problems that are the student's to fix."""
        return [each for each in self.problems if each.kind != "fault"]

    @property
    def problem(self) -> str:
        """Return the reason of the first problem, or "" if there is none."""
        return self.problems[0].reason if self.problems else ""

    @property
    def build_log(self) -> str:
        """Return the logs of all the failed builds."""
        return "\n".join(each.log for each in self.problems if each.log)

    @property
    def programs(self) -> tuple[str, ...]:
        """Return the names of the programs that the cases test, in order, or () if none has one."""
        names = tuple(dict.fromkeys(case.program for case in self.automatic))
        return names if any(names) else ()

    def part(self, program: str) -> "Grade":
        """Return the grade of one program alone, without the adjustments."""
        cases = tuple(case for case in self.automatic if case.program == program)
        names = {case.name for case in cases}
        problems = tuple(each for each in self.problems if each.cases & names)
        language = self.languages.get(program)
        return Grade(self.id, self.name, self.origin, language, cases, problems=problems)

    @property
    def case_score(self) -> float:
        """Return the points from the cases, before any adjustment."""
        return round_points(sum(case.score for case in self.cases))

    @property
    def score(self) -> float:
        """Return the final score, with the adjustments applied."""
        return round_points(
            self.case_score + sum(adjustment.points for adjustment in self.adjustments)
        )

    @property
    def max_score(self) -> float:
        """Return the points that all the cases together are worth."""
        return round_points(sum(case.max_score for case in self.cases))

    @property
    def automatic(self) -> list[CaseResult]:
        """Return the cases that the grader judges, without those that a person marks."""
        return [case for case in self.cases if case.rubric is None]

    @property
    def unmarked(self) -> list[CaseResult]:
        """Return the cases that still wait for a person's mark."""
        return [case for case in self.cases if case.verdict is Verdict.UNMARKED]

    @property
    def passed(self) -> int:
        """Return the number of automatic cases that passed."""
        return sum(case.verdict is Verdict.PASSED for case in self.automatic)

    @property
    def passes_all(self) -> bool:
        """Return True if every automatic case passed."""
        return self.passed == len(self.automatic)

    @property
    def is_judged(self) -> bool:
        """Return True if no case has the verdict `error`."""
        return all(case.verdict is not Verdict.ERROR for case in self.cases)

    @property
    def is_set_by_staff(self) -> bool:
        """Return True if an adjustment replaces the score."""
        return any(adjustment.kind == "score" for adjustment in self.adjustments)

    @property
    def has_fault(self) -> bool:
        """Return True if there is no score because a case could not be graded."""
        return not (self.is_judged or self.is_set_by_staff)

    @property
    def awaits_marks(self) -> bool:
        """Return True if there is no score until a person has marked a case."""
        return bool(self.unmarked) and not self.is_set_by_staff

    @property
    def complete(self) -> bool:
        """Return True if the score is final."""
        return not (self.has_fault or self.awaits_marks)

    @property
    def needs_a_look(self) -> bool:
        """Return True if staff should check the score, and have not set one themselves."""
        return bool(self.check_by_hand) and not self.is_set_by_staff

    def has_score_for(self, group: str | None) -> bool:
        """Return True if the points of this group are final."""
        return self.is_judged and all(case.group != group for case in self.unmarked)

    def group_scores(self) -> dict[str | None, tuple[float, float]]:
        """Return the score and the maximum of each group, in the order of their first cases."""
        totals: dict[str | None, tuple[float, float]] = {}
        for case in self.cases:
            score, maximum = totals.get(case.group, (0, 0))
            totals[case.group] = (
                round_points(score + case.score),
                round_points(maximum + case.max_score),
            )
        return totals


class Withheld(Struct, frozen=True):
    """`Withheld` counts the hidden cases that a student pack leaves out. Keep the field names."""

    cases: int
    points: float


def round_points(points: float) -> float:
    """Round points as people write them: 18 for 18.0, and 0.3 for 0.1 + 0.2."""
    if type(points) is int:
        return points
    rounded = round(float(points), 6)
    return int(rounded) if rounded.is_integer() else rounded
