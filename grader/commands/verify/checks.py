"""What must hold of a sound suite."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.commands.verify import advice
from grader.commands.verify.flaws import Check, Flaw, generated_input
from grader.commands.verify.mistakes import check_mistakes
from grader.commands.verify.reference import check_reference
from grader.core.errors import UserError
from grader.core.model import Case, Suite
from grader.core.text import count, quote
from grader.grading.prepare import PreparedSuite, generated_cases
from grader.grading.session import Session
from grader.grading.suite_programs import SuitePrograms, why_it_fails
from grader.kinds.base import kind_of


class Verifier:
    def __init__(self, suite: Suite, session: Session) -> None:
        self._suite, self._session = suite, session
        self._programs = SuitePrograms(suite, session)
        self._is_answered = True
        self.steps = (
            self._generators,
            self._grading_programs,
            self._reference,
            self._validators,
            self._mistakes,
            self._advice,
        )
        self.can_mutate = False

    @property
    def prepared(self) -> PreparedSuite:
        return PreparedSuite(self._suite, self._programs)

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
                    made = [generated_cases(case, self._programs, self._session) for _ in range(2)]
                except UserError as error:
                    check.flaws.append(Flaw(error))
                    continue
                if made[0] != made[1]:
                    cause = f"{case.generate.program} gives other inputs for the same seeds."
                    fix = "Seed its random numbers with its first argument."
                    check.add(cause, fix, case.generate.program.location)
                elif not any(each.stdin for each in made[0]):
                    check.advice.append(f"{quote(case.name)} gets only empty input.")
                elif len(made[0]) == 1 < case.generate.count:
                    check.advice.append(f"{quote(case.name)} gets the same input for every seed.")
                case, total = replace(case, generated=tuple(made[0])), total + len(made[0])
            cases.append(case)
        self._suite = replace(self._suite, cases=tuple(cases))
        check.summary = f"{count(total, 'input')}, the same each time" if total else ""
        return [check]

    def _reference(self) -> list[Check]:
        if not self._is_answered:
            return []
        checks, self._suite = check_reference(self._suite, self._programs, self._session)
        plain = (each for case in self._suite.cases for each in case.instances)
        lacks_answers = any(
            each.stdout is None and kind_of(each).needs_reference(each) for each in plain
        )
        self._is_answered = not (checks and checks[0].flaws and lacks_answers)
        return checks

    def _grading_programs(self) -> list[Check]:
        check = Check("Checkers")
        programs = (each for case in self._suite.cases for each in case.grading_programs)
        for program in dict.fromkeys(programs):
            try:
                self._programs.runner(program)
            except UserError as error:
                check.flaws.append(Flaw(error))
        self._is_answered = not check.flaws
        return [check]

    def _validators(self) -> list[Check]:
        check = Check("Inputs")
        due = [case for case in self._suite.cases if case.input_validator]
        for flaw in filter(None, self._session.pool.map(self._refused, due)):
            if all(flaw.error.args != each.error.args for each in check.flaws):
                check.flaws.append(flaw)
        total = sum(len(case.instances) for case in due)
        check.summary = f"the validator accepts all {total}" if total > 1 else "it is valid" * total
        return [check]

    def _refused(self, case: Case) -> Flaw | None:
        assert case.input_validator
        try:
            for plain in case.instances:
                if (refusal := self._programs.refusal(case.input_validator, plain.stdin)) is None:
                    continue
                evidence = refusal.evidence
                said = evidence and (evidence.actual or "") + evidence.stderr
                detail = said or why_it_fails(refusal).strip() + "\n"
                return Flaw(
                    UserError(
                        f"{case.input_validator} refuses the input of {quote(case.name)}.",
                        'Mend one of them. If it is malformed on purpose, add validator: "".',
                        case.location,
                        detail + generated_input(case, plain),
                    )
                )
        except UserError as error:
            return Flaw(error)
        return None

    def _mistakes(self) -> list[Check]:
        return [check_mistakes(self._suite, self._programs, self._session, self._is_answered)]

    def _advice(self) -> list[Check]:
        check = Check("Cases", advice=list(advice.on_cases(self._suite)))
        if self._is_answered:
            check.advice += advice.on_output_validators(self._suite, self._programs)
        return [check]
