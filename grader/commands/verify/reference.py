"""This module checks that the reference passes, is repeatable, and is well inside the limits."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.verify.flaws import Check, Flaw, describe_generated_input, validator_flaw
from grader.core.errors import Unrunnable, UserError
from grader.core.languages.model import Language
from grader.core.model import MEGABYTE, Case, Suite
from grader.core.results import CaseResult, Verdict
from grader.core.text import count, listing, quote, size
from grader.grading.session import Session
from grader.grading.suite_limits import HEADROOM, fix_for_reference
from grader.grading.suite_programs import SuitePrograms
from grader.judge.verdict import not_run
from grader.kinds.base import CaseOutcome, kind_of
from grader.kinds.run_kind import without_checker
from grader.sandbox.bounds import bounds_for

RUNS = 3


class _Trial(NamedTuple):
    """This is the result of running the reference several times on one instance of a case."""

    case: Case  # The reference's answers are filled in where the case states none.
    failure: CaseResult | None = None
    varies: bool = False  # Some runs passed and others failed.
    near_limit: str = ""


def check_reference(
    suite: Suite, programs: SuitePrograms, session: Session
) -> tuple[list[Check], Suite]:
    """Return the checks of the reference, and the suite with its outputs filled in."""
    passes, repeats, limits = Check("Reference"), Check("Repeatable"), Check("Limits")
    if suite.reference is None and not suite.references:
        passes.advice.append("With no reference, nothing shows that the cases can be passed.")
        return [passes], suite
    if not suite.cases:  # Every case was dropped because its generator failed.
        return [], suite
    for reference in suite.references:
        try:
            programs.runner(reference)
        except UserError as error:
            passes.flaws.append(Flaw(error))
    if passes.flaws:
        return [passes], suite
    tried = [case for case in suite.cases if case.reference]
    if untried := listing(quote(case.name) for case in suite.cases if not case.reference):
        passes.advice.append(f"With no reference, nothing shows that {untried} can be passed.")
    instances = [instance for case in tried for instance in case.instances]
    try:
        all_trials = iter(list(session.pool.map(partial(_try_case, programs), instances)))
    except UserError as error:
        passes.flaws.append(Flaw(error))
        return [passes], suite
    cases = []
    for case in suite.cases:
        if not case.reference:
            cases.append(case)
            continue
        trials = [next(all_trials) for _ in case.instances]
        _record_flaws(case, trials, passes, repeats, limits)
        answered = tuple(trial.case for trial in trials)
        cases.append(replace(case, generated=answered) if case.generated else answered[0])
    passes.summary = f"it passes {count(len(tried), 'case')}"
    repeats.summary = f"the reference gives the same result in {RUNS} runs of each case"
    limits.summary = "the reference uses at most half of each limit"
    others = [check for check in (repeats, limits) if check.flaws or not passes.flaws]
    return [passes, *others], replace(suite, cases=tuple(cases))


def _try_case(programs: SuitePrograms, case: Case) -> _Trial:
    """Run the reference several times. Its first run gives the answers for the others."""
    assert case.reference
    reference = programs.runner(case.reference)
    results, runs = list[CaseResult](), list[_Usage]()
    needs_answers = kind_of(case).needs_reference(case)
    # The first run proves nothing if a checker or the memory check has yet to see it.
    first_counts = needs_answers and not (case.checker or case.memcheck)
    try:
        answered = programs.complete(case) if needs_answers else case
        case_to_run = answered if isinstance(answered, Case) else without_checker(case)
        if isinstance(answered, CaseResult):
            results.append(answered)
        while len(runs) < (RUNS - 1 if first_counts else RUNS):
            again = replace(case_to_run, repeat=len(runs))  # Equal runs may otherwise be shared.
            outcome = kind_of(again).evaluate(again, reference)
            results.append(outcome.result)
            runs.append(_Usage.of(outcome, reference.language))
            if (outcome.run and outcome.run.stop) or outcome.result.verdict is Verdict.ERROR:
                break
    except Unrunnable as error:
        return _Trial(case, failure=not_run(case, Verdict.BUILD_FAILED, error.reason))
    failures = [
        result for result in results if result.loses_points or result.verdict is Verdict.ERROR
    ]
    first_passed = isinstance(answered, Case) and first_counts
    has_passed = first_passed or len(failures) < len(results)
    if failures and (not has_passed or failures[-1].verdict is Verdict.ERROR):
        return _Trial(case, failure=failures[-1])
    if failures:
        return _Trial(case_to_run, varies=True)
    # Take the smallest value of each measure, because anything above it is the machine's noise.
    least = _Usage(
        cpu=min(run.cpu for run in runs),
        waited=min(run.waited for run in runs),
        memory=min(run.memory for run in runs),
        output=min(run.output for run in runs),
    )
    return _Trial(case_to_run, near_limit=least.near_limit(case))


class _Usage(NamedTuple):
    cpu: float
    waited: float
    memory: float
    output: float

    @classmethod
    def of(cls, outcome: CaseOutcome, language: Language) -> "_Usage":
        if not (run := outcome.run):
            return cls(cpu=outcome.result.time or 0, waited=0, memory=0, output=0)
        memory = (run.memory or 0) - language.runtime_memory_mb * MEGABYTE
        return cls(cpu=run.cpu, waited=run.waited, memory=memory, output=outcome.output_size)

    def near_limit(self, case: Case) -> str:
        """Describe the first limit that the run came close to, or return "" if there is none."""
        bounds = bounds_for(case.limits)
        for key, used, limit, show in (
            ("time", self.cpu, bounds.cpu, _format_seconds),
            ("wall", self.waited, bounds.waiting, _format_seconds),
            ("wall", self.cpu + self.waited, bounds.wall, _format_seconds),
            ("memory", self.memory, bounds.memory, _format_bytes),
            ("output", self.output, bounds.output, _format_bytes),
        ):
            if used * HEADROOM > limit:
                return f"{show(used)} of the {show(limit)} that its {key} limit allows"
        return ""


def _format_seconds(amount: float) -> str:
    return f"{amount:.3g} s"


def _format_bytes(amount: float) -> str:
    return size(int(amount))


def _record_flaws(
    case: Case, trials: list[_Trial], passes: Check, repeats: Check, limits: Check
) -> None:
    name = quote(case.name)
    if failure := next((trial.failure for trial in trials if trial.failure), None):
        how = "it gets only part of the points" if failure.is_partial else failure.label
        cause = f"the reference fails the case {name}: {how}."
        fix = fix_for_reference(failure, "Fix the reference, or the case.")
        error = UserError(cause, fix, case.location)
        if failure.verdict is Verdict.ERROR:
            error = validator_flaw(case, "the reference") or error
        passes.flaws.append(Flaw(error, failure))
    if varying := next((trial for trial in trials if trial.varies), None):
        repeats.add(
            f"the reference does not give the same result in every run of {name}.",
            "Remove what depends on chance or the clock, or list it under ignore in compare.",
            case.location,
            describe_generated_input(case, varying.case),
        )
    if near_limit := next((trial.near_limit for trial in trials if trial.near_limit), ""):
        fix = "Raise that limit to at least twice what is needed, or make the input smaller."
        limits.add(f"on {name}, the reference needs {near_limit}.", fix, case.location)
