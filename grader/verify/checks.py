"""What must hold of a sound suite."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment import Assignment, generated_cases
from grader.assignment.programs import SuitePrograms, why_it_fails
from grader.compare import compare
from grader.errors import GraderFault, Place, UserError
from grader.explain.behaviour import are_alike
from grader.judge import judge
from grader.machine import Machine
from grader.model import MEGABYTE, Build, Case, Mistake, Suite
from grader.results import CaseResult, Verdict
from grader.run import running_case
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Run
from grader.text import clip, count, decode, quote, size

RUNS = 3
HEADROOM = 2  # Students' programs, and their machines, are slower than the reference's.


class Flaw(NamedTuple):
    error: UserError
    result: CaseResult | None = None  # the run that shows it


@dataclass
class Check:
    title: str
    summary: str = ""  # what holds, if there are no flaws; empty if there was nothing to check
    flaws: list[Flaw] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def add(self, cause: str, fix: str, place: Place, detail: str = "") -> None:
        self.flaws.append(Flaw(UserError(cause, fix, place, detail)))


class _Trial(NamedTuple):
    case: Case  # with the reference's output, if it states none
    failure: CaseResult | None
    varies: bool
    strain: str


class Verifier:
    def __init__(self, suite: Suite, machine: Machine) -> None:
        self._suite, self._machine = suite, machine
        self._programs = SuitePrograms(suite, machine)
        self.steps = (self._generators, self._reference, self._validators, self._mistakes)
        self.can_mutate = False

    @property
    def assignment(self) -> Assignment:
        return Assignment(self._suite, self._programs)

    def run(self, on_step: Callable[[], None]) -> list[Check]:
        checks = []
        for step in self.steps:
            checks += step()
            on_step()
        unsound = {check.title for check in checks if check.flaws} - {"Limits", "Mistakes"}
        self.can_mutate = bool(self._suite.reference) and not unsound
        return checks

    def _generators(self) -> list[Check]:
        check, cases, total = Check("Generators"), [], 0
        for case in self._suite.cases:
            if case.generate:
                try:
                    made = [generated_cases(case, self._programs, self._machine) for _ in range(2)]
                except UserError as error:
                    check.flaws.append(Flaw(error))
                    continue
                if made[0] != made[1]:
                    cause = f"{case.generate.program} gives other inputs for the same seeds."
                    fix = "Seed its random numbers with its first argument."
                    check.add(cause, fix, case.generate.program.place)
                elif len(made[0]) == 1 < case.generate.count:
                    check.advice.append(f"{quote(case.name)} gets the same input for every seed.")
                case, total = replace(case, generated=tuple(made[0])), total + len(made[0])
            cases.append(case)
        self._suite = replace(self._suite, cases=tuple(cases))
        check.summary = f"{count(total, 'input')}, the same each time" if total else ""
        return [check]

    def _reference(self) -> list[Check]:
        passes, repeats, limits = Check("Reference"), Check("Repeatable"), Check("Limits")
        if self._suite.reference is None:
            passes.advice.append("With no reference, nothing shows that the cases can be passed.")
            return [passes]
        try:
            build = self._programs.built(self._suite.reference)[1]
        except UserError as error:
            passes.flaws.append(Flaw(error))
            return [passes]
        plain = [each for case in self._suite.cases for each in case.plain_cases]
        done = self._machine.case_threads.map(partial(self._try_reference, build), plain)
        cases = []
        for case in self._suite.cases:
            trials = [next(done) for _ in case.plain_cases]
            _report(case, trials, passes, repeats, limits)
            answered = tuple(trial.case for trial in trials)
            cases.append(replace(case, generated=answered) if case.generated else answered[0])
        self._suite = replace(self._suite, cases=tuple(cases))
        passes.summary = f"it passes {count(len(cases), 'case')}"
        repeats.summary = f"it does the same in {RUNS} runs of each"
        limits.summary = "it needs at most half of each"
        others = [check for check in (repeats, limits) if check.flaws or not passes.flaws]
        return [passes, *others]

    def _try_reference(self, build: Build, case: Case) -> _Trial:
        results, runs, outputs_vary, first = [], [], False, None
        for _ in range(RUNS):
            with running_case(build, case, self._machine.sandbox) as run:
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

    def _validators(self) -> list[Check]:
        check = Check("Inputs")
        due = [case for case in self._suite.cases if case.validator]
        for flaw in filter(None, self._machine.case_threads.map(self._refused, due)):
            if all(flaw.error.args != each.error.args for each in check.flaws):
                check.flaws.append(flaw)
        total = sum(len(case.plain_cases) for case in due)
        check.summary = f"the validator accepts all {total}" if total > 1 else "it is valid" * total
        return [check]

    def _refused(self, case: Case) -> Flaw | None:
        assert case.validator
        try:
            for plain in case.plain_cases:
                if (refusal := self._programs.refusal(case.validator, plain.stdin)) is None:
                    continue
                said = refusal.evidence and refusal.evidence.actual + refusal.evidence.stderr
                detail = said or why_it_fails(refusal).strip() + "\n"
                return Flaw(
                    UserError(
                        f"{case.validator} refuses the input of {quote(case.name)}.",
                        'Mend one of them. If it is malformed on purpose, add validator: "".',
                        case.place,
                        detail + _generated_input(case, plain),
                    )
                )
        except UserError as error:
            return Flaw(error)
        return None

    def _mistakes(self) -> list[Check]:
        check, cases = Check("Mistakes"), self._suite.cases
        if self._suite.reference and any(
            plain.stdout is None for case in cases for plain in case.plain_cases
        ):
            check.advice += ["They can be tried once the reference passes."] * bool(
                self._suite.mistakes
            )
            return [check]
        seen: list[tuple[Mistake, list[CaseResult]]] = []
        for mistake in self._suite.mistakes:
            try:
                results = list(
                    self._machine.case_threads.map(
                        partial(self._programs.result_of, mistake), cases
                    )
                )
            except UserError as error:
                check.flaws.append(Flaw(error))
                continue
            _judge_mistake(mistake, results, check)
            check.advice += _twins(mistake, results, seen, cases)
            seen.append((mistake, results))
        check.summary = (
            f"each of the {len(seen)} is caught" if len(seen) > 1 else "it is caught" * len(seen)
        )
        return [check]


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
            _generated_input(case, varying.case),
        )
    if strain := next((trial.strain for trial in trials if trial.strain), ""):
        fix = "Raise that limit to at least twice what it needs, or make the input smaller."
        limits.add(f"on {name}, the reference needs {strain}.", fix, case.place)


def _generated_input(case: Case, plain: Case) -> str:
    return f"The generated input:\n{clip(decode(plain.stdin), 10, 1000)}" if case.generated else ""


def _judge_mistake(mistake: Mistake, results: list[CaseResult], check: Check) -> None:
    program = mistake.program
    for result in results:
        if result.verdict is Verdict.ERROR:
            raise GraderFault(f"{program} cannot be run. {result.findings[0].message}")
    failed = [each for each in results if each.verdict.is_failure]
    if not failed:
        check.add(f"{program} passes every case.", "Add a case that it fails.", program.place)
    elif all(each.hidden for each in failed):
        check.advice.append(f"Only hidden cases catch {program}, so students cannot see it fail.")


def _twins(
    mistake: Mistake,
    results: list[CaseResult],
    seen: list[tuple[Mistake, list[CaseResult]]],
    cases: tuple[Case, ...],
) -> Iterator[str]:
    for other, theirs in seen:
        pairs = zip(cases, results, theirs, strict=True)
        alike = all(are_alike(a.behaviour, b.behaviour, case.compare) for case, a, b in pairs)
        if alike and other.hint != mistake.hint and any(each.behaviour for each in results):
            yield f"No case tells {mistake.program} from {other.program}, so both hints are given."
