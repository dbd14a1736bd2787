"""The suite's own programs. Each is built when it is first needed, and confined like any other."""

import hashlib
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from grader.core.encoding import as_unix_text
from grader.core.errors import GraderFault, Unrunnable, UserError, ValidatorBuildError
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.memo import Memo
from grader.core.model import TOOL_LIMITS, Build, Case, Mistake, RequiredNames, Suite, SuiteProgram
from grader.core.results import CaseResult, Verdict
from grader.core.text import quote
from grader.grading.case_runner import attempt
from grader.grading.run import Bench, running_case
from grader.grading.session import Session
from grader.judge.verdict import judge, not_run
from grader.kinds.answers import with_answers, without_checker
from grader.submissions.program import Program, prepare_program
from grader.submissions.single import one_submission

_SOLUTIONS = ("reference", "mistake")
_SMALL = 4096  # bytes


class SuitePrograms:
    def __init__(
        self,
        suite: Suite,
        session: Session,
        lay_out: Callable[[SuiteProgram, Path], Program] | None = None,
    ) -> None:
        """`lay_out` serves where the suite's files are on another machine."""
        self._suite, self._session = suite, session
        self.lay_out = lay_out or self._from_its_files
        self._builds = Memo[tuple[Program, Build]]()
        self._answers = Memo[bytes | None](lambda output: len(output or b"") < _SMALL)
        self._validity = Memo[bool]()
        self._mistakes = Memo[CaseResult]()
        self.bench = Bench(session.sandbox, session.cache, self._referee)

    def _referee(self, own: SuiteProgram) -> Build:
        try:
            return self.built(own)[1]
        except UserError as error:
            raise ValidatorBuildError(own.role, error) from None

    def built(self, own: SuiteProgram) -> tuple[Program, Build]:
        return self._builds.get(identity_of(own), lambda: self._build(own))

    def _build(self, own: SuiteProgram) -> tuple[Program, Build]:
        home = Path(tempfile.mkdtemp(dir=self._session.scratch))
        try:
            program = self.lay_out(own, home / "copy")
            return program, self._session.builder.build(program, self._suite)
        except Unrunnable as error:
            cause = f"{own} cannot be run. {error.reason}"
            raise UserError(cause, f"Mend the {own.role}.", own.location, error.log) from None
        except GraderFault as error:
            raise GraderFault(f"{own} cannot be run. {error}") from None

    def _from_its_files(self, own: SuiteProgram, folder: Path) -> Program:
        suite, is_solution = self._suite, own.role in _SOLUTIONS
        support, called = (suite.support, suite.called) if is_solution else ((), RequiredNames())
        languages = self._languages(is_solution)
        return prepare_program(one_submission(own.path), languages, support, folder, [], called)

    def _languages(self, is_solution: bool) -> tuple[Language, ...]:
        """Any language will do. Students' flags and drivers are only for solutions."""
        standard = built_in()
        own = {each.name: each for each in self._suite.languages}
        if not is_solution:
            own = {
                name: replace(standard[name], reads=each.reads)
                if name in standard
                else replace(each, support=())
                for name, each in own.items()
            }
        return (*own.values(), *(each for name, each in standard.items() if name not in own))

    def output_of(self, own: SuiteProgram, case: Case) -> bytes | CaseResult:
        """What a generator or a validator prints, or how it fails."""
        build = self.built(own)[1]
        with running_case(build, case, self.bench) as run:
            result = judge(case, run, build.language, build.sources)
        return result if result.evidence else run.stdout

    def answered(self, case: Case) -> Case | CaseResult:
        """The case with what the reference gives for it, or how that fails the rest of it."""
        assert self._suite.reference
        build = self.built(self._suite.reference)[1]
        asked = without_checker(case)
        try:
            with running_case(build, asked, self.bench) as run:
                result = judge(asked, run, build.language, build.sources)
        except Unrunnable as error:
            return not_run(case, Verdict.BUILD_FAILED, error.reason)
        return with_answers(case, run) if result.verdict is Verdict.PASSED else result

    def answer(self, case: Case) -> bytes | None:
        """The reference's output for a made-up input, if it copes with it."""
        blank = replace(case, stdout=None)

        def compute() -> bytes | None:
            answered = self._suite.reference and self.answered(blank)
            return answered.stdout if isinstance(answered, Case) else None

        asked = case.args, case.files, case.stderr, case.exit, case.compare, case.limits
        return self._answers.get((asked, _digest(case.stdin)), compute)

    def refusal(self, validator: SuiteProgram, stdin: bytes) -> CaseResult | None:
        output = self.output_of(
            validator, Case("", validator.location, stdin=stdin, limits=TOOL_LIMITS)
        )
        return None if isinstance(output, bytes) else output

    def is_valid(self, validator: SuiteProgram, stdin: bytes) -> bool:
        key = validator.path, _digest(stdin)
        return self._validity.get(key, lambda: not self.refusal(validator, stdin))

    def generate(self, case: Case, number: int, size: int, reveal: bool = True) -> bytes:
        """The seed comes from the case's name, so a hidden case never repeats a visible one."""
        assert case.generate
        own = case.generate.program
        seed = zlib.crc32(f"{number} {case.name}".encode()) >> 1
        call = Case("", own.location, args=(str(seed), str(size)), limits=TOOL_LIMITS)
        output = self.output_of(own, call)
        if isinstance(output, bytes):
            return output if case.generate.binary else as_unix_text(output)
        raise UserError(
            f"{own} fails for the case {quote(case.name)}: {output.verdict.label}.",
            f"Mend it. It is run as: {own.path.name} {seed} {size} (a seed and a size).",
            own.location,
            why_it_fails(output) if reveal else "",
        )

    def result_of(self, mistake: Mistake, case: Case) -> CaseResult:
        def compute() -> CaseResult:
            build = self.built(mistake.program)[1]
            return attempt(build, self.bench, case, probe=False).result

        return self._mistakes.get((mistake.program.path, case.name), compute)


def identity_of(own: SuiteProgram) -> tuple[bool, Path]:
    """Those with the same one are built once."""
    return own.role in _SOLUTIONS, own.path


def why_it_fails(result: CaseResult) -> str:
    return f"{result.findings[0].message}\n{result.evidence.stderr if result.evidence else ''}"


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
