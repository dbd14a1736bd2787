"""This module builds a program with its calls, and finds the calls that do not compile.

All the visible calls share one build, and the hidden ones another. Only if a build fails is it
repeated, without the calls that the compiler blames.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.core.build import Build
from grader.core.errors import GraderFault, Unrunnable
from grader.core.text import cut_short
from grader.kinds.base import Target
from grader.kinds.call.code import CallCode
from grader.kinds.call.dialects import JAVA, Dialect
from grader.kinds.call.explain import describe_missing
from grader.kinds.call.harness_c import CHarness
from grader.kinds.call.harness_java import JavaHarness

_ERROR = re.compile(
    r"(?:^(\S[^\n]*?):\d+:(?:\d+:)? (?:fatal )?error: |(?=undefined reference to ))(.*)"
)
_CALL = re.compile(r"grader_call_(\d+)")
# An error in a template, or one of the linker's, names the call on a line before or after it.
_CALL_BEFORE = re.compile(r"grader_call_(\d+)(?::[\d:]+ +required from here|(?:\(\))?':$)")
_CALL_AFTER = re.compile(r"grader_call_(\d+):[\d:]+ note: in (?:instantiation|expansion)")
_DETAIL = re.compile(r" +(?:symbol|required|found|reason): +(.*)")
_MISSING = re.compile(
    r"(?:implicit declaration of function|undeclared (?:function|identifier)|unknown type name"
    r"|undefined reference to|no template named) .([\w:]+)"
    r"|^.(\w+). (?:was not declared|undeclared|has not been declared|does not name a type)"
    r"|^cannot find symbol \(symbol: \w+ (\w+)"
)
_SYNTAX = re.compile(
    r"^expected (?!identifier)|(?:'|>|\bclass|\]) expected$|^illegal (?:start|char)"
    r"|^not a statement|^unclosed|^stray|^missing terminating|^extraneous|^reached end of file"
)


class BuiltCall(NamedTuple):
    """This is the build that can make a call, with what tells its driver which call to make."""

    build: Build
    number: int
    details: str


class Rejected(NamedTuple):
    """This says why one call cannot be built. It may quote the call."""

    reason: str
    is_syntax_error: bool = False  # The call is then at fault, and not the program.


def build_calls(
    calls: Sequence[CallCode], target: Target, dialect: Dialect
) -> dict[CallCode, BuiltCall | Rejected]:
    """Build the calls together. Raise `Unrunnable` if the program itself does not compile."""
    return _Builder(calls, target, dialect).run()


class _Builder:
    def __init__(self, calls: Sequence[CallCode], target: Target, dialect: Dialect) -> None:
        self._calls, self._target, self._dialect = calls, target, dialect
        parts = target.parts()
        self._writer = JavaHarness(parts) if dialect is JAVA else CHarness(parts, dialect)
        self._results: dict[CallCode, BuiltCall | Rejected] = {}

    def run(self) -> dict[CallCode, BuiltCall | Rejected]:
        for call in self._calls:
            if absent := [name for name in call.defines if not self._writer.defines(name)]:
                self._results[call] = self._missing(absent[0])
        self._build({n: call for n, call in enumerate(self._calls) if call not in self._results})
        if not any(isinstance(each, BuiltCall) for each in self._results.values()):
            self._check_program()
        return self._results

    def _check_program(self) -> None:
        """Raise the error of a program that does not compile. Its log can quote no call."""
        self._target.build(self._writer.without_calls(self._calls))

    def _build(self, calls: Mapping[int, CallCode]) -> None:
        if not calls:
            return
        try:
            build = self._target.build(self._writer.for_calls(calls))
        except Unrunnable as error:
            self._narrow_down(calls, error)
            return
        for number, call in calls.items():
            self._results[call] = BuiltCall(build, number, self._writer.request(call))
            # A task may be to write one's own abs or Stack, and then the library's must not answer.
            if call.names and not any(map(self._writer.defines, call.names)):
                self._results[call] = self._missing(call.names[0])

    def _narrow_down(self, calls: Mapping[int, CallCode], error: Unrunnable) -> None:
        errors = first_errors(error.whole_log)
        if None in errors or not errors:
            self._check_program()
        if not errors:  # The log is left out, since it may quote a hidden call.
            raise GraderFault(
                "The program compiles by itself, but not together with the suite's calls. "
                "The suite's build limit may be too low, or its flags too strict."
            )
        blamed = {number: text for number, text in errors.items() if number in calls}
        if not blamed and len(calls) > 1:
            items = list(calls.items())
            self._build(dict(items[: len(items) // 2]))
            self._build(dict(items[len(items) // 2 :]))
            return
        # A compiler may report a missing name only once.
        absent = {name for text in blamed.values() if (name := _missing_name(text))}
        for number, call in calls.items():
            lacking = [n for n in call.names if n in absent and not self._writer.defines(n)]
            if number in blamed:
                self._results[call] = self._rejected(call, blamed[number])
            elif lacking:
                self._results[call] = self._missing(lacking[0])
            elif not blamed:
                self._results[call] = self._rejected(call, next(iter(errors.values())))
        self._build({n: call for n, call in calls.items() if call not in self._results})

    def _rejected(self, call: CallCode, error: str) -> Rejected:
        name = _missing_name(error)
        if (name in call.names and not self._writer.defines(name)) or error.startswith("undefined"):
            return self._missing(name)
        error = re.sub(r"grader_call_\d+", "the call", error.partition(" [-W")[0])[:400]
        shown = cut_short(" ".join(call.expression.split()), 100)
        subject = f"The call {shown}{', or its setup,' * bool(call.setup)}"
        if _SYNTAX.search(error):
            return Rejected(error, is_syntax_error=True)
        return Rejected(
            f"{subject} does not compile with your code: {error}. "
            "Give each function the name, parameters and return type that the task asks for."
        )

    def _missing(self, name: str) -> Rejected:
        return Rejected(describe_missing(name, self._writer.known, self._dialect))


def first_errors(log: str) -> dict[int | None, str]:
    """Return the first error of each call, by its number. The key None is for any other error."""
    found: list[tuple[int | None, str]] = []
    before: int | None = None
    for line in (line[:2000] for line in log.split("\n")):
        if match := _ERROR.search(line):
            file, text = match.groups()
            inside = _CALL.search(file or "")
            if file and not (inside or file.startswith(("/", ".grader", "grader"))):
                text = f"{text} (at {file}, line {line[len(file) :].split(':')[1]})"
            found.append((int(inside[1]) if inside else before, text))
            before = None if file else before
        elif re.search(r"required from here|in function .*:$|: warning: ", line):
            before = int(match[1]) if (match := _CALL_BEFORE.search(line)) else None
        elif found and (match := _CALL_AFTER.search(line)) and found[-1][0] is None:
            found[-1] = int(match[1]), found[-1][1]
        elif found and _DETAIL.match(line):
            found[-1] = found[-1][0], f"{found[-1][1]} ({' '.join(line.split())})"
    return dict(reversed(found))


def _missing_name(error: str) -> str:
    found = _MISSING.search(error)
    return found[found.lastindex or 0] if found else ""
