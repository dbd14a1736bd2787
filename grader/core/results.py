"""What comes out of grading. Text here is short, but raw: each report escapes it."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import FaultCause


class Verdict(StrEnum):
    PASSED = "passed"
    WRONG_OUTPUT = "wrong_output"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    BUILD_FAILED = "build_failed"
    SKIPPED = "skipped"
    ERROR = "error"

    @property
    def label(self) -> str:
        return "not graded" if self is Verdict.ERROR else self.replace("_", " ")

    @property
    def is_failure(self) -> bool:
        """Whether the student lost this case. An `error` is neither won nor lost."""
        return self not in (Verdict.PASSED, Verdict.ERROR)

    @property
    def needs_explaining(self) -> bool:
        """Whether reports give the case a section of its own. Skips are told by group."""
        return self not in (Verdict.PASSED, Verdict.SKIPPED)


class FindingKind(StrEnum):
    """The kinds of finding that any case can get. Their names are stored in results.json."""

    # The output is wrong.
    NO_OUTPUT = auto()
    WRONG_STREAM = auto()
    LINE_ORDER = auto()
    WORD_ORDER = auto()
    SUBSTITUTION = auto()
    INVISIBLE_BYTES = auto()
    EXTRA_TEXT = auto()
    MISSING_LINES = auto()
    EXTRA_LINES = auto()
    MISSING_TEXT = auto()
    LINE_BREAKS = auto()
    SPELLING = auto()
    NUMBER_FORMAT = auto()
    LETTER_CASE = auto()
    SPACING = auto()
    TRAILING_SPACE = auto()
    BLANK_LINES = auto()
    LINE_ENDINGS = auto()
    FINAL_NEWLINE = auto()
    WRONG_VALUE = auto()
    MISSING_FILE = auto()
    # The program ended badly.
    CRASH = auto()
    UNDEFINED_BEHAVIOUR = auto()
    UNSTABLE_OUTPUT = auto()
    TIMEOUT = auto()
    MEMORY_LIMIT = auto()
    OUTPUT_LIMIT = auto()
    DISK_LIMIT = auto()
    PROCESS_LIMIT = auto()
    WAITING_FOR_INPUT = auto()
    END_OF_INPUT = auto()
    LOST_OUTPUT = auto()
    CONFINED = auto()
    LEFT_RUNNING = auto()
    # The suite, or one of its programs, has something to say.
    KNOWN_MISTAKE = auto()
    HINT = auto()
    CHECKER_MESSAGE = auto()
    JUDGE_MESSAGE = auto()
    PARTIAL_CREDIT = auto()
    ALL_OR_NOTHING = auto()
    # The case was not run, or not graded.
    BUILD_FAILED = auto()
    SKIPPED = auto()
    ERROR = auto()


HINTS = (FindingKind.KNOWN_MISTAKE, FindingKind.HINT)
FOR_STAFF = FindingKind.JUDGE_MESSAGE
OUTPUT, ERROR_OUTPUT = "output", "error output"


class Finding(Struct, frozen=True):
    kind: StrEnum  # a FindingKind, or one that a kind of case defines for itself
    message: str
    summary: str = ""  # the cause in a few words, without its place; empty if it is not known
    location: str = ""  # the file and line at fault
    line: int = 0  # of the output


class Span(Struct, frozen=True):
    text: str
    marked: bool = False


class DiffLine(Struct, frozen=True):
    number: int
    spans: tuple[Span, ...]


class DiffRow(Struct, frozen=True):
    expected: DiffLine | None
    actual: DiffLine | None
    differs: bool


class Diff(Struct, frozen=True):
    """Both outputs side by side, around their first difference."""

    stream: str  # OUTPUT, ERROR_OUTPUT, or a file as `file_stream` names it
    rule: str
    rows: tuple[DiffRow, ...]
    continues: bool


def file_stream(name: str) -> str:
    return f"file {name}"


class Text(Struct, frozen=True):
    """This section of the evidence shows something that the program was given."""

    key: str  # in results.json
    title: str
    text: str


class ExpectedActual(Struct, frozen=True):
    """This section of the evidence sets what was expected beside what the program produced."""

    key: str  # in results.json
    title: str  # It follows "Expected" and "Your", as in "return value".
    expected: str | None
    actual: str | None  # None: the program produced none


class Turn(Struct, frozen=True):
    """A turn is one piece of a transcript. An aside is the grader's own remark."""

    text: str
    kind: Literal["printed", "typed", "aside"]


class Transcript(Struct, frozen=True):
    """This section of the evidence shows what was printed and typed, in order."""

    title: str
    turns: tuple[Turn, ...]
    step: int = 0  # the first step that was not done, counted from 1; 0 if there is none
    due: str = ""  # that step, in words


# A kind of case describes its evidence with these, and `report` alone renders and escapes them.
Section = Text | ExpectedActual | Transcript


class Evidence(Struct, frozen=True):
    """The evidence shows what went into a failed case and what came out. Long texts are cut."""

    args: tuple[str, ...] = ()
    stdin: str = ""
    expected: str | None = None
    actual: str | None = None  # None: the case does not run the program
    stderr: str = ""
    diff: Diff | None = None
    files: tuple[tuple[str, str], ...] = ()
    output_files: tuple[ExpectedActual, ...] = ()  # The key of each is the file's name.
    has_checker: bool = False  # What is expected is then only one of the right answers.
    sections: tuple[Section, ...] = ()  # what the kind of case adds

    @property
    def transcript(self) -> Transcript | None:
        """Return the transcript among the sections, if there is one."""
        return next((each for each in self.sections if isinstance(each, Transcript)), None)


class Counterexample(Struct, frozen=True):
    """The smallest input that was found to fail as a case does."""

    findings: tuple[Finding, ...]
    evidence: Evidence


class FailureSignature(Struct, frozen=True):
    """What a failed run did, as far as the comparison can see. See `explain/behaviour.py`."""

    digest: str
    numbers: tuple[str, ...] = ()  # kept apart, where they need only be near
    ending: str = ""  # the cause of its crash
    is_telling: bool = False  # whether it printed something of its own


class CaseResult(Struct, frozen=True):
    name: str
    group: str | None
    hidden: bool
    verdict: Verdict
    score: float
    max_score: float
    findings: tuple[Finding, ...] = ()
    time: float | None = None  # CPU seconds
    memory: int | None = None
    evidence: Evidence | None = None
    signature: FailureSignature | None = None
    counterexample: Counterexample | None = None
    generated: bool = False
    fault: FaultCause | None = None  # of an `error`, where it is known

    @property
    def is_redacted(self) -> bool:
        return self.hidden and self.evidence is None and self.verdict.is_failure

    def as_counterexample(self) -> Counterexample | None:
        """Only a wrong output reads differently on a smaller input."""
        findings = self.causes if self.verdict is Verdict.WRONG_OUTPUT else ()
        return Counterexample(findings, self.evidence) if self.evidence else None

    @property
    def is_shrunk(self) -> bool:
        return bool(self.counterexample and self.counterexample.evidence != self.evidence)

    @property
    def known_mistakes(self) -> tuple[Finding, ...]:
        return tuple(each for each in self.findings if each.kind == FindingKind.KNOWN_MISTAKE)

    @property
    def causes(self) -> tuple[Finding, ...]:
        """The findings that come from the run, as opposed to the suite's hints."""
        return tuple(each for each in self.findings if each.kind not in (*HINTS, FOR_STAFF))

    @property
    def is_partial(self) -> bool:
        return any(each.kind == FindingKind.PARTIAL_CREDIT for each in self.findings)

    @property
    def loses_points(self) -> bool:
        return self.verdict.is_failure or self.is_partial

    @property
    def remarks(self) -> tuple[Finding, ...]:
        """What a checker or an interactor says of a case that passed."""
        is_passed = self.verdict is Verdict.PASSED
        return tuple(
            each for each in self.findings if is_passed and each.kind != FindingKind.ALL_OR_NOTHING
        )


class Adjustment(Struct, frozen=True):
    """A step from the points of the cases to the score."""

    kind: Literal["late", "points", "score"]
    points: float
    reason: str


class Details(Struct, frozen=True):
    """The bulk of a grade."""

    build_log: str
    runs: list[tuple[Evidence | None, Counterexample | None]]  # of each case


class Grade(Struct, frozen=True):
    id: str
    name: str
    origin: str
    language: str | None
    cases: tuple[CaseResult, ...]
    notes: tuple[str, ...] = ()
    problem: str = ""  # why the program could not be run
    build_log: str = ""
    builds: int = 0
    runs: int = 0
    own_name: str = ""  # `origin`, as the student knows it
    submitted: datetime | None = None
    is_late: bool = False
    adjustments: tuple[Adjustment, ...] = ()
    comment: str = ""
    load_details: Callable[[], Details] | None = (
        None  # In a class, a grade lacks these until asked.
    )

    def with_details(self) -> "Grade":
        if self.load_details is None:
            return self
        details = self.load_details()
        cases = tuple(
            replace(case, evidence=evidence, counterexample=smallest)
            for case, (evidence, smallest) in zip(self.cases, details.runs, strict=True)
        )
        return replace(self, cases=cases, build_log=details.build_log, load_details=None)

    def is_blocked(self, case: CaseResult) -> bool:
        """Return True if the grade's `problem` is the reason for this result."""
        return bool(self.problem and case.findings and case.findings[0].message == self.problem)

    @property
    def case_score(self) -> float:
        return round_points(sum(case.score for case in self.cases))

    @property
    def score(self) -> float:
        return round_points(self.case_score + sum(each.points for each in self.adjustments))

    @property
    def max_score(self) -> float:
        return round_points(sum(case.max_score for case in self.cases))

    @property
    def passed(self) -> int:
        return sum(case.verdict is Verdict.PASSED for case in self.cases)

    @property
    def is_judged(self) -> bool:
        return all(case.verdict is not Verdict.ERROR for case in self.cases)

    @property
    def complete(self) -> bool:
        return self.is_judged or any(each.kind == "score" for each in self.adjustments)

    def group_scores(self) -> dict[str | None, tuple[float, float]]:
        """The score and maximum of each group, in the order of their first cases."""
        totals: dict[str | None, tuple[float, float]] = {}
        for case in self.cases:
            score, maximum = totals.get(case.group, (0, 0))
            totals[case.group] = (
                round_points(score + case.score),
                round_points(maximum + case.max_score),
            )
        return totals


class Protection(StrEnum):
    READING = "reading"
    ENVIRONMENT = "environment"
    WRITING = "writing"
    ATTRIBUTES = "attributes"
    STATE = "state"
    NETWORK = "network"
    SOCKETS = "sockets"
    SIGNALS = "signals"
    TRACING = "tracing"


class Isolation(Struct, frozen=True):
    missing: frozenset[Protection] = frozenset(Protection)

    @property
    def level(self) -> str:
        if len(self.missing) == len(Protection):
            return "none"
        return "partial" if self.missing else "full"


class Cluster(Struct, frozen=True):
    """Submissions that fail the same cases with the same wrong behaviour."""

    summary: str
    members: tuple[int, ...]  # places among the grades; the first is the example
    cases: tuple[int, ...]  # places of the failed cases; the first is the example
    is_known: bool = False  # One of the suite's mistakes reaches them already.
    program: str = ""  # the example's path from the suite's folder
    first_step: str = ""  # what must be done to have it there


class SuspectCase(Struct, frozen=True):
    """A case on which most programs agree with each other, and not with the suite."""

    case: int
    members: tuple[int, ...]
    ran: int


class GradebookIssue(Struct, frozen=True):
    """A student or a submission about which something is said of the gradebook."""

    id: str
    name: str
    reason: str


class Gradebook(Struct, frozen=True):
    content: bytes
    column: str
    maximum: float | None
    filled: int
    missing: tuple[GradebookIssue, ...]  # on the roster, with no submission
    unmatched: tuple[GradebookIssue, ...]
    left_alone: tuple[GradebookIssue, ...]
    replaced: tuple[GradebookIssue, ...]  # whose cell held another number


class CaseChange(Struct, frozen=True):
    name: str
    before: float | None  # None: there was no such case, or it was not graded
    after: float | None


class Change(Struct, frozen=True):
    id: str
    name: str
    kind: Literal["score", "new", "gone"]
    before: float | None
    after: float | None
    cases: tuple[CaseChange, ...] = ()
    steps: tuple[str, ...] = ()  # the kinds of adjustment that count differently


class Regrade(Struct, frozen=True):
    changes: tuple[Change, ...]
    max_before: float


class Withheld(Struct, frozen=True):
    """The hidden cases that a student pack lacks."""

    cases: int
    points: float


class Results(Struct, frozen=True):
    suite: str
    suite_argument: str  # names the suite in a command that repeats a case
    isolation: Isolation
    grades: tuple[Grade, ...]
    notes: tuple[str, ...] = ()
    clusters: tuple[Cluster, ...] = ()
    suspects: tuple[SuspectCase, ...] = ()
    gradebook: Gradebook | None = None
    participants: dict[str, str] = {}  # Moodle's number for each grade's id
    regrade: Regrade | None = None
    withheld: Withheld | None = None


def round_points(points: float) -> float:
    """Points as people write them: 18 for 18.0, and 0.3 for 0.1 + 0.2."""
    if type(points) is int:
        return points
    rounded = round(float(points), 6)
    return int(rounded) if rounded.is_integer() else rounded
