"""This module looks for one small edit with which a program passes every visible case.

A probe first drops the edits that fail some of the cases. What is left is then really made, built
and graded. The student is told where the edit is and what it is about, but never the edit.
"""

from itertools import chain, zip_longest

from grader.core.advice import Advice, AdviceKind
from grader.core.findings import FindingKind
from grader.core.model import Case
from grader.core.results import Verdict
from grader.core.text import line_number, listing
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.advice.edits import Edit
from grader.grading.advice.probe import Probe, Trace
from grader.grading.advice.probes import edited_file
from grader.grading.advice.switches import touches
from grader.judge.explain.output.phrases import is_about_format
from grader.sandbox.scratch import remove
from grader.submissions.staging import write_over

_ENDED = (Verdict.WRONG_OUTPUT, Verdict.CRASHED)
_FEWEST_CASES = 2
_MOST_CHECKS = 4  # of edits that the probe has let through
_FIRST_CASE_SHARE = 0.7  # of the budget
_STEPS_IN_FIRST_CASE, _STEPS_IN_OTHERS = 4, 20  # in runs; see `Costs.steps`


def is_worth_a_search(context: AdviceContext) -> bool:
    """Return True if an edit could fix every failure, and passing would then mean something."""
    texts = [
        each
        for each in context.failures
        if is_about_format(each.result.causes)
        and all(cause.kind != FindingKind.NUMBER_FORMAT for cause in each.result.causes)
    ]
    is_stable = all(
        cause.kind != FindingKind.UNSTABLE_OUTPUT
        for each in context.failures
        for cause in each.result.causes
    )
    has_cases = context.has_all_cases and len(context.cases) >= _FEWEST_CASES
    return bool(context.failures) and has_cases and is_stable and not texts


class Search:
    """A `Search` tries the edits of one program, within the budget of its language."""

    def __init__(self, probe: Probe, edits: list[Edit], trace: Trace) -> None:
        """Take all the edits, likeliest first, and the trace of the first failure."""
        self._probe, self._context, self._costs = probe, probe.context, probe.costs
        self._trace, self._left = trace, probe.costs.budget
        self._edits = list(filter(self._is_reached, edits))
        failed = [each.case for each in self._context.failures]
        others = sorted(
            (case for case in self._context.cases if case not in failed), key=lambda c: len(c.stdin)
        )
        # A case that passed rules out the edits that only happen to suit a failed one.
        self._cases: list[Case] = list(filter(None, chain(*zip_longest(failed, others))))

    def advice(self) -> list[Advice]:
        """Return advice on the line of the likeliest edit that works, if there is one."""
        quick = self._screened([each for each in self._edits if each in self._probe.numbers])
        slow = [each for each in self._edits if self._probe.needs_build(each)]
        checks = _MOST_CHECKS
        for edit in (each for each in self._edits if each in quick or each in slow):
            if edit in slow and self._left < self._costs.build:
                continue
            if edit in quick and not checks:
                continue
            self._left -= self._costs.build * (edit in slow)
            checks -= edit in quick
            if not (failed := self._first_failure(edit)):
                return [self._advice_on(edit)]
            if edit in quick:
                quick = self._passing(failed, quick[quick.index(edit) + 1 :])
        return []

    def _is_reached(self, edit: Edit) -> bool:
        """Return False if the first failure never gets to the edit, which so cannot fix it."""
        sites = [site for site in self._probe.sites if touches(edit, site)]
        return not sites or any(site.places & self._trace.reached for site in sites)

    def _screened(self, edits: list[Edit]) -> list[Edit]:
        """Return the edits that pass the first cases, as far as the budget lets them be tried."""
        first, *others = self._cases
        is_endless = self._context.failures[0].result.verdict not in _ENDED
        steps = max(
            _STEPS_IN_FIRST_CASE * self._costs.steps, 4 * self._trace.steps * (not is_endless)
        )
        passing = []
        for trial in self._probe.trials(first, edits, steps):
            self._left -= trial.cost
            passing += [trial.edit] * trial.passes
            if self._left < self._costs.budget * (1 - _FIRST_CASE_SHARE):
                break
        for case in others:
            if len(passing) > 1 and self._left > 0:
                passing = self._passing(case, passing)
        return passing

    def _passing(self, case: Case, edits: list[Edit]) -> list[Edit]:
        """Return the edits that may pass a case. If it is too long for them all, all are kept."""
        trials = []
        for trial in self._probe.trials(case, edits, _STEPS_IN_OTHERS * self._costs.steps):
            trials.append(trial)
            self._left -= trial.cost
            if self._left < -self._costs.budget // 2:
                break
        if all(trial.is_cut_short for trial in trials):
            return edits
        return [trial.edit for trial in trials if trial.passes]

    def _first_failure(self, edit: Edit) -> Case | None:
        """Make the edit in a copy of the program, and return a case that it fails."""
        program = self._context.runner.program.copy()
        write_over(program.folder, edit.path, edited_file(self._context, edit))
        runner = self._context.runner.for_program(program)
        results = ((case, runner.evaluate(case).result) for case in self._cases)
        failed = (
            case
            for case, result in results
            if result.verdict is not Verdict.PASSED or result.is_partial
        )
        first = next(failed, None)
        remove(program.folder)
        return first

    def _advice_on(self, edit: Edit) -> Advice:
        text = self._context.files[edit.path].text
        places = sorted({Place(edit.path, line_number(text, each.start)) for each in edit.changes})
        file = self._context.name_of(places[0])[0]
        lines = [str(self._context.name_of(place)[1]) for place in places]
        where = f"{'lines' if lines[1:] else 'line'} {listing(lines)} of {file}"
        change = "The same small change in each" if lines[1:] else "One small change there"
        message = f"Check {edit.subject} on {where}. {change} makes every visible case pass."
        return self._context.advice(
            AdviceKind.SUSPECT_LINE, places[0], message, self._context.failures
        )
