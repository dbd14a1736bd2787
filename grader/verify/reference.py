"""Whether the reference passes, does the same each time, and is well inside the limits."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment.programs import SuitePrograms
from grader.compare import compare
from grader.errors import UserError
from grader.judge import judge
from grader.machine import Machine
from grader.model import MEGABYTE, Build, Case, Suite
from grader.results import CaseResult
from grader.run import running_case
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Run
from grader.text import count, quote, size
from grader.verify.flaws import Check, Flaw, generated_input

RUNS = 3
HEADROOM = 2  # Students' programs, and their machines, are slower than the reference's.


class _Trial(NamedTuple):
    case: Case  # with the reference's output, if it states none
    failure: CaseResult | None
    varies: bool
    strain: str


def check_reference(
    suite: Suite, programs: SuitePrograms, machine: Machine
) -> tuple[list[Check], Suite]:
    """The suite comes back with the reference's outputs filled in."""
    passes, repeats, limits = Check("Reference"), Check("Repeatable"), Check("Limits")
    if suite.reference is None:
        passes.advice.append("With no reference, nothing shows that the cases can be passed.")
        return [passes], suite
    if not suite.cases:  # Every one lost its generator.
        return [], suite
    try:
        build = programs.built(suite.reference)[1]
    except UserError as error:
        passes.flaws.append(Flaw(error))
        return [passes], suite
    plain = [each for case in suite.cases for each in case.plain_cases]
    done = machine.case_threads.map(partial(_try, machine, build), plain)
    cases = []
    for case in suite.cases:
        trials = [next(done) for _ in case.plain_cases]
        _report(case, trials, passes, repeats, limits)
        answered = tuple(trial.case for trial in trials)
        cases.append(replace(case, generated=answered) if case.generated else answered[0])
    passes.summary = f"it passes {count(len(cases), 'case')}"
    repeats.summary = f"it does the same in {RUNS} runs of each"
    limits.summary = "it needs at most half of each"
    others = [check for check in (repeats, limits) if check.flaws or not passes.flaws]
    return [passes, *others], replace(suite, cases=tuple(cases))


def _try(machine: Machine, build: Build, case: Case) -> _Trial:
    results, runs, outputs_vary, first = [], [], False, None
    for _ in range(RUNS):
        with running_case(build, case, machine.sandbox) as run:
            results.append(judge(case, run, build.language, build.sources))
            first = run.stdout if first is None else first
            if case.stdout is None and not results[-1].evidence:
                outputs_vary |= bool(compare(first, run.stdout, case.compare))
            runs.append(_Usage.of(run, build))
        if run.stop:
            break
    failures = [each for each in results if each.evidence]
    varies = outputs_vary or 0 < len(failures) < len(results)
    answered = replace(case, stdout=first) if case.stdout is None and not failures else case
    failure = failures[0] if len(failures) == len(results) else None
    least = _Usage(*map(min, zip(*runs, strict=True)))  # The rest is the machine's noise.
    return _Trial(answered, failure, varies, "" if failures else least.strain(case))


class _Usage(NamedTuple):
    cpu: float
    waited: float
    memory: float
    output: float

    @classmethod
    def of(cls, run: Run, build: Build) -> "_Usage":
        memory = (run.memory or 0) - build.language.runtime_memory_mb * MEGABYTE
        return cls(run.cpu, run.waited, memory, len(run.stdout) + len(run.stderr))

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
        cause = f"the reference fails the case {name}: {failure.verdict.label}."
        error = UserError(cause, "Mend the reference, or the case.", case.place)
        passes.flaws.append(Flaw(error, failure))
    if varying := next((trial for trial in trials if trial.varies), None):
        repeats.add(
            f"the reference does not do the same in every run of {name}.",
            "Take out what depends on chance or the clock, or let compare ignore it.",
            case.place,
            generated_input(case, varying.case),
        )
    if strain := next((trial.strain for trial in trials if trial.strain), ""):
        fix = "Raise that limit to at least twice what it needs, or make the input smaller."
        limits.add(f"on {name}, the reference needs {strain}.", fix, case.place)
