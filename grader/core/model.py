"""What goes into grading: suites, languages and submissions."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from pathlib import Path, PurePath
from typing import Literal

from msgspec import Struct

from grader.core.errors import FileLocation
from grader.core.languages.model import Language
from grader.core.results import FailureSignature, Withheld

MEGABYTE = 1 << 20


class Limits(Struct, frozen=True):
    time: float = 2.0  # CPU seconds
    memory: int = 256 * MEGABYTE
    output: int = 8 * MEGABYTE  # both streams together
    wall: float | None = None  # None: it follows from `time`
    disk: int = 256 * MEGABYTE
    processes: int = 256  # threads count too
    build: float = 30.0


# For a suite's generators, validators, checkers and interactors.
TOOL_LIMITS = Limits(time=10, memory=1024 * MEGABYTE, output=64 * MEGABYTE)


class Tolerance(Struct, frozen=True):
    """A number passes when it is within either bound."""

    absolute: Decimal = Decimal(0)
    relative: Decimal = Decimal(0)


class Comparison(Struct, frozen=True):
    mode: str = "lines"
    ignore_case: bool = False
    tolerance: Tolerance | None = None
    ignore: tuple[str, ...] = ()


class Group(Struct, frozen=True):
    name: str
    needs: tuple[str, ...] = ()
    all_or_nothing: bool = False


class SuiteProgram(Struct, frozen=True):
    """A program of the suite's own, and the line that names it."""

    role: str
    path: Path
    location: FileLocation
    args: tuple[str, ...] = ()  # of a checker or an interactor, after the protocol's own
    terminal: bool = False  # of an interactor: the submission need not flush its output

    def __str__(self) -> str:
        return f"the {self.role}" + f" {self.path.name}" * (self.path.name != self.role)


class Mistake(Struct, frozen=True):
    program: SuiteProgram
    hint: str


class RecordedMistake(Struct, frozen=True):
    """A known mistake without its source."""

    hint: str
    failures: dict[
        str, FailureSignature | None
    ]  # by the case's name; None if it left nothing to match


class Pack(Struct, frozen=True):
    """What an exported suite knows of the one that it was made from."""

    withheld: Withheld | None = None
    mistakes: tuple[RecordedMistake, ...] = ()
    folder: Path | None = None  # of its own files


class Generation(Struct, frozen=True):
    program: SuiteProgram
    count: int
    binary: bool
    other_keys: bytes = b"{}"  # those of its case, in JSON, for a plain case that is judged alike


class Step(Struct, frozen=True):
    kind: Literal["expect", "expect_regex", "send"]
    text: str


class Value(Struct, frozen=True, array_like=True):
    """What a function returned, as data. No code of a student's takes part in comparing it."""

    kind: str  # a built-in type's name, or "other"
    text: str = ""
    items: "tuple[Value, ...]" = ()  # of a dict, tuples of a key and its value


class Call(Struct, frozen=True):
    expression: str
    names: tuple[str, ...]  # that it takes from outside itself


class RequiredNames(Struct, frozen=True):
    """What a suite's cases call."""

    names: frozenset[str] = frozenset()
    is_all: bool = False  # No case starts the program as a whole.


class Case(Struct, frozen=True):
    name: str
    location: FileLocation
    group: str | None = None
    points: float = 1
    hidden: bool = False
    hint: str = ""
    args: tuple[str, ...] = ()
    stdin: bytes = b""
    stdout: bytes | None = None  # None: not judged, or still to come from the reference
    is_answered: bool = False  # `stdout` came from the reference
    stderr: bytes | None = None
    exit: int | None = 0  # None: any status, though no signal
    files: tuple[tuple[str, bytes], ...] = ()
    output_files: tuple[tuple[str, bytes | None], ...] = ()  # None: to come from the reference
    dialogue: tuple[Step, ...] = ()
    call: Call | None = None
    returns: Value | None = None
    compare: Comparison = Comparison()
    checker: SuiteProgram | None = None
    interactor: SuiteProgram | None = None  # It gets `stdin` and `stdout`, as files.
    limits: Limits = Limits()
    input_validator: SuiteProgram | None = None
    generate: Generation | None = None
    repeat: int = 0  # Cases that are the same to a program are told apart, so that each is run.
    # One plain case for each input that `generate` gave, shortest first, once they are made.
    generated: "tuple[Case, ...]" = ()

    @property
    def instances(self) -> "tuple[Case, ...]":
        return self.generated or (self,)

    @property
    def is_conversation(self) -> bool:
        return bool(self.dialogue or self.interactor)

    @property
    def typing(self) -> tuple[str, ...]:
        return tuple(step.text for step in self.dialogue if step.kind == "send")

    @property
    def referee(self) -> SuiteProgram | None:
        return self.interactor or self.checker

    @property
    def leaves_answer_open(self) -> bool:
        """Whether a reference has anything to add."""
        lacks_output = self.stdout is None and not self.is_conversation
        lacks_file = any(text is None for _, text in self.output_files)
        return lacks_output or lacks_file or bool(self.call and self.returns is None)


class Penalty(Struct, frozen=True):
    amount: float
    is_percentage: bool  # of the suite's maximum


class Late(Struct, frozen=True):
    due: datetime  # with no zone if the suite names none
    per_day: Penalty
    at_most: Penalty | None
    location: FileLocation


class Suite(Struct, frozen=True):
    name: str
    path: Path
    cases: tuple[Case, ...]
    groups: tuple[Group, ...]  # each after those that it needs
    languages: tuple[Language, ...]
    reference: SuiteProgram | None = None
    mistakes: tuple[Mistake, ...] = ()
    support: tuple[Path, ...] = ()
    limits: Limits = Limits()  # for the build; each case has its own
    late: Late | None = None
    pack: Pack | None = None
    private: frozenset[Path] = frozenset()  # what no program may read

    @property
    def programs(self) -> tuple[Path, ...]:
        """Code of the staff's that could pass for a student's. A mistake may really be one's."""
        by_language = (path for language in self.languages for path in language.support)
        own = (each.path for each in self.own_programs if each.role != "mistake")
        return (*own, *self.support, *by_language)

    @property
    def own_programs(self) -> tuple[SuiteProgram, ...]:
        named = [self.reference, *(mistake.program for mistake in self.mistakes)]
        for case in self.cases:
            named += [case.input_validator, case.generate.program if case.generate else None]
            named += [case.checker, case.interactor]
        return tuple({(each.role, each.path): each for each in named if each}.values())

    @property
    def called(self) -> RequiredNames:
        calls = [case.call for case in self.cases if case.call]
        names = frozenset(name for call in calls for name in call.names)
        return RequiredNames(names, len(calls) == len(self.cases))


class Platform(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"
    GIT = "git"


class Part(Struct, frozen=True):
    source: Path
    name: str  # in the submission; empty for a folder that holds it


class Submission(Struct, frozen=True):
    id: str
    name: str
    path: Path
    origin: str  # the path as a person would type it; `path` may lie in a scratch folder
    notes: tuple[str, ...] = ()
    leave_out: tuple[Path, ...] = ()  # files that lie inside it but are not the student's
    fault: str = ""  # why it cannot be graded, through no fault of the student's
    refusal: str = ""  # why it is not even looked at
    parts: tuple[Part, ...] = ()  # from a platform's download; `path` is then the first
    aliases: tuple[str, ...] = ()  # further ids of the student's
    submitted: datetime | None = None  # with no zone, it is the course's local time
    is_marked_late: bool = False
    is_from_platform: bool = False

    @property
    def sources(self) -> tuple[Path, ...]:
        return tuple(part.source for part in self.parts) or (self.path,)

    @property
    def own_name(self) -> str:
        """What the student would call it in a command."""
        if not self.parts:
            return PurePath(self.origin).name
        return (len(self.parts) == 1 and self.parts[0].name) or "."


class Access(Struct, frozen=True, cache_hash=True):
    """What a confined program may read. Of the real paths above a file, the nearest decides."""

    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    links: tuple[Path, ...] = ()  # the symbolic links by which the readable paths are known
    search_path: str = ""


class Build(Struct, frozen=True):
    """A program that is ready to run, in any copy of `folder`."""

    language: Language
    folder: Path
    command: tuple[str, ...]
    access: Access
    sources: tuple[Path, ...] = ()  # the author's own, relative to `folder`
    main: Path = Path()
    definitions: dict[str, Path] = {}  # the file of each name that the suite calls
    identity: str = ""  # of all that went into it; empty if its runs are not to be cached
