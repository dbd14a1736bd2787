"""This module runs a call case through the language's driver, and checks what the call did."""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NoReturn, Self

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.errors import GraderFault, Unrunnable, UserError
from grader.core.evidence import ExpectedActual, Section, Text
from grader.core.findings import FOR_STAFF, Finding, FindingKind
from grader.core.languages.model import Language
from grader.core.model import Build, Case, Needs
from grader.core.results import CaseResult
from grader.core.text import quote
from grader.core.yaml_writer import Keys
from grader.judge.outputs import WrongOutput, without_stray_output
from grader.judge.verdict import Assessment, not_graded
from grader.kinds.base import CaseOutcome, CopyProgram, ParseContext, RunKey, Target
from grader.kinds.call import explain
from grader.kinds.call.code import CallCode, blank
from grader.kinds.call.compiled import BuiltCall, build_calls
from grader.kinds.call.dialects import JAVASCRIPT, PYTHON, Dialect, dialect_of, dialects_of
from grader.kinds.call.driver import (
    CALL_MARK,
    CallReport,
    read_report,
    script_in,
    with_driver,
    with_request,
)
from grader.kinds.call.exceptions import class_name, exceptions_for, is_deliberate
from grader.kinds.call.explain import CallFinding
from grader.kinds.call.parse import BUILT_INS, KEYS, read_code, read_raises, read_returns
from grader.kinds.call.values import Value, adapted, as_source, compare_values, is_literal, literal
from grader.kinds.run_kind import RunKind, expects_silence
from grader.sandbox.protocol import Job, Run

_LANGUAGES = "Python, Java, C, C++ or JavaScript"
_HIDDEN_CALL = (
    "This case's call does not compile with your code. A function that it needs is missing, "
    "or has other parameters or another return type than the task asks for."
)
_FIX_CALL = "Correct it, or list under languages only those that it is written for."


class _InvalidCall(GraderFault):
    """This error means that a call is not valid in a language that the suite allows."""

    def __init__(self, dialect: Dialect, detail: str) -> None:
        self.summary = f"the call or its setup is not valid {dialect.title}"
        self.detail = detail  # It may quote a hidden call.
        super().__init__(f"In this case, {self.summary}. The suite's author must fix it.")


@dataclass(frozen=True)
class Call(RunKind):
    """A call is an expression that uses the submission's names, with the result it must have."""

    code: CallCode
    python_names: tuple[str, ...] | None  # all that it does not bind; None if it is not for Python
    returns: Value | None = None  # None: not checked, or still to come from the reference
    raises: str = ""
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
            raise node.at("call").error(f"call works only with {_LANGUAGES}.", fix)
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
    def inputs(self) -> tuple[str, ...]:
        """Return the setup, if there is one, and the expression."""
        return tuple(filter(None, (self.code.setup, self.code.expression)))

    @property
    def needs(self) -> Needs:
        """Ask for the names in the code. The program is called, and not started."""
        names = self.code.names if self.python_names is None else self._tested or self.python_names
        return Needs(names=names, entry_point=False)

    @property
    def has_expectations(self) -> bool:
        """Return True if the value or an exception is checked."""
        return bool(self.returns or self.raises)

    def needs_reference(self, case: Case) -> bool:
        """Return True if the result, or an output, is left to the reference."""
        return not self.has_expectations or super().needs_reference(case)

    def needs_build(self, language: Language) -> bool:
        """Return False for a compiled language, where the program is built with its calls."""
        return not any(dialect.is_compiled for dialect in dialects_of(language))

    def supports(self, language: Language) -> bool:
        """Return True if the language has a driver, and the call seems to be written in it."""
        return any(
            self._is_written_in(dialect) and (dialect.verb or not self.raises)
            for dialect in dialects_of(language)
        )

    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Make the call and judge it. A call that is itself faulty costs the student nothing."""
        try:
            return super().evaluate(case, target)
        except _InvalidCall as error:
            for_staff = Finding(FOR_STAFF, f"{case.location}: {error.detail}. {_FIX_CALL}")
            return CaseOutcome(case, not_graded(case, error, for_staff))

    def build(self, case: Case, target: Target) -> Build:
        """Return the build that can make this call."""
        dialect = self._dialect(target)
        return (
            self._compiled(case, target, dialect).build if dialect.is_compiled else target.build()
        )

    def job(self, case: Case, target: Target) -> tuple[Job, RunKey]:
        """Return a job that starts the language's driver in place of the program."""
        dialect = self._dialect(target)
        job, key = super().job(case, target)
        if dialect.is_compiled:
            _, number, details = self._compiled(case, target, dialect)
            return with_request(job, number, self.returns is None, details), key
        if dialect is not PYTHON:
            names, tested = self.code.names, self.code.defines
        elif self.python_names is None:
            raise _InvalidCall(dialect, "Python cannot read it")
        else:
            names, tested = self.python_names, self._tested
        return with_driver(job, target.build(), self.code, names, tested), key

    @contextmanager
    def run(self, case: Case, target: Target) -> Iterator[Run]:
        """Run the job, and drop what was printed before the call."""
        with super().run(case, target) as run:
            is_marked = self._dialect(target) is not PYTHON
            yield replace(run, stdout=run.stdout.partition(CALL_MARK)[2]) if is_marked else run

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
        findings.sort(key=lambda each: each.kind != CallFinding.WRONG_EXCEPTION)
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
            with self.run(case, reference) as run:
                raised, stderr = read_report(run.files).raised, decode(run.stderr)
        except _InvalidCall as error:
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

    @property
    def _tested(self) -> tuple[str, ...]:
        """Return the names that a Python program must define. If empty, any one will do."""
        names = self.python_names or ()
        return tuple(name for name in names if name in self.code.defines or name not in BUILT_INS)

    def _dialect(self, target: Target) -> Dialect:
        dialect = dialect_of(target)
        if not dialect or not (dialect.is_compiled or script_in(target.language)):
            raise Unrunnable(
                f"This case calls a function in {_LANGUAGES}, "
                f"but the program is written in {target.language.title}."
            )
        if self.raises and not dialect.verb:
            raise Unrunnable(f"This case expects an exception, but {dialect.title} has none.")
        return dialect

    def _is_written_in(self, dialect: Dialect) -> bool:
        if dialect is PYTHON and self.python_names is None:
            return False
        pythons = BUILT_INS.intersection(self.python_names or ()) - {*self.code.defines}
        if dialect is not PYTHON and pythons & {"len", "list", "sorted", "str", "range", "tuple"}:
            return False
        texts = (self.code.setup, self.code.expression)
        return not any(re.search(dialect.foreign, blank(text), re.MULTILINE) for text in texts)

    def _is_only_python(self, dialect: Dialect) -> bool:
        return self._is_written_in(PYTHON) and not self._is_written_in(dialect)

    def _refuse(self, dialect: Dialect, detail: str) -> NoReturn:
        """Raise the error for a call that is not in this language. It may be meant for Python."""
        if self._is_written_in(PYTHON):
            raise Unrunnable(
                f"This case calls a Python function, but the program is written in {dialect.title}."
            )
        raise _InvalidCall(dialect, detail)

    def _compiled(self, case: Case, target: Target, dialect: Dialect) -> BuiltCall:
        """Return this call's place in the build of the visible calls, or of the hidden ones."""

        def codes(hidden: bool) -> frozenset[CallCode]:
            kinds = (each.kind for each in target.cases if each.hidden == hidden)
            return frozenset(kind.code for kind in kinds if isinstance(kind, Call))

        groups = target.once(Call, lambda: (codes(False), codes(True) - codes(False)))
        group = next((each for each in groups if self.code in each), frozenset({self.code}))
        built = target.once((Call, group), lambda: build_calls(sorted(group), target, dialect))
        if isinstance(result := built[self.code], BuiltCall):
            return result
        if result.is_syntax_error or self._is_only_python(dialect):
            self._refuse(dialect, result.reason)
        raise Unrunnable(_HIDDEN_CALL if case.hidden else result.reason)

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
