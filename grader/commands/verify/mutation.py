"""Which small changes to the reference no case catches, and an input that would."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.verify.mutants import Mutant, mutants_of
from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault, Unrunnable, UserError
from grader.core.languages import built_in
from grader.core.model import Case
from grader.core.results import Verdict
from grader.grading.case_runner import CaseRunner
from grader.grading.diagnose.minimize import Shrinker
from grader.grading.prepare import PreparedSuite
from grader.grading.session import Session
from grader.kinds.base import CaseOutcome
from grader.sandbox.scratch import remove
from grader.submissions.sources import language_of

MOST_MUTANTS = 200
FURTHER_INPUTS = 100  # for each generated case


class MutantOutcome(NamedTuple):
    mutant: Mutant
    builds: bool = True
    is_caught: bool = True
    telling: Case | None = None  # an input on which it differs from the reference


class Mutation:
    """Of a suite whose reference passes."""

    def __init__(self, prepared: PreparedSuite, session: Session) -> None:
        assert prepared.suite.reference
        self._prepared, self._session = prepared, session
        self._program = prepared.programs.runner(prepared.suite.reference).program
        self._texts, possible = {}, list[Mutant]()
        program, languages = self._program, tuple(built_in().values())
        for path in program.own_files:
            language = language_of(program.folder, path, languages)
            is_header = path.name.lower().endswith(program.language.headers)
            language = program.language if is_header else language
            is_built = is_header or program.language.project_files or path in program.source_sets[0]
            if language and language.mutable and is_built:
                self._texts[path] = decode((program.folder / path).read_bytes())
                possible += mutants_of(path, self._texts[path], language.syntax)
        self.possible, most = len(possible), min(len(possible), MOST_MUTANTS)
        self.mutants = [possible[number * len(possible) // most] for number in range(most)]

    def run(self, on_tried: Callable[[], None]) -> list[MutantOutcome]:
        outcomes = []
        for outcome in self._session.pool.map(self._try, self.mutants):
            outcomes.append(outcome)
            on_tried()
        return outcomes

    def _try(self, mutant: Mutant) -> MutantOutcome:
        suite = self._prepared.suite
        edits = {mutant.path: encode(mutant.applied_to(self._texts[mutant.path]))}
        try:
            build = self._session.builder.build_copy(self._program, suite, edits)
        except Unrunnable:
            return MutantOutcome(mutant, builds=False)
        program = replace(self._program, folder=build.folder)
        runner = self._prepared.programs.runner_for(program, build)
        try:
            if any(self._run(runner, case).result.loses_points for case in suite.cases):
                return MutantOutcome(mutant)
            return MutantOutcome(mutant, is_caught=False, telling=self._hunt(runner))
        finally:
            remove(build.folder)

    def _run(self, runner: CaseRunner, case: Case) -> CaseOutcome:
        tried = runner.evaluate(case)
        if tried.result.verdict is Verdict.ERROR:
            raise GraderFault(tried.result.findings[0].message)
        return tried

    def _hunt(self, runner: CaseRunner) -> Case | None:
        run = partial(self._run, runner)
        for tried in map(run, self._further_cases):
            if tried.result.verdict.is_failure:
                return (Shrinker(self._prepared.programs, run, tried).smallest() or tried).case
        return None

    @cached_property
    def _further_cases(self) -> list[Case]:
        """New seeds, at sizes up to twice the largest that the suite uses."""
        due = [(case, number) for case in self._generated() for number in range(FURTHER_INPUTS)]
        made = filter(None, self._session.pool.map(lambda pair: self._further(*pair), due))
        return sorted(dict.fromkeys(made), key=lambda case: len(case.stdin))

    def _generated(self) -> Iterator[Case]:
        return (case for case in self._prepared.suite.cases if case.generate)

    def _further(self, case: Case, number: int) -> Case | None:
        assert case.generate
        programs, count = self._prepared.programs, case.generate.count
        try:
            stdin = programs.generate(
                case, count + 1 + number, 1 + number * 2 * count // FURTHER_INPUTS
            )
        except UserError:  # It need not cope with sizes that the suite never asks for.
            return None
        made = replace(case, stdin=stdin, generate=None, generated=())
        if case.input_validator and not programs.is_valid(case.input_validator, stdin):
            return None
        answered = programs.complete(made)
        return answered if isinstance(answered, Case) else None
