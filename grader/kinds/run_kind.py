"""This module grades a case by running the program once. Four kinds of case share it."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from grader.core.build import Build
from grader.core.evidence import OUTPUT, file_stream
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case, Needs
from grader.core.results import CaseResult, Verdict
from grader.judge.compare import MODES
from grader.judge.validators import ValidatorResult
from grader.judge.verdict import Assessment, decide, exits_as_expected
from grader.kinds import memcheck
from grader.kinds.base import CaseKind, CaseOutcome, RunKey, Target
from grader.kinds.jobs import program_job, validate
from grader.sandbox.protocol import Job, Run


@dataclass(frozen=True)
class RunKind(CaseKind):
    """A kind of this family makes one job of a case, and judges the run.

    Arguments, files, the two streams, the exit status and the checker are handled here. A subclass
    usually overrides `job`, to change what is run, and `assess`, to check more.
    """

    runs_program: ClassVar[bool] = True
    tests_behaviour: ClassVar[bool] = True
    uses_checker: ClassVar[bool] = True
    uses_input_validator: ClassVar[bool] = True
    is_repeatable: ClassVar[bool] = True
    is_interactive: ClassVar[bool] = False  # The input is typed while the program runs.
    expectation_keys: ClassVar[str] = 'stdout (stdout: "" for no output)'  # for an error message

    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Run the program on the case, and judge the run."""
        with self.run(case, target) as run:
            result = self.judge(case, run, target)
            is_due = case.memcheck and result.verdict is Verdict.PASSED
            is_due = is_due and memcheck.applies_to(target.language)
            sections = self.assess(case, run, target).sections if is_due else ()
        outcome = CaseOutcome(
            case=case,
            result=result,
            runs=run.attempts,
            run=replace(run, stdout=b"", stderr=b"", files={}, typed=(), peer=None),
            output_size=len(run.stdout) + len(run.stderr),
            fingerprint=fingerprint_of(run),
        )
        return memcheck.checked(outcome, sections, target, self.job) if is_due else outcome

    def run(self, case: Case, target: Target) -> AbstractContextManager[Run]:
        """Have the target run the case's job."""
        job, key = self.job(case, target)
        return target.run(job, key, self.is_valid)

    def judge(self, case: Case, run: Run, target: Target) -> CaseResult:
        """Ask the checker, if there is one, and return the result of the run."""
        assessment = self.assess(case, run, target)
        assessment = replace(
            assessment,
            validations={**assessment.validations, **dict(self._ask_checker(case, run, target))},
            reword=partial(self.reword, case, run),
        )
        sources = self.build(case, target).sources
        return decide(case, run, assessment, target.language, sources, target.explains)

    def complete(self, case: Case, reference: Target) -> Case | CaseResult:
        """Run the reference, and fill in its results if it passes all that the case states."""
        question = without_checker(case)
        with self.run(question, reference) as run:
            result = self.judge(question, run, reference)
        return self.with_answers(case, run) if result.verdict is Verdict.PASSED else result

    def lacks_output(self, case: Case) -> bool:
        """Return True if the expected output, or an expected file, is left to the reference."""
        lacks_stdout = case.stdout is None and not self.is_interactive
        return lacks_stdout or any(text is None for _, text in case.output_files)

    # A subclass may override the members from here on.

    @property
    @abstractmethod
    def inputs(self) -> tuple[str, ...]:
        """Return the text that the kind's own keys give to the program.

        A subclass must say this, because an export uses it to keep hidden data out of a pack.
        """

    @property
    def needs(self) -> Needs:
        """Ask for an entry point, so that the program can be started."""
        return Needs()

    @property
    def has_expectations(self) -> bool:
        """Return True if the kind's own keys check something, so that `stdout` is optional."""
        return False

    def build(self, case: Case, target: Target) -> Build:
        """Return the build that the case runs."""
        return target.build()

    def job(self, case: Case, target: Target) -> tuple[Job, RunKey]:
        """Return what the sandbox is to run, and what else the cache must know about it."""
        build = self.build(case, target)
        return program_job(build, case), RunKey((build.identity,), case.repeat, case.answer_digest)

    def is_valid(self, run: Run) -> bool:
        """Return False if the run shows a fault of the suite's, and so must not be cached."""
        return True

    def assess(self, case: Case, run: Run, target: Target) -> Assessment:
        """Check what is particular to this kind."""
        return Assessment()

    def reword(self, case: Case, run: Run, findings: list[Finding]) -> list[Finding]:
        """Adapt the general findings about a failed run to this kind."""
        if self.is_interactive:  # Its output was not held in a buffer.
            return [each for each in findings if each.kind != FindingKind.LOST_OUTPUT]
        return findings

    def expects_pattern(self, case: Case) -> bool:
        """Return True if what the program must print is stated as a pattern."""
        return bool(case.stdout) and MODES[case.compare.mode].takes_pattern and not case.checker

    def needs_reference(self, case: Case) -> bool:
        """Return True if the case leaves an expected result for the reference to supply."""
        return self.lacks_output(case)

    def advice_if_unchecked(self, case: Case) -> str:
        """Return what to change if the case expects only that the program ends in silence."""
        if self.has_expectations or not expects_silence(case):
            return ""
        return "If the result is in a file, in stderr or in the exit status, add the key for that."

    def with_answers(self, case: Case, run: Run) -> Case:
        """Return the case with its missing expected values filled in from a passing run."""
        if case.stdout is None and not self.is_interactive:
            case = replace(case, stdout=run.stdout, is_answered=True)
        files = tuple(
            (name, run.files[name] if text is None else text) for name, text in case.output_files
        )
        return replace(case, output_files=files)

    def _ask_checker(
        self, case: Case, run: Run, target: Target
    ) -> Iterator[tuple[str, ValidatorResult]]:
        if not case.checker:
            return
        target.staff_build(case.checker)  # A broken checker is an error, whatever the program did.
        if run.stop or not exits_as_expected(case, run):
            return
        ask = partial(validate, target, case.checker, case)
        for name, answer in case.output_files:
            if name in run.files:
                yield file_stream(name), ask(answer, run.files[name])
        # Where the answer lies elsewhere, a checker would not know what to make of no output.
        if case.stdout or not (case.output_files or self.has_expectations):
            yield OUTPUT, ask(case.stdout, run.stdout)


def run_kind_of(case: Case) -> RunKind | None:
    """Return the case's kind if it grades by one run of the program, and otherwise None."""
    return case.kind if isinstance(case.kind, RunKind) else None


def expects_silence(case: Case) -> bool:
    """Return True if the keys that all kinds share ask for nothing but an empty output."""
    others = case.stderr or case.exit or case.output_files or case.checker
    return case.stdout is not None and not case.stdout.strip() and not others


def lacks_final_newline(case: Case) -> bool:
    """Return True if the program's input is a text whose last line does not end in a newline."""
    kind = run_kind_of(case)
    is_read = kind is not None and not kind.is_interactive
    return is_read and case.stdin[-1:] not in (b"", b"\n") and b"\0" not in case.stdin


def without_checker(case: Case) -> Case:
    """Return the case as the reference is first run on it.

    A checker needs the reference's answer before it can be asked, and it allows other answers than
    the stated one, so the expected outputs go too.
    """
    if not case.checker:
        return case
    files = tuple((name, None) for name, _ in case.output_files)
    return replace(case, checker=None, stdout=None, output_files=files)


def fingerprint_of(run: Run) -> int:
    """Return a hash of all that a run produced, to see cheaply whether another did the same."""
    return hash((run.stdout, run.stderr, run.status, run.stop, *run.files.items()))
