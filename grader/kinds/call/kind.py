"""This module runs a call case through the language's driver, and checks the returned value."""

import dataclasses
from dataclasses import dataclass
from functools import partial
from typing import Self

from msgspec.structs import replace

from grader.core.errors import Unrunnable, UserError
from grader.core.evidence import ExpectedActual, Section, Text
from grader.core.findings import Finding, FindingKind
from grader.core.languages.model import Language
from grader.core.model import Case, Needs
from grader.core.text import quote
from grader.core.yaml_writer import Keys
from grader.judge.outputs import WrongOutput, without_stray_output
from grader.judge.verdict import Assessment
from grader.kinds.base import CopyProgram, ParseContext, RunKey, Target
from grader.kinds.call.driver import CallReport, read_report, script_in, with_driver
from grader.kinds.call.explain import (
    CallFinding,
    explain_unfinished,
    explain_value,
    returned_for_printed,
)
from grader.kinds.call.parse import BUILT_INS, KEYS, free_names, read_returns, tested_names
from grader.kinds.call.values import Value, as_source, compare_values, is_literal, literal
from grader.kinds.run_kind import RunKind, expects_silence
from grader.sandbox.protocol import Job, Run


@dataclass(frozen=True)
class Call(RunKind):
    """A call is an expression that uses the submission's names, with the value it must have."""

    expression: str
    names: tuple[str, ...]  # all that it does not bind itself
    returns: Value | None = None  # None: not checked, or still to come from the reference
    tested: tuple[str, ...] = ()  # those that the submission must define; if empty, any one

    keys = KEYS
    finding_kinds = tuple(CallFinding)
    expectation_keys = "returns or stdout"

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the `call` and `returns` keys."""
        spec, node = context.spec, context.node
        if spec.call is None:
            if spec.returns is not None:
                fix = "Add one, such as call: area(3, 4)."
                raise node.at("returns").error("returns needs a call.", fix)
            return None
        if spec.call.isidentifier() and spec.args:
            fix = f"Write call: {spec.call}(…), with the arguments between the brackets."
            raise node.at("args").error("args are for the command line, not for a function.", fix)
        if not any(language.caller for language in context.languages):
            fix = "Add python to languages. For other languages, put a driver under support."
            raise node.at("call").error("call works only with Python.", fix)
        if any(language.caller and not script_in(language) for language in context.languages):
            fix = "Name the program's file in run, as in python3 {main}."
            raise node.at("call").error("a call cannot be made with this suite's run command.", fix)
        names = free_names(spec.call, node.at("call"))
        returns = read_returns(spec.returns, node.at("returns"))
        return cls(spec.call.strip(), names, returns, tested_names(names, context))

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return the expression, and the expected value as a Python literal."""
        keys: Keys = {"call": self.expression}
        if defines := sorted(BUILT_INS.intersection(self.tested)):
            keys["defines"] = defines
        if self.returns:
            keys["returns"] = as_source(self.returns)
        return keys

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return the expression."""
        return (self.expression,)

    @property
    def needs(self) -> Needs:
        """Ask for the names in the expression. The program is imported, and not started."""
        return Needs(names=self.tested or self.names, entry_point=False)

    @property
    def has_expectations(self) -> bool:
        """Return True if the value is checked."""
        return self.returns is not None

    def needs_reference(self, case: Case) -> bool:
        """Return True if the value, or an output, is left to the reference."""
        return self.returns is None or super().needs_reference(case)

    def job(self, case: Case, target: Target) -> tuple[Job, RunKey]:
        """Return a job that starts the language's driver in place of the program."""
        if not target.language.caller:
            raise Unrunnable(
                "This case calls a Python function, "
                f"but the program is written in {target.language.title}."
            )
        job, key = super().job(case, target)
        return with_driver(job, target.build(), self.expression, self.names, self.tested), key

    def assess(self, case: Case, run: Run, target: Target) -> Assessment:
        """Read how far the driver got, and compare the value if the call returned."""
        report = read_report(run.files)
        assessment = Assessment(sections=self._sections(report.value), stage=report.stage)
        if not self._is_finished(case, report):
            return replace(assessment, unfinished=partial(explain_unfinished, report, run))
        if not report.value:
            return assessment
        if not self.returns:
            return replace(assessment, explanation=returned_for_printed(case, run, report.value))
        expected, actual = self.returns, report.value
        if not (difference := compare_values(expected, actual, case.compare)):
            return assessment
        wrong = WrongOutput(
            stream="value",
            expected=literal(expected).encode(errors="replace"),
            actual=b"" if actual.kind == "None" else literal(actual).encode(errors="replace"),
            explain=partial(explain_value, expected, actual, difference, run),
        )
        return replace(assessment, mismatches=(wrong,))

    def reword(self, case: Case, run: Run, findings: list[Finding]) -> list[Finding]:
        """Say that a function should use its parameters, if it read input that it was not given."""
        findings = without_stray_output(findings, CallFinding.PRINTED_NOT_RETURNED)
        advice = "It asks for input, but a function gets its values from its parameters."
        return [
            replace(each, message=advice)
            if each.kind == FindingKind.END_OF_INPUT and not case.stdin
            else each
            for each in findings
        ]

    def supports(self, language: Language) -> bool:
        """Return True if the language has a driver that makes calls."""
        return bool(language.caller)

    def advice_if_unchecked(self, case: Case) -> str:
        """Return what to change if a function with an empty body passes the case."""
        if (self.returns and self.returns.kind != "None") or not expects_silence(case):
            return ""
        return (
            "If the function changes its argument, make the call give that argument, as in "
            "(xs := [3, 1], sort(xs))[0]. If None is the answer, write returns: None."
        )

    def with_answers(self, case: Case, run: Run) -> Case:
        """Fill in the reference's value too, unless that is None."""
        case = super().with_answers(case, run)
        value = read_report(run.files).value
        # A function that is meant to print should not fail for also returning something.
        if self.returns or not value or value.kind == "None":
            return case
        if not is_literal(value):
            raise UserError(
                f"for {quote(case.name)}, the reference returns more than plain data, "
                "which cannot be compared.",
                "Make the call give numbers, text, lists or the like, as in list(…) or str(…).",
                case.location,
                "" if case.hidden else literal(value, 200),
            )
        return replace(case, kind=dataclasses.replace(self, returns=value))

    def _is_finished(self, case: Case, report: CallReport) -> bool:
        # A case that expects an exit status other than 0 expects the call to end the program.
        may_exit = bool(case.exit) and self.returns is None
        return report.stage == "returned" or (report.stage == "calling" and may_exit)

    def _sections(self, value: Value | None) -> tuple[Section, ...]:
        call = Text("call", "Call", self.expression)
        if not (self.returns or (value and value.kind != "None")):
            return (call,)
        expected, actual = (literal(each) if each else None for each in (self.returns, value))
        return call, ExpectedActual("returns", "return value", expected, actual)
