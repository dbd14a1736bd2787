"""This module gets a call made in the program's language. `kind.py` judges what it did."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from msgspec.structs import replace

from grader.core.build import Build
from grader.core.errors import GraderFault, Unrunnable
from grader.core.findings import FOR_STAFF, Finding
from grader.core.languages.model import Language
from grader.core.model import Case, Needs
from grader.judge.verdict import not_graded
from grader.kinds.base import CaseOutcome, RunKey, Target
from grader.kinds.call.code import CallCode, blank
from grader.kinds.call.compiled import BuiltCall, build_calls
from grader.kinds.call.dialects import PYTHON, Dialect, dialect_of, dialects_of
from grader.kinds.call.driver import (
    CALL_MARK,
    script_in,
    with_driver,
    with_request,
)
from grader.kinds.call.parse import BUILT_INS
from grader.kinds.call.values import Value
from grader.kinds.run_kind import RunKind
from grader.sandbox.protocol import Job, Run

LANGUAGES = "Python, Java, C, C++ or JavaScript"
_HIDDEN_CALL = (
    "This case's call does not compile with your code. A function that it needs is missing, "
    "or has other parameters or another return type than the task asks for."
)
_FIX_CALL = "Correct it, or list under languages only those that it is written for."


class InvalidCall(GraderFault):
    """This error means that a call is not valid in a language that the suite allows."""

    def __init__(self, dialect: Dialect, detail: str) -> None:
        self.summary = f"the call or its setup is not valid {dialect.title}"
        self.detail = detail  # It may quote a hidden call.
        super().__init__(f"In this case, {self.summary}. The suite's author must fix it.")


@dataclass(frozen=True)
class BaseCall(RunKind):
    """This half of a call case chooses the driver, builds the call and runs it."""

    code: CallCode
    python_names: tuple[str, ...] | None  # all that it does not bind; None if it is not for Python
    returns: Value | None = None  # None: not checked, or still to come from the reference
    raises: str = ""

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return the setup, if there is one, and the expression."""
        return tuple(filter(None, (self.code.setup, self.code.expression)))

    @property
    def needs(self) -> Needs:
        """Ask for the names in the code. The program is called, and not started."""
        names = self.code.names if self.python_names is None else self._tested or self.python_names
        return Needs(names=names, entry_point=False)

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
        except InvalidCall as error:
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
            raise InvalidCall(dialect, "Python cannot read it")
        else:
            names, tested = self.python_names, self._tested
        return with_driver(job, target.build(), self.code, names, tested), key

    @contextmanager
    def run(self, case: Case, target: Target) -> Iterator[Run]:
        """Run the job, and drop what was printed before the call."""
        with super().run(case, target) as run:
            is_marked = self._dialect(target) is not PYTHON
            yield replace(run, stdout=run.stdout.partition(CALL_MARK)[2]) if is_marked else run

    @property
    def _tested(self) -> tuple[str, ...]:
        """Return the names that a Python program must define. If empty, any one will do."""
        names = self.python_names or ()
        return tuple(name for name in names if name in self.code.defines or name not in BUILT_INS)

    def _dialect(self, target: Target) -> Dialect:
        dialect = dialect_of(target)
        if not dialect or not (dialect.is_compiled or script_in(target.language)):
            raise Unrunnable(
                f"This case calls a function in {LANGUAGES}, "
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
        raise InvalidCall(dialect, detail)

    def _compiled(self, case: Case, target: Target, dialect: Dialect) -> BuiltCall:
        """Return this call's place in the build of the visible calls, or of the hidden ones."""

        def codes(hidden: bool) -> frozenset[CallCode]:
            cases = (each for each in target.cases if each.program == case.program)
            kinds = (each.kind for each in cases if each.hidden == hidden)
            return frozenset(kind.code for kind in kinds if isinstance(kind, BaseCall))

        groups = target.once(BaseCall, lambda: (codes(False), codes(True) - codes(False)))
        group = next((each for each in groups if self.code in each), frozenset({self.code}))
        built = target.once((BaseCall, group), lambda: build_calls(sorted(group), target, dialect))
        if isinstance(result := built[self.code], BuiltCall):
            return result
        if result.is_syntax_error or self._is_only_python(dialect):
            self._refuse(dialect, result.reason)
        raise Unrunnable(_HIDDEN_CALL if case.hidden else result.reason)
