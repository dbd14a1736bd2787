"""This module finds small changes to the reference that no case catches, and inputs that would."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.verify.mutants import Mutant, mutants_of
from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault, UserError
from grader.core.languages import built_in
from grader.core.model import Case, SuiteProgram
from grader.core.results import Verdict
from grader.grading.case_runner import CaseRunner
from grader.grading.diagnose.minimize import Shrinker
from grader.grading.prepare import PreparedSuite
from grader.grading.session import Session
from grader.grading.suite_programs import identity_of
from grader.kinds.base import CaseOutcome
from grader.sandbox.scratch import scratch_folder
from grader.submissions.notebooks.module import as_module, authors_code, notebook_of
from grader.submissions.sources import language_of
from grader.submissions.staging import write_over

_MAX_MUTANTS = 200
_EXTRA_INPUTS = 100  # for each generated case


class MutantOutcome(NamedTuple):
    """A `MutantOutcome` says whether a mutant builds, and whether the cases catch it."""

    mutant: Mutant
    builds: bool = True
    is_caught: bool = True
    catching_case: Case | None = None  # a new case that would catch a surviving mutant


class Mutation:
    """A `Mutation` tries mutants of one program of the reference, which itself must pass."""

    def __init__(self, prepared: PreparedSuite, reference: SuiteProgram, session: Session) -> None:
        self._prepared, self._session = prepared, session
        self._program = prepared.programs.runner(reference).program
        self._cases = [
            case
            for case in prepared.suite.cases
            if case.reference and identity_of(case.reference) == identity_of(reference)
        ]
        self._texts: dict[Path, str] = {}
        possible: list[Mutant] = []
        program, languages = self._program, tuple(built_in().values())
        for path in program.edited_files:
            language = language_of(program.folder, path, languages)
            is_header = path.name.lower().endswith(program.language.headers)
            language = program.language if is_header else language
            is_built = is_header or program.language.project_files or path in program.source_sets[0]
            if language and language.mutable and is_built:
                self._texts[path] = authors_code(decode((program.folder / path).read_bytes()))
                possible += mutants_of(path, self._texts[path], language.syntax)
        self.possible = len(possible)
        sample_size = min(len(possible), _MAX_MUTANTS)
        # If there are too many, take a sample that is spread evenly over the source.
        self.mutants = [
            possible[number * len(possible) // sample_size] for number in range(sample_size)
        ]

    def run(self, on_tried: Callable[[], None]) -> list[MutantOutcome]:
        """Build and run each mutant, and call `on_tried` after each one."""
        outcomes = []
        for outcome in self._session.pool.map(self._try_mutant, self.mutants):
            outcomes.append(outcome)
            on_tried()
        return outcomes

    def _try_mutant(self, mutant: Mutant) -> MutantOutcome:
        with scratch_folder() as home:
            program = self._program.copy(home)
            text = mutant.applied_to(self._texts[mutant.path])
            text = as_module(text) if notebook_of(text) else text
            write_over(program.folder, mutant.path, encode(text))
            runner = self._prepared.programs.runner_for(program)
            for case in self._cases:
                if (outcome := self._run(runner, case)).result.loses_points:
                    return MutantOutcome(mutant, builds=not outcome.refusal)
            catching_case = self._find_catching_case(runner)
            return MutantOutcome(mutant, is_caught=False, catching_case=catching_case)

    def _run(self, runner: CaseRunner, case: Case) -> CaseOutcome:
        outcome = runner.evaluate(case)
        if outcome.result.verdict is Verdict.ERROR:
            raise GraderFault(outcome.result.findings[0].message)
        return outcome

    def _find_catching_case(self, runner: CaseRunner) -> Case | None:
        """Return a small new case that the mutant fails, if the generators can make one."""
        run = partial(self._run, runner)
        for outcome in map(run, self._extra_cases):
            if outcome.result.verdict.is_failure:
                return (Shrinker(self._prepared.programs, run, outcome).smallest() or outcome).case
        return None

    @cached_property
    def _extra_cases(self) -> list[Case]:
        """Return cases from new seeds, at sizes up to twice the largest that the suite uses."""
        wanted = [
            (case, number) for case in self._generated_cases() for number in range(_EXTRA_INPUTS)
        ]
        cases = filter(
            None, self._session.pool.map(lambda pair: self._generate_extra_case(*pair), wanted)
        )
        return sorted(dict.fromkeys(cases), key=lambda case: len(case.stdin))

    def _generated_cases(self) -> Iterator[Case]:
        return (case for case in self._cases if case.generate)

    def _generate_extra_case(self, case: Case, number: int) -> Case | None:
        assert case.generate
        programs, count = self._prepared.programs, case.generate.count
        input_number = count + 1 + number
        size = 1 + number * 2 * count // _EXTRA_INPUTS
        try:
            stdin = programs.generate(case, input_number, size)
        except UserError:  # A generator may fail at sizes that the suite never asks for.
            return None
        instance = replace(case, stdin=stdin, generate=None, generated=())
        if case.input_validator and not programs.is_valid(case.input_validator, stdin):
            return None
        answered = programs.complete(instance)
        return answered if isinstance(answered, Case) else None
