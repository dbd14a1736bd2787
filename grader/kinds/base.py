"""This module defines the seam between the engine and the kinds of case.

The engine knows a kind only as a `CaseKind`, and a kind knows a submission only as a `Target`.
A kind that runs the program once for each case extends `run_kind.RunKind`, which does most of it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from msgspec import Struct

from grader.core.build import Build, Harness
from grader.core.errors import Unrunnable
from grader.core.languages.model import Language
from grader.core.model import Case, Needs, Suite, SuiteProgram
from grader.core.results import CaseResult, Rubric
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_writer import Keys
from grader.sandbox.protocol import Job, Run

T = TypeVar("T")
# It copies a program of the staff's into an export, and returns its path there.
CopyProgram = Callable[[SuiteProgram], str]


class KindKeys(NamedTuple):
    """These are the suite keys that a kind adds. The loader and the editor's schema read them."""

    # The spec has a field for each key, with its type and description, and None as its default.
    spec: type[Struct] | None = None
    inherited: tuple[str, ...] = ()  # A group or the suite may set these; "" turns one off.
    per_input: tuple[str, ...] = ()  # They may also stand in an item of `generate.inputs`.
    program_text: tuple[str, ...] = ()  # YAML must not take a # or a comma out of their text.
    synonyms: Mapping[str, str] = {}  # other graders' words for them, for "did you mean"


class ParseContext(NamedTuple):
    """This is one entry of `cases`, as a kind gets it to parse."""

    spec: Any  # It has an attribute for every key of a case, with inherited values filled in.
    node: Node  # It knows the line of each key, for error messages.
    languages: tuple[Language, ...]
    reference: Path | None = None  # the solution's file or folder


class RunKey(Struct, frozen=True):
    """A run key holds what decides a job's outcome, apart from the job's own values."""

    builds: tuple[str, ...]  # the identities of the programs that take part
    repeat: int = 0
    answer_digest: str = ""
    script: object = None  # all that decides what the job's script types


class Code(NamedTuple):
    """This is a program's source code, for a check of the code itself."""

    language: Language  # For a Makefile, this is the language that it builds.
    own: Mapping[Path, bytes]  # what the author wrote, without tests and earlier versions
    given: Mapping[Path, bytes]  # the suite's support files, and untouched starter files


class Target(Protocol):
    """A target is the program that is graded. `grading.case_runner.CaseRunner` implements it."""

    @property
    def language(self) -> Language:
        """Return the language that the program is written in."""

    @property
    def cases(self) -> tuple[Case, ...]:
        """Return all the suite's cases, whether they are selected or not."""

    @property
    def explains(self) -> bool:
        """Return False if nobody will read why a case failed, so that only its verdict matters."""

    def parts(self) -> Mapping[Path, bytes]:
        """Return the sources and headers that a harness may use, with the suite's own last."""

    def sources(self) -> Mapping[Path, bytes]:
        """Return the author's own source files. This works even if the build failed."""

    def support_files(self) -> Mapping[Path, bytes]:
        """Return every file that the suite's `support` has put in the program's folder."""

    def code(self) -> Code:
        """Return the source files that a check of the code itself looks at."""

    def locate(self, path: Path, line: int) -> str:
        """Return a line of `code` as the author knows it, such as "main.c, line 7"."""

    def build(self, harness: Harness | None = None) -> Build:
        """Return the program built by itself or with a harness, or else raise `Unrunnable`.

        Each is built once, however many cases ask for it.
        """

    def build_alone(self, harness: Harness, language: Language | None = None) -> Build:
        """Return a harness built with no program, by default in its language. A class shares it."""

    def build_tool(self, tool: str | SuiteProgram, words: tuple[str, ...]) -> Build:
        """Return a command of this machine or a program of the suite's, to run on a job's files.

        The tool may read the other tools and the absolute paths among `words`.
        """

    def with_flags(self, flags: tuple[str, ...]) -> "Target":
        """Return a copy of the program whose C or C++ compiler always gets these flags last."""

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return what `compute` gives. It is called once for all the cases that pass this key."""

    def staff_build(self, program: SuiteProgram) -> Build:
        """Return one of the suite's own programs, built."""

    def run(
        self, job: Job, key: RunKey, is_valid: Callable[[Run], bool] = ...
    ) -> AbstractContextManager[Run]:
        """Run a job confined, or take its run from the cache. Only a valid run is cached.

        Use the outputs inside the block, because large ones are held in memory one at a time.
        """

    def run_validator(self, job: Job, key: RunKey) -> Run:
        """Run an output validator, or take its run from the cache. This may be nested in `run`."""


class Solutions(Protocol):
    """These are the programs that a kind may try its cases on before anybody is graded."""

    def reference(self, case: Case) -> Target | None:
        """Return the case's reference, if it has one."""

    def empty(self, language: str) -> Target:
        """Return a program in this language that has only the suite's support files."""


class CaseOutcome(NamedTuple):
    """An outcome is a case's result, with the facts that scheduling and diagnosis go by."""

    case: Case  # of a generated case, the instance that decided the result
    result: CaseResult
    runs: int = 0  # how often the program was really executed
    run: Run | None = None  # without its outputs
    output_size: int = 0
    fingerprint: int = 0  # a hash of all that the run produced
    refusal: Unrunnable | None = None  # why the code that the case needs could not be built


@dataclass(frozen=True)
class CaseKind(ABC):
    """A kind of case knows how to read, grade and export its cases.

    A kind is a frozen dataclass. Each case has an instance, whose fields hold what the kind's own
    keys say. It must give `parse`, `dump` and `evaluate`; the other members have defaults.
    """

    # This says why the entry's cases could not be listed. Its verdict is then `error`.
    listing_fault: str = field(default="", kw_only=True)

    keys: ClassVar[KindKeys] = KindKeys()
    finding_kinds: ClassVar[tuple[StrEnum, ...]] = ()  # those that it adds to `FindingKind`

    # These traits tell the engine what it may do with a case of this kind.
    runs_program: ClassVar[bool] = False  # It may have stdin, args and so on.
    tests_behaviour: ClassVar[bool] = False  # It runs the author's code, as a whole or in part.
    uses_checker: ClassVar[bool] = False  # A checker under `compare` applies to it.
    uses_input_validator: ClassVar[bool] = False
    is_repeatable: ClassVar[bool] = False  # If a second run differs, the program is unstable.
    can_shrink: ClassVar[bool] = False  # Another `stdin` and the reference's output make a case.
    rejects_early: ClassVar[bool] = False  # It may find the output wrong while the program runs.

    @classmethod
    @abstractmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the kind's own keys, or return None if the case has none of them."""

    @classmethod
    def check_inherited(cls, spec: Any, node: Node) -> None:
        """Refuse a faulty inherited key where it is written, even if no case ends up with it."""
        return

    @classmethod
    def configure(cls, suite: Suite) -> Suite:
        """Return a suite that has just been read, with what this kind's cases imply for it."""
        return suite

    @classmethod
    def expand(cls, suite: Suite, solutions: Solutions) -> Suite:
        """Return the suite with each entry that is not listed yet replaced by its cases.

        If the machine is to blame that this fails, the entry stays, and has a `listing_fault`.
        """
        return suite

    @property
    def is_listed(self) -> bool:
        """Return False if the entry stands for several cases, which only running code can list."""
        return True

    @abstractmethod
    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return the keys from which `parse` would read this instance back."""

    @abstractmethod
    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Grade one program on the case.

        A failed result needs a signature, by which it is grouped and matched with known mistakes.
        """

    @property
    def needs(self) -> Needs:
        """Return the staff programs, names and entry point that the case needs."""
        return Needs(entry_point=False)

    @property
    def rubric(self) -> Rubric | None:
        """Return the rubric, which may be empty, if a person marks the case. No program is run."""
        return None

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return the text that the kind's own keys give to the program."""
        return ()

    def output_validator(self, case: Case) -> SuiteProgram | None:
        """Return the program that judges the case's output by the Kattis protocol, if any."""
        return case.checker

    def needs_reference(self, case: Case) -> bool:
        """Return True if the case leaves an expected result for the reference to supply."""
        return False

    def complete(self, case: Case, reference: Target) -> Case | CaseResult:
        """Return the case with the reference's results filled in, or how the reference fails it."""
        return case

    def needs_build(self, language: Language) -> bool:
        """Return True if the case runs the program as it is built by itself, with no harness."""
        return self.runs_program

    def supports(self, language: Language) -> bool:
        """Return False if no program in this language can pass a case of this kind."""
        return True

    def advice_if_unchecked(self, case: Case) -> str:
        """Return what to change if code that does nothing passes the case, and otherwise ""."""
        return ""

    def lint(self, case: Case) -> Iterable[str]:
        """Return advice about the case for `grader verify`."""
        return ()


def kind_of(case: Case) -> CaseKind:
    """Return the case's kind, typed with all its methods, which `core` cannot name."""
    assert isinstance(case.kind, CaseKind)
    return case.kind
