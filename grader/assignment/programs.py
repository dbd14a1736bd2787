"""The suite's own programs. Each is built when it is first needed, and confined like any other."""

import hashlib
import tempfile
import zlib
from pathlib import Path

from msgspec.structs import replace

from grader.assignment.memo import Memo
from grader.attempt import attempt
from grader.errors import GraderFault, Unrunnable, UserError
from grader.intake.classes import one_submission
from grader.intake.program import Program, prepare
from grader.judge import judge
from grader.languages import built_in
from grader.machine import Machine
from grader.model import MEGABYTE, Build, Case, Language, Limits, Mistake, Suite, SuiteProgram
from grader.results import CaseResult
from grader.run import running_case
from grader.text import as_unix_text, quote

_TOOL_LIMITS = Limits(time=10, memory=1024 * MEGABYTE, output=64 * MEGABYTE)
_SOLUTIONS = ("reference", "mistake")
_SMALL = 4096  # bytes


class SuitePrograms:
    def __init__(self, suite: Suite, machine: Machine) -> None:
        self._suite, self._machine = suite, machine
        self._builds = Memo[tuple[Program, Build]]()
        self._answers = Memo[bytes | None](lambda output: len(output or b"") < _SMALL)
        self._validity = Memo[bool]()
        self._mistakes = Memo[CaseResult]()

    def built(self, own: SuiteProgram) -> tuple[Program, Build]:
        return self._builds.get((own.role in _SOLUTIONS, own.path), lambda: self._build(own))

    def _build(self, own: SuiteProgram) -> tuple[Program, Build]:
        is_solution = own.role in _SOLUTIONS
        home = Path(tempfile.mkdtemp(dir=self._machine.scratch))
        support = self._suite.support if is_solution else ()
        try:
            languages = self._languages(is_solution)
            program = prepare(one_submission(own.path), languages, support, home / "copy", [])
            return program, self._machine.builder.build(program, self._suite)
        except Unrunnable as error:
            cause = f"{own} cannot be run. {error.reason}"
            raise UserError(cause, f"Mend the {own.role}.", own.place, error.log) from None
        except GraderFault as error:
            raise GraderFault(f"{own} cannot be run. {error}") from None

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
        """What the program prints, or how it fails the rest of what the case asks."""
        build = self.built(own)[1]
        with running_case(build, case, self._machine.sandbox) as run:
            result = judge(replace(case, stdout=None), run, build.language, build.sources)
        return result if result.evidence else run.stdout

    def answer(self, case: Case) -> bytes | None:
        """The reference's output for a made-up input, if it copes with it."""

        def compute() -> bytes | None:
            output = self._suite.reference and self.output_of(self._suite.reference, case)
            return output if isinstance(output, bytes) else None

        asked = case.args, case.stderr, case.exit, case.compare, case.limits
        return self._answers.get((asked, _digest(case.stdin)), compute)

    def refusal(self, validator: SuiteProgram, stdin: bytes) -> CaseResult | None:
        output = self.output_of(
            validator, Case("", validator.place, stdin=stdin, limits=_TOOL_LIMITS)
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
        call = Case("", own.place, args=(str(seed), str(size)), limits=_TOOL_LIMITS)
        output = self.output_of(own, call)
        if isinstance(output, bytes):
            return output if case.generate.binary else as_unix_text(output)
        raise UserError(
            f"{own} fails for the case {quote(case.name)}: {output.verdict.label}.",
            f"Mend it. It is run as: {own.path.name} {seed} {size} (a seed and a size).",
            own.place,
            why_it_fails(output) if reveal else "",
        )

    def result_of(self, mistake: Mistake, case: Case) -> CaseResult:
        def compute() -> CaseResult:
            build = self.built(mistake.program)[1]
            return attempt(build, self._machine.sandbox, case, probe=False).result

        return self._mistakes.get((mistake.program.path, case.name), compute)


def why_it_fails(result: CaseResult) -> str:
    return f"{result.findings[0].message}\n{result.evidence.stderr if result.evidence else ''}"


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
