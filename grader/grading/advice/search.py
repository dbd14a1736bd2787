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
from grader.grading.advice.edits import Edit, in_order
from grader.grading.advice.probe import Probe, Trace
from grader.grading.advice.probes import edited_file
from grader.grading.advice.structure import structural_edits
from grader.grading.advice.switches import touches
from grader.judge.explain.output.phrases import is_about_format
from grader.sandbox.scratch import remove
from grader.submissions.staging import write_over

_ENDED = (Verdict.WRONG_OUTPUT, Verdict.CRASHED)
_FEWEST_CASES = 2
_MOST_CHECKS = 4  # of edits that the probe has let through
_FIRST_CASE_SHARE = 0.7  # of the budget
_STEPS_IN_FIRST_CASE, _STEPS_IN_OTHERS = 4, 20  # in runs; see `Costs.steps`


def is_worth_a_search(context: AdviceContext, is_steadied: bool) -> bool:
    """Return True if an edit could fix every failure, and passing would then mean something.

    `is_steadied` says that the variables which the program never sets now get a fixed value.
    """
    kinds = [{each.kind for each in failed.result.causes} for failed in context.failures]
    is_about_text = any(
        is_about_format(failed.result.causes) and FindingKind.NUMBER_FORMAT not in own
        for failed, own in zip(context.failures, kinds, strict=True)
    )
    varies = any(FindingKind.UNSTABLE_OUTPUT in own for own in kinds) and not is_steadied
    has_cases = context.has_all_cases and len(context.cases) >= _FEWEST_CASES
    return bool(context.failures) and has_cases and not (varies or is_about_text)


class Search:
    """A `Search` tries the edits of one program, within the budget of its language."""

    def __init__(self, probe: Probe, trace: Trace) -> None:
        """Take the trace of the first failure."""
        self._probe, self._context, self._costs = probe, probe.context, probe.costs
        self._trace, self._left = trace, probe.costs.budget
        self._reached_sites = [site for site in probe.sites if site.places & trace.reached]
        failed = [each.case for each in self._context.failures]
        others = sorted(
            (case for case in self._context.cases if case not in failed), key=lambda c: len(c.stdin)
        )
        # A case that passed rules out the edits that only happen to suit a failed one.
        self._cases: list[Case] = list(filter(None, chain(*zip_longest(failed, others))))

    def advice(self) -> list[Advice]:
        """Return advice on the line of the likeliest edit that works, if there is one."""
        probe, reached = self._probe, self._trace.reached
        if self._trace.passes or not reached:  # The failure did not happen again.
            return []
        structural = [
            edit
            for path, file in self._context.files.items()
            for edit in structural_edits(file, [s for s in probe.sites if s.path == path], reached)
        ]
        edits = in_order([*filter(self._is_reached, probe.numbers), *structural])
        slow = [each for each in edits if not probe.can_try(each)]
        quick = self._screened([each for each in edits if probe.can_try(each)])
        # Whatever the screening has used, there is room for the likeliest edit that needs a build.
        builds, checks = max(self._left // self._costs.build, 1), _MOST_CHECKS
        for edit in in_order([*quick, *slow[:builds]]):
            if edit in slow or (edit in quick and checks):
                if not (failed := self._first_failure(edit)):
                    return [self._advice_on(edit)]
                if edit in quick:
                    quick, checks = (
                        self._passing(failed, quick[quick.index(edit) + 1 :]),
                        checks - 1,
                    )
        return []

    def _is_reached(self, edit: Edit) -> bool:
        """Return False if the first failure never gets to the edit, which so cannot fix it."""
        return any(touches(edit, site) for site in self._reached_sites)

    def _screened(self, edits: list[Edit]) -> list[Edit]:
        """Return the edits that pass the first cases, as far as the budget lets them be tried."""
        first, *others = self._cases
        is_endless = self._context.failures[0].result.verdict not in _ENDED
        steps = max(
            _STEPS_IN_FIRST_CASE * self._costs.steps, 4 * self._trace.steps * (not is_endless)
        )
        passing = []
        affordable = int(self._left * _FIRST_CASE_SHARE) // self._probe.cost_of(first)
        for trial in self._probe.trials(first, edits[:affordable], steps):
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
