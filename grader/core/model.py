"""This module defines a suite and its cases, as frozen types."""

from collections.abc import Collection
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import FileLocation
from grader.core.languages.model import Language
from grader.core.results import FailureSignature, Rubric, Withheld

MEGABYTE = 1 << 20


class Limits(Struct, frozen=True):
    """The limits say what one run of a program may use, in seconds and bytes."""

    time: float = 2.0  # CPU seconds
    memory: int = 256 * MEGABYTE
    output: int = 8 * MEGABYTE  # both streams together
    wall: float | None = None  # None: it is worked out from `time`
    disk: int = 256 * MEGABYTE
    processes: int = 256  # threads count too
    build: float = 30.0
    # With more, endless recursion in Java would time out before it overflows. macOS allows no more.
    stack: int = 64 * MEGABYTE


# These limits apply to a suite's generators, validators, checkers and interactors.
TOOL_LIMITS = Limits(time=10, memory=1024 * MEGABYTE, output=64 * MEGABYTE)


class Tolerance(Struct, frozen=True):
    """A number passes when it is within either of these bounds."""

    absolute: Decimal = Decimal(0)
    relative: Decimal = Decimal(0)


class Comparison(Struct, frozen=True):
    """A comparison says which differences between two outputs count."""

    mode: str = "lines"
    ignore_case: bool = False
    tolerance: Tolerance | None = None
    ignore: tuple[str, ...] = ()


class Group(Struct, frozen=True):
    """A group of cases can wait for other groups, and can be scored as a whole."""

    name: str
    needs: tuple[str, ...] = ()
    all_or_nothing: bool = False


class SuiteProgram(Struct, frozen=True):
    """This is a program of the staff's, such as the reference or a checker."""

    role: str
    path: Path
    location: FileLocation  # the line of the suite that names it
    args: tuple[str, ...] = ()  # An output validator gets these after the protocol's own.
    files: tuple[tuple[str, bytes], ...] = ()  # An export writes these in place of `path`.
    part: str = ""  # For a solution, this is the `program` that is looked up in `path`.

    def __str__(self) -> str:
        if self.path.name == self.role:
            return f"the {self.role}"
        return f"the {self.role} {self.path.name}"


class Mistake(Struct, frozen=True):
    """A known mistake is a wrong solution, with a hint for students who fail in the same way."""

    program: SuiteProgram
    hint: str


class RecordedMistake(Struct, frozen=True):
    """A pack stores a known mistake in this form, without its source. Keep the field names."""

    hint: str
    failures: dict[str, FailureSignature | None]  # by case name; None if the case was not run
    wrong_lines: dict[str, tuple[str, ...]] = {}  # by case name, digests of the lines it gets wrong


class Pack(Struct, frozen=True):
    """A pack holds what an exported suite knows about the suite that it was made from."""

    withheld: Withheld | None = None
    mistakes: tuple[RecordedMistake, ...] = ()
    folder: Path | None = None  # where the pack's own files are
    examples: dict[str, str] = {}  # by case name, a correct output where a pattern is expected


class Generation(Struct, frozen=True):
    """A generation says which program makes a case's inputs, and how many."""

    program: SuiteProgram
    count: int
    binary: bool
    other_keys: bytes = b"{}"  # the case's other keys as JSON, to suggest a case like it


class RequiredNames(Struct, frozen=True):
    """These are the names that a suite expects a submission to define, or to use."""

    names: frozenset[str] = frozenset()  # of functions and classes
    modules: frozenset[str] = frozenset()  # that unit tests import
    is_all: bool = False  # No case starts the program as a whole, so it needs no entry point.
    title: str = ""  # the assignment's name, which the program's file may have too
    files: frozenset[str] = frozenset()  # the input files that cases supply
    languages: frozenset[str] = frozenset()  # With `is_all`, only these can pass the cases.
    program: str = ""  # the `program` that the names are for
    other_programs: tuple[str, ...] = ()
    any_name: bool = True  # If no file has the program's name, a file of another name will do.
    any_language: bool = False  # The program's extension is only a preference.


class Needs(NamedTuple):
    """These are the things that must exist before a case can be graded."""

    programs: tuple[SuiteProgram, ...] = ()
    names: tuple[str, ...] = ()  # that the submission must define
    entry_point: bool = True
    paths: tuple[Path, ...] = ()  # further files of the staff's, which are never a student's work
    modules: tuple[str, ...] = ()  # the submission's modules or packages that the case imports
    pip: tuple[str, ...] = ()  # packages of the grader's own that programs borrow
    syntax_trees: bool = False  # The case parses the submission's code.


class Kind(Protocol):
    """This is all that `core` knows of a kind of case. `kinds.base.CaseKind` has the rest."""

    @property
    def needs(self) -> Needs:
        """Return what a case of this kind needs."""

    @property
    def rubric(self) -> Rubric | None:
        """Return the rubric if a person marks the case, and None if the grader judges it."""

    def supports(self, language: Language) -> bool:
        """Return False if no program in this language can pass a case of this kind."""


class Case(Struct, frozen=True, kw_only=True):
    """A case is one entry of a suite, with all that it inherits filled in."""

    name: str
    location: FileLocation
    kind: Kind  # It also holds the keys that only this kind has, such as a dialogue's steps.
    group: str | None = None
    points: float = 1
    hidden: bool = False
    hint: str = ""
    program: str = ""  # which of the assignment's programs it tests; empty if none is named
    reference: SuiteProgram | None = None  # the solution for that program

    # The fields from here on are for kinds that run the program. First comes what it is given.
    args: tuple[str, ...] = ()
    stdin: bytes = b""
    files: tuple[tuple[str, bytes], ...] = ()
    limits: Limits = Limits()
    input_validator: SuiteProgram | None = None
    repeat: int = 0  # Cases with equal inputs get different numbers, so that each is really run.
    answer_digest: str = ""  # of what the reference gave; runs are cached under it

    # These say what the program must do.
    stdout: bytes | None = None  # None: not judged, or still to come from the reference
    is_answered: bool = False  # `stdout` came from the reference.
    stderr: bytes | None = None
    exit: int | None = 0  # None: any status, though no signal
    output_files: tuple[tuple[str, bytes | None], ...] = ()  # None: to come from the reference
    compare: Comparison = Comparison()
    checker: SuiteProgram | None = None
    memcheck: bool = False  # A C or C++ program must also use memory rightly.

    generate: Generation | None = None
    generated: "tuple[Case, ...]" = ()  # one case for each generated input, shortest first

    @property
    def is_manual(self) -> bool:
        """Return True if a person marks the case."""
        return self.kind.rubric is not None

    @property
    def instances(self) -> "tuple[Case, ...]":
        """Return the cases that are really run: the generated ones, or else this one."""
        return self.generated or (self,)

    @property
    def grading_programs(self) -> tuple[SuiteProgram, ...]:
        """Return the staff's programs that are run whenever a submission is graded on this case."""
        return tuple(filter(None, (self.checker, *self.kind.needs.programs)))


class Penalty(Struct, frozen=True):
    """A penalty is a number of points, or a percentage of the suite's maximum."""

    amount: float
    is_percentage: bool


class Late(Struct, frozen=True):
    """The late policy has a deadline, and says what each day after it costs."""

    due: datetime  # It has no time zone if the suite names none.
    per_day: Penalty
    at_most: Penalty | None
    location: FileLocation


class Packages(Struct, frozen=True):
    """These are the packages that a suite's programs need, and that exports install."""

    pip: tuple[str, ...] = ()  # each with any versions, as in pandas>=2
    apt: tuple[str, ...] = ()

    @property
    def pip_arguments(self) -> str:
        """Return the pip packages as words of a command, for any shell."""
        return " ".join(
            name if name.replace("-", "").isalnum() else f'"{name}"' for name in self.pip
        )


class Suite(Struct, frozen=True, kw_only=True):
    """A suite holds everything that a suite file says, checked and with its paths resolved."""

    name: str
    path: Path
    cases: tuple[Case, ...]
    groups: tuple[Group, ...] = ()  # Each group comes after those that it needs.
    languages: tuple[Language, ...]
    reference: SuiteProgram | None = None  # as the top of the suite names it; each case has its own
    mistakes: tuple[Mistake, ...] = ()
    support: tuple[Path, ...] = ()
    starter: Path | None = None  # the folder that students start from
    withheld: frozenset[Path] = frozenset()  # support and starter files that give answers away
    limits: Limits = Limits()  # for the build; each case has its own
    packages: Packages = Packages()
    late: Late | None = None
    gives_advice: bool = True
    pack: Pack | None = None
    private: frozenset[Path] = frozenset()  # what no program may read
    case_files: frozenset[Path] = frozenset()  # that the cases take their text from
    unselected: tuple[Case, ...] = ()  # These are not graded, but the hidden ones stay secret.
    hidden_inputs: frozenset[bytes] = frozenset()  # digests, filled in when it is prepared

    def select(self, names: Collection[str]) -> "Suite":
        """Return the suite with only the named cases left to grade."""
        cases = tuple(case for case in self.cases if case.name in names)
        others = tuple(case for case in self.cases if case.name not in names)
        return replace(self, cases=cases, unselected=self.unselected + others)

    @property
    def programs(self) -> tuple[Path, ...]:
        """Return the paths of staff code that must not be taken for a student's.

        Known mistakes are left out, because one may really be a student's submission.
        """
        by_language = (path for language in self.languages for path in language.support)
        own = (each.path for each in self.own_programs if each.role != "mistake")
        needed = dict.fromkeys(path for case in self.cases for path in case.kind.needs.paths)
        return (*own, *self.support, *by_language, *filter(None, [self.starter]), *needed)

    @property
    def solutions(self) -> tuple[Path, ...]:
        """Return the files and folders that hold an attempt at the task, right or not."""
        named = (each for each in self.own_programs if each.role in ("reference", "mistake"))
        return (*(each.path for each in named), *filter(None, [self.starter]))

    def supplied_files(self) -> list[Path]:
        """Return the real path of each file that the suite puts in a program's folder."""
        tops = (*self.support, *(path for language in self.languages for path in language.support))
        tops += (self.starter,) if self.starter else ()
        return [at.resolve() for top in tops for at in (top, *top.rglob("*")) if at.is_file()]

    @property
    def automatic(self) -> tuple[Case, ...]:
        """Return the cases that the grader judges. Those that a person marks test no program."""
        return tuple(case for case in self.cases if not case.is_manual)

    @property
    def program_names(self) -> tuple[str, ...]:
        """Return each `program` that the cases test, in order. "" stands for an unnamed one."""
        return tuple(dict.fromkeys(case.program for case in self.automatic)) or ("",)

    def cases_of(self, program: str) -> list[Case]:
        """Return the cases that test this program."""
        return [case for case in self.automatic if case.program == program]

    @property
    def references(self) -> tuple[SuiteProgram, ...]:
        """Return the references of the cases, once for each program that is looked up in them."""
        named = filter(None, (case.reference for case in self.cases))
        return tuple({(each.path, each.part): each for each in named}.values())

    @property
    def own_programs(self) -> tuple[SuiteProgram, ...]:
        """Return every program that the suite names, once for each role and part that it has."""
        parts = self.program_names
        named = [self.reference, *(case.reference for case in self.unselected + self.cases)]
        named += [replace(each.program, part=part) for each in self.mistakes for part in parts]
        for case in self.cases:
            named += [case.input_validator, case.generate.program if case.generate else None]
            named += case.grading_programs
        return tuple({(each.role, each.path, each.part): each for each in named if each}.values())

    def required_names(self, program: str = "") -> RequiredNames:
        """Return the names that the cases of one program expect a submission to have."""
        # The cases that are not selected count too, so that a selection runs the same program.
        every_case = [case for case in self.cases + self.unselected if not case.is_manual]
        cases = [case for case in every_case if case.program == program]
        others = tuple(sorted({case.program for case in every_case} - {program}))
        needs = [case.kind.needs for case in cases]
        is_all = not any(each.entry_point for each in needs)
        return RequiredNames(
            names=frozenset(name for each in needs for name in each.names),
            modules=frozenset(name for each in needs for name in each.modules),
            is_all=is_all,
            title=self.name,
            # A hidden case's files are left out, since a note could give their names away.
            files=frozenset(name for case in cases if not case.hidden for name, _ in case.files),
            languages=frozenset(
                language.name
                for language in self.languages
                if is_all and all(case.kind.supports(language) for case in cases)
            ),
            program=program,
            other_programs=others,
            any_name=not others,
        )
