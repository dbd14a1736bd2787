"""Whether the reference passes, does the same each time, and is well inside the limits."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.verify.flaws import Check, Flaw, generated_input, validator_flaw
from grader.core.errors import Unrunnable, UserError
from grader.core.languages.model import Language
from grader.core.model import MEGABYTE, Case, Suite
from grader.core.results import CaseResult, Verdict
from grader.core.text import count, quote, size
from grader.grading.case_runner import CaseRunner
from grader.grading.session import Session
from grader.grading.suite_programs import SuitePrograms
from grader.judge.verdict import not_run
from grader.kinds.base import CaseOutcome, kind_of
from grader.kinds.run_kind import without_checker
from grader.sandbox.bounds import bounds_for

RUNS = 3
HEADROOM = 2  # Students' programs, and their machines, are slower than the reference's.


class _Trial(NamedTuple):
    case: Case  # with the reference's answers, where it states none
    failure: CaseResult | None
    varies: bool
    strain: str


def check_reference(
    suite: Suite, programs: SuitePrograms, session: Session
) -> tuple[list[Check], Suite]:
    """The suite comes back with the reference's outputs filled in."""
    passes, repeats, limits = Check("Reference"), Check("Repeatable"), Check("Limits")
    if suite.reference is None:
        passes.advice.append("With no reference, nothing shows that the cases can be passed.")
        return [passes], suite
    if not suite.cases:  # Every one lost its generator.
        return [], suite
    plain = [each for case in suite.cases for each in case.instances]
    try:
        reference = programs.runner(suite.reference)
        done = iter(list(session.pool.map(partial(_try, programs, reference), plain)))
    except UserError as error:
        passes.flaws.append(Flaw(error))
        return [passes], suite
    cases = []
    for case in suite.cases:
        trials = [next(done) for _ in case.instances]
        _report(case, trials, passes, repeats, limits)
        answered = tuple(trial.case for trial in trials)
        cases.append(replace(case, generated=answered) if case.generated else answered[0])
    passes.summary = f"it passes {count(len(cases), 'case')}"
    repeats.summary = f"it does the same in {RUNS} runs of each"
    limits.summary = "it needs at most half of each"
    others = [check for check in (repeats, limits) if check.flaws or not passes.flaws]
    return [passes, *others], replace(suite, cases=tuple(cases))


def _try(programs: SuitePrograms, reference: CaseRunner, case: Case) -> _Trial:
    """Run the reference several times. Its first run gives the answers for the others."""
    results, runs = list[CaseResult](), list[_Usage]()
    needs_answers = kind_of(case).needs_reference(case)
    # With a checker, the first run proves nothing: the checker has not seen it.
    first_counts = needs_answers and not case.checker
    try:
        answered = programs.complete(case) if needs_answers else case
        asked = answered if isinstance(answered, Case) else without_checker(case)
        results += [answered] if isinstance(answered, CaseResult) else []
        while len(runs) < (RUNS - 1 if first_counts else RUNS):
            outcome = kind_of(asked).evaluate(asked, reference)
            results.append(outcome.result)
            runs.append(_Usage.of(outcome, reference.language))
            if (outcome.run and outcome.run.stop) or outcome.result.verdict is Verdict.ERROR:
                break
    except Unrunnable as error:
        return _Trial(case, not_run(case, Verdict.BUILD_FAILED, error.reason), False, "")
    failures = [each for each in results if each.loses_points or each.verdict is Verdict.ERROR]
    first_passed = isinstance(answered, Case) and first_counts
    has_passed = first_passed or len(failures) < len(results)
    if failures and (not has_passed or failures[-1].verdict is Verdict.ERROR):
        return _Trial(case, failures[-1], False, "")
    least = _Usage(*map(min, zip(*runs, strict=True)))  # The rest is the machine's noise.
    return _Trial(asked, None, bool(failures), "" if failures else least.strain(case))


class _Usage(NamedTuple):
    cpu: float
    waited: float
    memory: float
    output: float

    @classmethod
    def of(cls, outcome: CaseOutcome, language: Language) -> "_Usage":
        if not (run := outcome.run):
            return cls(0, 0, 0, 0)
        memory = (run.memory or 0) - language.runtime_memory_mb * MEGABYTE
        return cls(run.cpu, run.waited, memory, outcome.output_size)

    def strain(self, case: Case) -> str:
        bounds = bounds_for(case.limits)
        for key, used, limit, show in (
            ("time", self.cpu, bounds.cpu, _seconds),
            ("wall", self.waited, bounds.waiting, _seconds),
            ("wall", self.cpu + self.waited, bounds.wall, _seconds),
            ("memory", self.memory, bounds.memory, _bytes),
            ("output", self.output, bounds.output, _bytes),
        ):
            if used * HEADROOM > limit:
                return f"{show(used)} of the {show(limit)} that its {key} limit allows"
        return ""


def _seconds(amount: float) -> str:
    return f"{amount:.3g} s"


def _bytes(amount: float) -> str:
    return size(int(amount))


def _report(case: Case, trials: list[_Trial], passes: Check, repeats: Check, limits: Check) -> None:
    name = quote(case.name)
    if failure := next((trial.failure for trial in trials if trial.failure), None):
        how = "it gets only part of the points" if failure.is_partial else failure.verdict.label
        cause = f"the reference fails the case {name}: {how}."
        error = UserError(cause, "Mend the reference, or the case.", case.location)
        if failure.verdict is Verdict.ERROR:
            error = validator_flaw(case, "the reference") or error
        passes.flaws.append(Flaw(error, failure))
    if varying := next((trial for trial in trials if trial.varies), None):
        repeats.add(
            f"the reference does not do the same in every run of {name}.",
            "Take out what depends on chance or the clock, or let compare ignore it.",
            case.location,
            generated_input(case, varying.case),
        )
    if strain := next((trial.strain for trial in trials if trial.strain), ""):
        fix = "Raise that limit to at least twice what it needs, or make the input smaller."
        limits.add(f"on {name}, the reference needs {strain}.", fix, case.location)
