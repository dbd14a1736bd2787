"""This module reads a call case, and checks what the call returned or raised."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.errors import UserError
from grader.core.evidence import ExpectedActual, Section, Text
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case
from grader.core.results import CaseResult, Verdict
from grader.core.text import quote
from grader.core.yaml_writer import Keys
from grader.judge.outputs import WrongOutput, without_stray_output
from grader.judge.verdict import Assessment
from grader.kinds.base import CopyProgram, ParseContext, Target
from grader.kinds.call import explain
from grader.kinds.call.base import LANGUAGES, BaseCall, InvalidCall
from grader.kinds.call.dialects import JAVASCRIPT, PYTHON, Dialect, dialects_of
from grader.kinds.call.driver import (
    CallReport,
    read_report,
    script_in,
)
from grader.kinds.call.exceptions import class_name, exceptions_for, is_deliberate
from grader.kinds.call.explain import CallFinding
from grader.kinds.call.parse import KEYS, read_code, read_raises, read_returns
from grader.kinds.call.values import adapted, as_source, compare_values, is_literal, literal
from grader.kinds.run_kind import expects_silence
from grader.sandbox.protocol import Run


@dataclass(frozen=True)
class Call(BaseCall):
    """A call is an expression that uses the submission's names, with the result it must have."""

    is_answered: bool = False  # `raises` came from the reference.

    keys = KEYS
    finding_kinds = tuple(CallFinding)
    expectation_keys = "returns or stdout"

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the call, its setup and what it must return or raise."""
        spec, node = context.spec, context.node
        if spec.call is None:
            for key in ("returns", "raises", "setup"):
                if getattr(spec, key) is not None:
                    fix = "Add one, such as call: area(3, 4)."
                    raise node.at(key).error(f"{key} needs a call.", fix)
            return None
        if spec.call.isidentifier() and spec.args and not spec.setup:
            fix = f"Write call: {spec.call}(…), with the arguments between the brackets."
            raise node.at("args").error("args are for the command line, not for a function.", fix)
        if not any(language.caller for language in context.languages):
            fix = "Add one of them to languages. For other languages, put a driver under support."
            raise node.at("call").error(f"call works only with {LANGUAGES}.", fix)
        scripts = [each for each in context.languages if each.name == PYTHON.name] or [
            each for each in context.languages if not all(d.is_compiled for d in dialects_of(each))
        ]
        if not all(map(script_in, scripts)):
            fix = f"Name the program's file in run, as in {scripts[0].run[0]} {{main}}."
            raise node.at("call").error("a call cannot be made with this suite's run command.", fix)
        code, names = read_code(context)
        returns = read_returns(spec.returns, node.at("returns"))
        return cls(code, names, returns, read_raises(context))

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return the code, and the expected value as a Python literal."""
        keys: Keys = {
            "setup": self.code.setup,
            "call": self.code.expression,
            "defines": list(self.code.defines),
            "returns": self.returns and as_source(self.returns),
            "raises": self.raises,
        }
        return {key: value for key, value in keys.items() if value}

    @property
    def has_expectations(self) -> bool:
        """Return True if the value or an exception is checked."""
        return bool(self.returns or self.raises)

    def needs_reference(self, case: Case) -> bool:
        """Return True if the result, or an output, is left to the reference."""
        return not self.has_expectations or super().needs_reference(case)

    def judge(self, case: Case, run: Run, target: Target) -> CaseResult:
        """Judge the run. The expected exception ends the program, but is no crash."""
        if self.raises and self._is_raised(read_report(run.files), self._dialect(target)):
            run = replace(run, status=0)
        return super().judge(case, run, target)

    def assess(self, case: Case, run: Run, target: Target) -> Assessment:
        """Read how far the driver got, and compare the value or the exception."""
        report, dialect = read_report(run.files), self._dialect(target)
        if report.stage == "invalid" and dialect is JAVASCRIPT:
            self._refuse(dialect, report.name[:200])
        if report.stage == "missing" and self._is_only_python(dialect):
            self._refuse(dialect, "")
        assessment = Assessment(sections=self._sections(report, dialect), stage=report.stage)
        if self._is_raised(report, dialect):
            return assessment
        due = exceptions_for(self.raises, dialect)[0]
        if self.raises and report.raised:
            raised = class_name(report.raised[0])
            wrong_class = partial(explain.explain_wrong_exception, due, raised, dialect)
            return replace(assessment, unfinished=wrong_class)
        if not self._is_finished(case, report):
            unfinished = partial(explain.explain_unfinished, report, run, dialect, self.code.setup)
            return replace(assessment, unfinished=unfinished)
        if not (actual := report.value):
            return assessment
        if self.raises:
            expected = self.raises
            findings = partial(explain.explain_no_exception, due, actual, dialect)
        elif self.returns:
            actual = adapted(actual, self.returns, dialect)
            if not (difference := compare_values(self.returns, actual, case.compare)):
                return assessment
            expected = literal(self.returns)
            findings = partial(
                explain.explain_value, self.returns, actual, difference, run, dialect
            )
        else:
            explanation = explain.returned_for_printed(case, run, actual, dialect)
            return replace(assessment, explanation=explanation)
        wrong = WrongOutput(
            stream="value",
            expected=expected.encode(errors="replace"),
            actual=b"" if actual.kind == "None" else literal(actual).encode(errors="replace"),
            explain=findings,
        )
        return replace(assessment, mismatches=(wrong,))

    def reword(self, case: Case, run: Run, findings: list[Finding]) -> list[Finding]:
        """Say that a function should use its parameters, if it read input that it was not given."""
        findings = without_stray_output(findings, CallFinding.PRINTED_NOT_RETURNED)
        findings = explain.with_exception_in_place(findings)
        advice = "It asks for input, but a function gets its values from its parameters."
        return [
            replace(each, message=advice)
            if each.kind == FindingKind.END_OF_INPUT and not case.stdin
            else each
            for each in findings
        ]

    def advice_if_unchecked(self, case: Case) -> str:
        """Return what to change if a function with an empty body passes the case."""
        is_checked = self.raises or (self.returns and self.returns.kind != "None")
        if is_checked or not expects_silence(case):
            return ""
        return (
            "If the function changes its argument, make the call give that argument: write "
            'setup: "xs = [3, 1]; sort(xs)" and call: xs. '
            "If None is the answer, write returns: None."
        )

    def lint(self, case: Case) -> Iterator[str]:
        """Say which exceptions the reference has supplied, since one may be a bug."""
        kinds = (each.kind for each in case.instances)
        for name in sorted({k.raises for k in kinds if isinstance(k, Call) and k.is_answered}):
            yield (
                f"In {quote(case.name)}, the reference raises {name}, so students must too. "
                f"If that is right, write raises: {name}."
            )

    def complete(self, case: Case, reference: Target) -> Case | CaseResult:
        """Fill in the reference's results, among them an exception that it raises on purpose."""
        try:
            result = super().complete(case, reference)
            if isinstance(result, Case) or self.has_expectations or case.exit:
                return result
            if result.verdict is not Verdict.CRASHED:
                return result
            with self.run(case, reference) as run:
                raised, stderr = read_report(run.files).raised, decode(run.stderr)
        except InvalidCall as error:
            cause = f"in {quote(case.name)}, {error.summary}, which the reference is written in."
            detail = "" if case.hidden else error.detail
            raise UserError(cause, "Correct it.", case.location, detail) from None
        if not (raised and is_deliberate(name := class_name(raised[0]), stderr, reference)):
            return result
        kind = dataclasses.replace(self, raises=name, is_answered=True)
        return kind.complete(replace(case, kind=kind, exit=0), reference)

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

    def _is_raised(self, report: CallReport, dialect: Dialect) -> bool:
        accepted = exceptions_for(self.raises, dialect) if self.raises else ()
        return report.stage == "calling" and any(class_name(n) in accepted for n in report.raised)

    def _is_finished(self, case: Case, report: CallReport) -> bool:
        # A case that expects an exit status other than 0 expects the call to end the program.
        may_exit = bool(case.exit) and self.returns is None
        return report.stage == "returned" or (report.stage == "calling" and may_exit)

    def _sections(self, report: CallReport, dialect: Dialect) -> tuple[Section, ...]:
        sections: list[Section] = [Text("call", "Call", self.code.expression)]
        if self.code.setup:
            sections.insert(0, Text("setup", "Setup", self.code.setup))
        if self.raises:
            raised = class_name(report.raised[0])[:200] if report.raised else None
            due = exceptions_for(self.raises, dialect)[0]
            sections.append(ExpectedActual("raises", "exception", due, raised))
        elif self.returns or (report.value and report.value.kind != "None"):
            values = (self.returns, report.value)
            expected, actual = (literal(each, dialect=dialect) if each else None for each in values)
            sections.append(ExpectedActual("returns", "return value", expected, actual))
        return tuple(sections)
