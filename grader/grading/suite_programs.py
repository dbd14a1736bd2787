"""This module runs the staff's programs. Each is built when first needed, and is confined."""

import dataclasses
import hashlib
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Build
from grader.core.encoding import as_unix_text
from grader.core.errors import (
    GraderFault,
    MissingProgram,
    Unrunnable,
    UserError,
    ValidatorBuildError,
)
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.memo import Memo
from grader.core.model import TOOL_LIMITS, Case, Mistake, Suite, SuiteProgram
from grader.core.results import CaseResult, Verdict
from grader.core.text import clip, quote
from grader.grading.cache.entries import Cache, key_of
from grader.grading.case_runner import CaseRunner
from grader.grading.session import Session
from grader.grading.solutions import stage_solution
from grader.judge.transcript import turns_of
from grader.judge.verdict import not_run
from grader.kinds.base import kind_of
from grader.kinds.registry import DEFAULT_KIND
from grader.kinds.run_kind import run_kind_of
from grader.submissions.program import Program, prepare_program
from grader.submissions.single import one_submission
from grader.submissions.staging import copy_support_files, files_under

_SOLUTIONS = ("reference", "mistake")
_SMALL = 4096  # bytes


class SuitePrograms:
    """This class builds and runs a suite's reference, generators, validators and mistakes."""

    def __init__(
        self,
        suite: Suite,
        session: Session,
        stage: Callable[[SuiteProgram, Path], Program] | None = None,
    ) -> None:
        """Pass `stage` to supply the programs' files where the suite is on another machine."""
        self._suite, self._session = suite, session
        self.stage = stage or self._stage_from_files
        self._runners = Memo[CaseRunner]()
        self._answers = Memo[bytes | None](lambda output: len(output or b"") < _SMALL)
        self._validity = Memo[bool]()
        self._mistakes = Memo[CaseResult]()
        self._examples = Memo[str]()

    def runner_for(self, program: Program) -> CaseRunner:
        """Return a runner that grades any program with this suite's checkers and interactors."""
        return CaseRunner(
            session=self._session,
            program=program,
            suite=self._suite,
            find_staff_build=self._staff_build,
            find_bare_runner=self._bare_runner,
        )

    def runner(self, own: SuiteProgram) -> CaseRunner:
        """Return the runner of one of the suite's programs, building it if that is still to do."""
        return self._runners.get(identity_of(own), lambda: self._build(own))

    def reference(self, case: Case) -> CaseRunner | None:
        """Return the runner of the case's reference, if it has one."""
        return self.runner(case.reference) if case.reference else None

    def empty(self, language: str) -> CaseRunner:
        """Return the runner of a program in this language that has only the support files."""
        found = next(each for each in self._suite.languages if each.name == language)
        return self._runner_without_code(found, self._suite.support + found.support)

    def _bare_runner(self, language: Language) -> CaseRunner:
        bare = replace(language, flags=())
        return self._runners.get(language.name, lambda: self._runner_without_code(bare, ()))

    def _runner_without_code(self, language: Language, support: tuple[Path, ...]) -> CaseRunner:
        folder = Path(tempfile.mkdtemp(dir=self._session.scratch), "copy")
        folder.mkdir()
        copy_support_files(folder, support, self._suite.withheld)
        jars = tuple(path for path in files_under(folder) if path.suffix == ".jar")
        program = Program(folder, language, Path(), "", ((),), (), (), class_path=(Path(), *jars))
        return self.runner_for(program)

    def _staff_build(self, own: SuiteProgram) -> Build:
        try:
            return self.runner(own).build()
        except UserError as error:
            raise ValidatorBuildError(own.role, error) from None

    def _build(self, own: SuiteProgram) -> CaseRunner:
        home = Path(tempfile.mkdtemp(dir=self._session.scratch))
        try:
            runner = self.runner_for(self.stage(own, home / "copy"))
            if own.role in _SOLUTIONS:
                runner.build_for(self._suite.cases_of(own.part))
            else:
                runner.build()
            return runner
        except MissingProgram:
            if own.role == "mistake":  # It need not have every program.
                raise
            fix = f"Add {own.part} to it, or give that program's group a reference of its own."
            raise UserError(f"{own} has no program {own.part}.", fix, own.location) from None
        except Unrunnable as error:
            part = f"{own.part} of " if own.part else ""
            cause = f"{part}{own} cannot be run. {error.reason}"
            raise UserError(cause, f"Fix the {own.role}.", own.location, error.log) from None
        except GraderFault as error:
            raise GraderFault(f"{own} cannot be run. {error}") from None

    def _stage_from_files(self, own: SuiteProgram, folder: Path) -> Program:
        is_solution = own.role in _SOLUTIONS
        languages = self._languages(is_solution)
        if is_solution:
            return stage_solution(own, self._suite, languages, folder)
        return prepare_program(one_submission(own.path), languages, (), folder, [])

    def _languages(self, is_solution: bool) -> tuple[Language, ...]:
        """Return every language. The suite's flags and drivers apply only to solutions."""
        standard = built_in()
        own = {each.name: each for each in self._suite.languages}
        if not is_solution:
            own = {
                name: replace(standard[name], reads=each.reads, classpath=each.classpath)
                if name in standard
                else replace(each, support=())
                for name, each in own.items()
            }
        return (*own.values(), *(each for name, each in standard.items() if name not in own))

    def complete(self, case: Case) -> Case | CaseResult:
        """Return the case with the reference's results filled in, or how the reference fails it.

        An answer may depend on the clock, which no cache key covers. So the reference is really
        run, and other programs' cached runs are used only while it gives the same answer.
        """
        assert case.reference
        reference = self.runner(case.reference)
        uncached = replace(reference, session=dataclasses.replace(self._session, cache=Cache()))
        done = self._complete(case, uncached)
        if not isinstance(done, Case):
            return done
        answers = done.stdout, done.output_files, repr(kind_of(done).dump(str))
        return replace(done, answer_digest=key_of(answers))

    def _complete(self, case: Case, reference: CaseRunner) -> Case | CaseResult:
        try:
            return kind_of(case).complete(case, reference)
        except Unrunnable as error:
            return not_run(case, Verdict.BUILD_FAILED, error.reason)

    def answer(self, case: Case) -> bytes | None:
        """Return the reference's output for a made-up input, or None if it fails on that input.

        This run may be cached, since it has the `answer_digest` of the case that it was made from.
        """

        def compute() -> bytes | None:
            own = case.reference
            completed = own and self._complete(replace(case, stdout=None), self.runner(own))
            return completed.stdout if isinstance(completed, Case) else None

        settings = case.args, case.files, case.stderr, case.exit, case.compare, case.limits
        solution = case.reference and identity_of(case.reference)
        return self._answers.get((solution, kind_of(case), settings, _digest(case.stdin)), compute)

    def example(self, case: Case) -> str:
        """Return what the reference prints for a case that expects a pattern, or else "".

        A pack has no reference, so it brings the examples with it.
        """
        kind, own = run_kind_of(case), case.reference
        if not (kind and kind.expects_pattern(case)) or case.generated:
            return ""
        if own is None:
            return self._suite.pack.examples.get(case.name, "") if self._suite.pack else ""

        def compute() -> str:
            reference = self.runner(own)
            with kind.run(case, reference) as run:
                if kind.judge(case, run, reference).verdict is not Verdict.PASSED:
                    return ""
                return clip("".join(turn.text for turn in turns_of(run) if turn.kind != "aside"))

        return self._examples.get((case.name, _digest(case.stdin)), compute)

    def refusal(self, validator: SuiteProgram, stdin: bytes) -> CaseResult | None:
        """Return the failed run of an input validator, or None if it accepts the input."""
        output = self._run_tool(validator, stdin=stdin)
        return None if isinstance(output, bytes) else output

    def is_valid(self, validator: SuiteProgram, stdin: bytes) -> bool:
        """Return True if the input validator accepts the input. Each is asked only once."""
        key = validator.path, _digest(stdin)
        return self._validity.get(key, lambda: not self.refusal(validator, stdin))

    def generate(self, case: Case, number: int, size: int, reveal: bool = True) -> bytes:
        """Return one input from the case's generator.

        The seed comes from the case's name, so a hidden case never repeats a visible one.
        """
        assert case.generate
        own = case.generate.program
        seed = zlib.crc32(f"{number} {case.name}".encode()) >> 1
        output = self._run_tool(own, args=(str(seed), str(size)))
        if isinstance(output, bytes):
            return output if case.generate.binary else as_unix_text(output)
        raise UserError(
            f"{own} fails for the case {quote(case.name)}: {output.verdict.label}.",
            f"Fix the generator. It is run as: {own.path.name} {seed} {size} (a seed and a size).",
            own.location,
            why_it_fails(output) if reveal else "",
        )

    def _run_tool(
        self, own: SuiteProgram, args: tuple[str, ...] = (), stdin: bytes = b""
    ) -> bytes | CaseResult:
        """Return what a generator or an input validator prints, or how it fails."""
        runner, kind = self.runner(own), DEFAULT_KIND
        case = Case(
            name="", location=own.location, kind=kind, args=args, stdin=stdin, limits=TOOL_LIMITS
        )
        with kind.run(case, runner) as run:
            result = kind.judge(case, run, runner)
        return result if result.evidence else run.stdout

    def has_program(self, mistake: Mistake, program: str) -> bool:
        """Return True if a known mistake is, or includes, a version of this program."""
        try:
            self.runner(replace(mistake.program, part=program))
        except MissingProgram:
            return False
        return True

    def result_of(self, mistake: Mistake, case: Case) -> CaseResult:
        """Return how a known mistake does on a case of a program that it has, grading it once."""
        runner = self.runner(replace(mistake.program, part=case.program))
        key = mistake.program.path, case.name
        return self._mistakes.get(key, lambda: runner.evaluate(case).result)


def identity_of(own: SuiteProgram) -> tuple[bool, Path, str]:
    """Return a key that is equal for programs that can share one build."""
    return own.role in _SOLUTIONS, own.path, own.part


def why_it_fails(result: CaseResult) -> str:
    """Return the first finding and the error output, as details for an error message."""
    return f"{result.findings[0].message}\n{result.evidence.stderr if result.evidence else ''}"


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
