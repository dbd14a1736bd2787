"""This module grades one program on one case, by handing itself to the case's kind."""

import tempfile
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from grader.core.build import Build, Harness
from grader.core.encoding import decode, encode
from grader.core.errors import (
    Unrunnable,
    ValidatorBuildError,
    disk_full,
)
from grader.core.findings import FOR_STAFF, Finding
from grader.core.languages.model import Language
from grader.core.memo import Memo
from grader.core.model import Case, Suite, SuiteProgram
from grader.core.results import Verdict
from grader.grading.build.tools import installed_tool, moved_aside
from grader.grading.cache.runs import cached_run
from grader.grading.session import Session
from grader.judge.validators import gave_verdict
from grader.judge.verdict import not_graded, not_run
from grader.kinds.base import CaseOutcome, Code, RunKey, kind_of
from grader.sandbox.environment import strip_folder
from grader.sandbox.protocol import Job, Run
from grader.sandbox.scratch import disk_was_full
from grader.submissions.authored import code_files
from grader.submissions.harness import parts_of, with_harness
from grader.submissions.notebooks.module import authors_code, cell_at
from grader.submissions.program import Program

T = TypeVar("T")
Execute = Callable[[Job], AbstractContextManager[Run]]
# These are hidden from sanitizers, because reading them makes each report ten times slower.
_SYSTEMS_SYMBOLS = Path("/usr/lib/debug")


class CaseRunner(Struct, frozen=True, kw_only=True):
    """A runner gives a kind of case the program, the sandbox and the cache. It is a `Target`."""

    session: Session
    program: Program
    suite: Suite
    find_staff_build: Callable[[SuiteProgram], Build]
    find_bare_runner: "Callable[[Language], CaseRunner]"
    execute: Execute | None = None  # If set, it replaces the sandbox's usual way to run a job.
    explains: bool = True
    compilations: list[Harness | None] = []  # one item for each time that a compiler really ran
    _builds: Memo[Build] = field(default_factory=Memo)
    _memo: Memo[Any] = field(default_factory=Memo)

    def for_program(self, program: Program) -> Self:
        """Return a runner like this one for another program, with nothing built or run yet."""
        return replace(self, program=program, execute=None, _builds=Memo(), _memo=Memo())

    def executing(self, execute: Execute) -> Self:
        """Return a runner that shares only the builds, and has its jobs run in another way."""
        return replace(self, execute=execute, _memo=Memo())

    def build_for(self, cases: Iterable[Case]) -> Build | None:
        """Build the program by itself, if any of these cases runs it that way."""
        is_needed = any(kind_of(case).needs_build(self.language) for case in cases)
        return self.build() if is_needed else None

    def evaluate(self, case: Case) -> CaseOutcome:
        """Grade the program on a case. Errors become results, and are not raised.

        A generated case ends at its first failure, which is its smallest. If all its instances
        pass, it gets the lowest score among them.
        """
        if not case.generated:
            return self._evaluate_instance(case)
        outcomes = []
        for instance in case.generated:
            outcomes.append(deciding := self._evaluate_instance(instance))
            if deciding.result.verdict is not Verdict.PASSED:
                break
        else:
            deciding = min(outcomes, key=lambda each: each.result.score)
        result = replace(
            deciding.result,
            time=max(each.result.time or 0.0 for each in outcomes),
            memory=max(each.result.memory or 0 for each in outcomes) or None,
            counterexample=deciding.result.as_counterexample(),
            generated=True,
        )
        return deciding._replace(result=result, runs=sum(each.runs for each in outcomes))

    def _evaluate_instance(self, case: Case) -> CaseOutcome:
        try:
            return kind_of(case).evaluate(case, self)
        except Unrunnable as error:
            result = not_run(case, Verdict.BUILD_FAILED, error.reason)
            return CaseOutcome(case, result, refusal=error)
        except ValidatorBuildError as error:
            result = not_graded(case, error, Finding(FOR_STAFF, str(error.flaw)))
        except Exception as error:
            result = not_graded(case, error)
        return CaseOutcome(case, result)

    # The rest is what a kind of case may ask of its target.

    @property
    def language(self) -> Language:
        """Return the language that the program is written in."""
        return self.program.language

    @property
    def cases(self) -> tuple[Case, ...]:
        """Return all the suite's cases, whether they are selected or not."""
        return self.suite.cases + self.suite.unselected

    def parts(self) -> Mapping[Path, bytes]:
        """Read the sources and headers that a harness may use, with the suite's own last."""
        return self._read(parts_of(self.program))

    def sources(self) -> Mapping[Path, bytes]:
        """Read the author's own source files."""
        return self._read(self.program.own_files)

    def support_files(self) -> Mapping[Path, bytes]:
        """Read every file that the suite's `support` has put in the program's folder."""
        paths = (
            path for path in self.program.support_files if (self.program.folder / path).is_file()
        )
        return self._read(paths)

    def code(self) -> Code:
        """Read the source files that a check of the code itself looks at."""

        def read() -> Code:
            language, own, given = code_files(self.program)
            return Code(language, self._read(own), self._read(given))

        return self.once(Code, read)

    def locate(self, path: Path, line: int) -> str:
        """Return a line of `code` as the author knows it, such as "main.c, line 7"."""
        return cell_at(decode(self.code().own[path]), line) or f"{path.as_posix()}, line {line}"

    def _read(self, paths: Iterable[Path]) -> dict[Path, bytes]:
        read = {path: (self.program.folder / path).read_bytes() for path in paths}
        return {path: encode(authors_code(decode(data))) for path, data in read.items()}

    def build(self, harness: Harness | None = None) -> Build:
        """Return the program built by itself or with a harness, or else raise `Unrunnable`."""

        def compute() -> Build:
            program = with_harness(self.program.copy(), harness) if harness else self.program
            count = partial(self.compilations.append, harness)
            return self.session.builder.build(program, self.suite, count)

        return self._builds.get(harness, compute)

    def build_alone(self, harness: Harness, language: Language | None = None) -> Build:
        """Return a harness built with no program, by default in its language. A class shares it."""
        return self.find_bare_runner(language or self.language).build(harness)

    def build_tool(self, tool: str | SuiteProgram, words: tuple[str, ...]) -> Build:
        """Return a command of this machine or a program of the suite's, to run on a job's files."""
        folder = Path(tempfile.mkdtemp(dir=self.program.folder.parent))
        if isinstance(tool, SuiteProgram):
            return moved_aside(self.staff_build(tool), folder)
        program = installed_tool(tool, words, self.language, folder)
        return self.session.builder.build(program, self.suite)

    def with_flags(self, flags: tuple[str, ...]) -> "CaseRunner":
        """Return a copy of the program whose C or C++ compiler always gets these flags last."""

        def copy() -> CaseRunner:
            language = replace(self.language, last_flags=flags)
            suite = replace(self.suite, private=self.suite.private | {_SYSTEMS_SYMBOLS})
            program = replace(self.program.copy(), language=language)
            return replace(self.for_program(program), suite=suite)

        return self.once((CaseRunner, flags), copy)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return what `compute` gives. It is called once for all the cases that pass this key."""
        value: T = self._memo.get(key, compute)
        return value

    def staff_build(self, program: SuiteProgram) -> Build:
        """Return one of the suite's own programs, which is built when it is first needed."""
        return self.find_staff_build(program)

    @contextmanager
    def run(
        self, job: Job, key: RunKey, is_valid: Callable[[Run], bool] = lambda _run: True
    ) -> Iterator[Run]:
        """Run a job in the sandbox, or take its run from the cache."""
        with cached_run(self.session.cache, job, key, self._execute, is_valid) as run:
            yield _without_scratch_paths(run)

    def run_validator(self, job: Job, key: RunKey) -> Run:
        """Run an output validator in the sandbox, or take its run from the cache."""

        def execute(job: Job) -> AbstractContextManager[Run]:
            return nullcontext(self.session.sandbox.run_validator(job))

        with cached_run(self.session.cache, job, key, execute, gave_verdict) as run:
            return _without_scratch_paths(run)

    @contextmanager
    def _execute(self, job: Job) -> Iterator[Run]:
        with (self.execute or self.session.sandbox.running)(job) as run:
            if disk_was_full(run.stderr, job.bounds.disk):
                raise disk_full()
            yield run


def _without_scratch_paths(run: Run) -> Run:
    if run.peer:
        run = replace(run, peer=_without_scratch_paths(run.peer))
    return replace(run, stderr=strip_folder(run.stderr, run.folder)) if run.stderr else run
