"""This module finds the smallest valid input on which a program still fails as it did."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from grader.core.errors import GraderFault, UserError
from grader.core.findings import FindingKind
from grader.core.model import Case
from grader.core.results import Verdict
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.hidden_inputs import input_digest
from grader.grading.suite_programs import SuitePrograms
from grader.judge.compare import MODES, compare
from grader.judge.explain.causes import has_same_cause
from grader.judge.explain.shrink import InputReducer
from grader.kinds.base import CaseOutcome, kind_of

# Runs of the validator, the reference and the program all count, even if another submission has
# paid for them already: a student's result must not depend on who came first.
RUNS_A_CASE, MOST_CASES = 300, 12
_BYTES_A_RUN = 100_000
_RUNS_A_LIMIT = 100  # A run that is stopped is as slow as many that are not.
_QUICK = (Verdict.PASSED, Verdict.WRONG_OUTPUT, Verdict.CRASHED)


class _BudgetSpent(Exception):
    pass


class Shrinker:
    """A shrinker makes the input of one failure smaller, within a budget of runs."""

    def __init__(
        self,
        programs: SuitePrograms,
        run: Callable[[Case], CaseOutcome],
        failed: CaseOutcome,
        hidden_inputs: frozenset[bytes] = frozenset(),
    ) -> None:
        self._programs, self._run, self._failed = programs, run, failed
        self._hidden_inputs = hidden_inputs
        self._best, self._left = failed, RUNS_A_CASE
        self.runs = 0
        self.passes = InputReducer(self._is_valid, self._still_fails)

    def smallest(self) -> CaseOutcome | None:
        """Return the smallest failure found, or None if no made-up input could be judged fairly."""
        with suppress(_BudgetSpent):
            if not (self._failed.case.input_validator and self._reference_decides()):
                return None
            self.passes.shrink(self._failed.case.stdin)
        return self._best

    def _reference_decides(self) -> bool:
        """Return True if the reference's output can serve as the answer to a made-up input.

        It cannot if the case states a pattern, or only a part of the output.
        """
        case = self._failed.case
        if not kind_of(case).can_shrink or case.output_files:
            return False
        if case.is_answered:
            return True
        answer = None if MODES[case.compare.mode].takes_pattern else self._answer(case)
        if answer is None or case.stdout is None:
            return False
        if case.checker:
            return True
        sides = answer, case.stdout
        return not (compare(*sides, case.compare) or compare(*sides[::-1], case.compare))

    def _is_valid(self, stdin: bytes) -> bool:
        validator = self._failed.case.input_validator
        self._pay(stdin)
        return bool(validator and self._programs.is_valid(validator, stdin))

    def _still_fails(self, stdin: bytes) -> bool:
        case = replace(self._failed.case, stdin=stdin, memcheck=False)
        if input_digest(case) in self._hidden_inputs or (answer := self._answer(case)) is None:
            return False
        self._pay(stdin)
        again = self._run(replace(case, stdout=answer))
        self.runs += again.runs
        self._left -= 0 if again.result.verdict in _QUICK else _RUNS_A_LIMIT
        if is_same := has_same_cause(self._failed.result, again.result):
            self._best = again
        return is_same

    def _answer(self, case: Case) -> bytes | None:
        self._pay(case.stdin)
        return self._programs.answer(case)

    def _pay(self, stdin: bytes) -> None:
        if self._left <= 0:
            raise _BudgetSpent
        self._left -= 1 + len(stdin) // _BYTES_A_RUN


def find_smallest(context: DiagnosisContext) -> None:
    """Add a smaller input to visible failures. It is never a hidden case's, nor made from one."""
    due = [
        each
        for each in sorted(context.failures(), key=lambda each: not each.result.generated)
        if each.run and each.case.input_validator and not each.case.hidden
        if not context.has(each.case, FindingKind.UNSTABLE_OUTPUT)
    ]
    slow = [each for each in due if each.result.verdict not in _QUICK]
    due = [each for each in due if each not in slow[1:]][:MOST_CASES]
    run, hidden = context.runner.evaluate, context.prepared.suite.hidden_inputs
    shrinkers = [Shrinker(context.prepared.programs, run, each, hidden) for each in due]
    # The first shrinker of each validator learns what it refuses. The rest then run in parallel.
    firsts = {each.case.input_validator: index for index, each in reversed(list(enumerate(due)))}
    for indexes in (sorted(firsts.values()), sorted(set(range(len(due))) - set(firsts.values()))):
        for index in indexes:
            first = shrinkers[firsts[due[index].case.input_validator]]
            shrinkers[index].passes.refused_words = first.passes.refused_words
        found = context.runner.session.pool.map(lambda p: _try(context, shrinkers[p]), indexes)
        for best in filter(None, found):
            name, smallest = best.case.name, best.result.as_counterexample()
            context.results[name] = replace(context.results[name], counterexample=smallest)
    context.runs += sum(each.runs for each in shrinkers)


def _try(context: DiagnosisContext, shrinker: Shrinker) -> CaseOutcome | None:
    try:
        return shrinker.smallest()
    except (UserError, GraderFault) as error:
        context.give_up("failing inputs are not made smaller", error)
        return None
