"""This module defines the results of a whole class. A check is a class of one submission.

Their text is raw, so each report must escape it.
"""

from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.core.results import Grade, Withheld


class Protection(StrEnum):
    """A `Protection` names one thing that the sandbox can keep a program away from."""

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
    """An `Isolation` lists the protections that the sandbox could not give."""

    missing: frozenset[Protection] = frozenset(Protection)

    @property
    def level(self) -> str:
        """Return how well programs were confined: "full", "partial" or "none"."""
        if len(self.missing) == len(Protection):
            return "none"
        return "partial" if self.missing else "full"


class Cluster(Struct, frozen=True):
    """A `Cluster` is a group of submissions that fail the same cases in the same way."""

    summary: str
    members: tuple[int, ...]  # indexes into the grades
    cases: tuple[int, ...]  # indexes of the failed cases


class Cause(Struct, frozen=True):
    """A `Cause` is one mistake, with all who make it, whatever else they get wrong."""

    summary: str
    members: tuple[int, ...]  # indexes into the grades
    cases: tuple[int, ...]  # indexes of the cases that show it; the first is the example
    example: int  # the member who shows it best
    label: str = ""  # the words before a wrong number
    program: str = ""  # the example's path from the suite's folder
    first_step: str = ""  # what staff must do first to have the example at that path

    @property
    def is_shared(self) -> bool:
        """Return True if more than one student makes the mistake."""
        return len(self.members) > 1


class SuspectCase(Struct, frozen=True):
    """A `SuspectCase` is a case on which most programs agree with each other but not the suite."""

    case: int  # an index into the cases
    members: tuple[int, ...]  # indexes of the grades that agree
    ran: int  # how many programs ran the case


class GradebookIssue(Struct, frozen=True):
    """A `GradebookIssue` names a student or submission whose gradebook entry needs a look."""

    id: str
    name: str
    reason: str


class Gradebook(Struct, frozen=True):
    """A `Gradebook` holds the roster file with the scores filled in, and the issues found."""

    content: bytes
    column: str
    maximum: float | None
    filled: int
    missing: tuple[GradebookIssue, ...]  # on the roster, with no submission
    unmatched: tuple[GradebookIssue, ...]
    left_alone: tuple[GradebookIssue, ...]
    replaced: tuple[GradebookIssue, ...]  # Their cells held a different number before.
    above_maximum: tuple[GradebookIssue, ...] = ()


class CaseChange(Struct, frozen=True):
    """A `CaseChange` holds the points for one case before and after a regrade."""

    name: str
    before: float | None  # None: there was no such case, or it was not graded
    after: float | None


class Change(Struct, frozen=True):
    """A `Change` says how one submission's grade differs from the previous grading."""

    id: str
    name: str
    kind: Literal["score", "new", "gone"]
    before: float | None
    after: float | None
    cases: tuple[CaseChange, ...] = ()
    steps: tuple[str, ...] = ()  # the kinds of adjustment whose points have changed


class Regrade(Struct, frozen=True):
    """A `Regrade` lists what has changed since the previous grading."""

    changes: tuple[Change, ...]
    max_before: float


class Results(Struct, frozen=True):
    """`Results` holds everything that the reports show about one check or one class."""

    suite: str
    suite_argument: str  # names the suite in a command that repeats a case
    isolation: Isolation
    grades: tuple[Grade, ...]
    notes: tuple[str, ...] = ()
    clusters: tuple[Cluster, ...] = ()
    causes: tuple[Cause, ...] = ()
    suspects: tuple[SuspectCase, ...] = ()
    gradebook: Gradebook | None = None
    participants: dict[str, str] = {}  # Moodle's number for each grade's id
    regrade: Regrade | None = None
    withheld: Withheld | None = None
    full_names: dict[str, str] = {}  # the roster's, by id, where a download has only "doejane"

    def with_full_names(self) -> "Results":
        """Return the results with the names that people know, for pages and not for tables."""
        grades = (replace(g, name=self.full_names.get(g.id, g.name)) for g in self.grades)
        return replace(self, grades=tuple(grades))
