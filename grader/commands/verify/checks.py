"""This module runs the checks of `grader verify`, in order."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.commands.verify import advice
from grader.commands.verify.expectations import check_expectations
from grader.commands.verify.flaws import Check, Flaw, describe_generated_input
from grader.commands.verify.mistakes import check_mistakes
from grader.commands.verify.reference import check_reference
from grader.core.errors import UserError
from grader.core.model import Case, Suite
from grader.core.text import count, quote
from grader.grading.prepare import PreparedSuite, generated_cases
from grader.grading.session import Session
from grader.grading.suite_programs import SuitePrograms, why_it_fails
from grader.kinds.base import kind_of
from grader.suite.support import notes_on_withheld


class Verifier:
    """A `Verifier` checks a suite in steps, and fills in its inputs and answers on the way."""

    def __init__(self, suite: Suite, session: Session) -> None:
        suite = replace(suite, cases=suite.automatic)
        self._suite, self._session = suite, session
        self._programs = SuitePrograms(suite, session)
        self._has_answers = True
        self.steps = (
            self._check_generators,
            self._check_grading_programs,
            self._check_reference,
            lambda: [check_expectations(self._suite)],
            self._check_inputs,
            self._check_mistakes,
            self._advise,
        )
        self.can_mutate = False

    @property
    def prepared(self) -> PreparedSuite:
        """Return the suite with the inputs and answers that the steps have filled in."""
        return PreparedSuite(self._suite, self._programs)

    def run(self, on_step: Callable[[], None]) -> list[Check]:
        """Run every step, call `on_step` after each, and set `can_mutate`."""
        checks = []
        for step in self.steps:
            checks += step()
            on_step()
        flawed = {check.title for check in checks if check.flaws} - {"Limits", "Mistakes"}
        self.can_mutate = bool(self._suite.references) and not flawed
        return checks

    def _check_generators(self) -> list[Check]:
        check = Check("Generators")
        cases = []
        total = 0
        for case in self._suite.cases:
            if case.generate:
                try:
                    first = generated_cases(case, self._programs, self._session)
                    second = generated_cases(case, self._programs, self._session)
                except UserError as error:
                    check.flaws.append(Flaw(error))
                    continue
                if first != second:
                    cause = f"{case.generate.program} gives different inputs for the same seeds."
                    fix = "Seed its random numbers with its first argument."
                    check.add(cause, fix, case.generate.program.location)
                elif not any(instance.stdin for instance in first):
                    check.advice.append(f"{quote(case.name)} gets only empty input.")
                elif len(first) == 1 and case.generate.count > 1:
                    check.advice.append(f"{quote(case.name)} gets the same input for every seed.")
                case = replace(case, generated=tuple(first))
                total += len(first)
            cases.append(case)
        self._suite = replace(self._suite, cases=tuple(cases))
        check.summary = f"{count(total, 'distinct input')}, the same each time" if total else ""
        return [check]

    def _check_reference(self) -> list[Check]:
        if not self._has_answers:
            return []
        checks, self._suite = check_reference(self._suite, self._programs, self._session)
        instances = (instance for case in self._suite.cases for instance in case.instances)
        lacks_answers = any(
            instance.stdout is None and kind_of(instance).needs_reference(instance)
            for instance in instances
        )
        self._has_answers = not (checks and checks[0].flaws and lacks_answers)
        return checks

    def _check_grading_programs(self) -> list[Check]:
        check = Check("Checkers")
        programs = (program for case in self._suite.cases for program in case.grading_programs)
        for program in dict.fromkeys(programs):
            try:
                self._programs.runner(program)
            except UserError as error:
                check.flaws.append(Flaw(error))
        self._has_answers = not check.flaws
        return [check]

    def _check_inputs(self) -> list[Check]:
        check = Check("Inputs")
        cases = [case for case in self._suite.cases if case.input_validator]
        for flaw in filter(None, self._session.pool.map(self._find_invalid_input, cases)):
            if all(flaw.error.args != known.error.args for known in check.flaws):
                check.flaws.append(flaw)
        total = sum(len(case.instances) for case in cases)
        if total > 1:
            check.summary = f"the validator accepts all {total}"
        elif total == 1:
            check.summary = "the validator accepts the input"
        return [check]

    def _find_invalid_input(self, case: Case) -> Flaw | None:
        assert case.input_validator
        try:
            for instance in case.instances:
                if (
                    refusal := self._programs.refusal(case.input_validator, instance.stdin)
                ) is None:
                    continue
                evidence = refusal.evidence
                output = evidence and (evidence.actual or "") + evidence.stderr
                detail = output or why_it_fails(refusal).strip() + "\n"
                return Flaw(
                    UserError(
                        f"{case.input_validator} refuses the input of {quote(case.name)}.",
                        "Fix the input or the validator. "
                        'If the input is invalid on purpose, add validator: "" to the case.',
                        case.location,
                        detail=detail + describe_generated_input(case, instance),
                    )
                )
        except UserError as error:
            return Flaw(error)
        return None

    def _check_mistakes(self) -> list[Check]:
        return [
            check_mistakes(self._suite, self._programs, self._session, is_ready=self._has_answers)
        ]

    def _advise(self) -> list[Check]:
        check = Check("Cases", advice=list(advice.advise_on_cases(self._suite)))
        check.advice += notes_on_withheld(self._suite)
        if self._has_answers:
            check.advice += advice.advise_on_output_validators(self._suite, self._programs)
        return [check]
