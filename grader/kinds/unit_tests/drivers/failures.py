"""This module turns the exception of a failed test into plain data."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import traceback
from types import FrameType
from typing import Any

from .doctests import WrongExample
from .report import located, place_of, relative, shortened

_WRAPPERS = ("CollectError", "ConftestImportFailure")
_KINDS = {
    "Failed": "assertion",
    "Skipped": "skipped",
    "SkipTest": "skipped",
    "XFailed": "skipped",
    "SystemExit": "exit",
    "FixtureLookupError": "framework",
}
_EXPECTED = re.compile("expect|want|correct|answer|solution", re.IGNORECASE)
_MOST_CALLS = 50_000  # Watching slows the student's code, so it ends after this many.


def describe(error: BaseException, compared: tuple[object, object] | None = None) -> dict[str, Any]:
    """Return the fields of a `Failure`. `compared` has the sides of the last == that failed."""
    if type(error).__name__ in _WRAPPERS and error.__cause__:
        error = error.__cause__
    example = error if isinstance(error, WrongExample) else None
    error = error.__cause__ or error if example else error
    stack = list(traceback.walk_tb(error.__traceback__))[::-1]
    places = [(frame.f_code.co_filename, line) for frame, line in stack]
    name = type(error).__name__
    kind = "assertion" if isinstance(error, AssertionError) else _KINDS.get(name, "exception")
    failure: dict[str, Any] = {"kind": kind, "exception": name, "message": _text(str, error)}
    if isinstance(error, SyntaxError) and relative(error.filename or ""):
        places.insert(0, (str(error.filename), error.lineno or 0))
        log = "".join(traceback.format_exception_only(type(error), error))
        log = log.replace(str(error.filename), relative(str(error.filename)))
        failure.update(kind="syntax", message=error.msg, log=shortened(log))
    elif isinstance(error, ModuleNotFoundError):
        failure["module"] = error.name or ""
    elif kind == "framework":
        message = f'The tests use the fixture "{getattr(error, "argname", "")}", which is missing.'
        failure["message"] = f"{message} Add its conftest.py, or list its plugin under packages."
    elif example and error is example:
        failure.update(expected=shortened(example.expected), actual=shortened(example.actual))
    elif kind == "assertion" and (sides := _expected_and_actual(stack, compared)):
        failure.update(expected=_text(repr, sides[0]), actual=_text(repr, sides[1]))
    return {**failure, "frames": located([*places, example.place] if example else places)}


def _text(convert: Any, value: object) -> str:
    try:
        return shortened(convert(value))
    except Exception:  # The student's own __repr__ may be broken too.
        return f"<{type(value).__name__} object>"


def _expected_and_actual(
    stack: list[tuple[FrameType, int]], compared: tuple[object, object] | None
) -> tuple[object, object] | None:
    """Return the sides of a failed equality, if the test's code shows which one is expected."""
    for frame, _ in stack:
        if relative(frame.f_code.co_filename):
            break
        if re.fullmatch(r"assert(Almost)?Equal", frame.f_code.co_name):
            compared = frame.f_locals["first"], frame.f_locals["second"]
    else:
        return None
    sides = _operands(linecache.getlines(frame.f_code.co_filename), dict(stack)[frame])
    left, right = map(_looks_expected, sides) if sides else (0, 0)
    return None if not compared or left == right else compared if left > right else compared[::-1]


def _operands(lines: list[str], line: int) -> list[ast.expr]:
    """Return the two expressions that the assertion at this line compares."""
    for node in ast.walk(ast.parse("".join(lines).lstrip("\ufeff"))):
        if not (isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)):
            continue
        if isinstance(node, ast.Assert) and isinstance(test := node.test, ast.Compare):
            return [test.left, *test.comparators] if len(test.ops) == 1 else []
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            return node.value.args[:2] if len(node.value.args) > 1 else []
    return []


def _looks_expected(side: ast.expr) -> int:
    """Return how likely an expression is to be the expected value: a literal is, a call is not."""
    names = [node.id for node in ast.walk(side) if isinstance(node, ast.Name)]
    if not names or "approx" in ast.dump(side):
        return 3
    if any(isinstance(node, ast.Call) for node in ast.walk(side)):
        return 0
    return 2 if _EXPECTED.search(names[0]) else 1


class LastReturn:
    """This notes the line at which the student's code last returned to a test."""

    def __init__(self, own: list[str]) -> None:
        self._own = set(own)
        self._paths: dict[str, str] = {}
        self._calls = 0
        self.place: tuple[str, int, str] | None = None

    def __enter__(self) -> None:
        self._calls, self.place = 0, None
        sys.settrace(self._on_call)

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _path_of(self, frame: FrameType | None) -> str:
        file = frame.f_code.co_filename if frame else "<>"
        if file not in self._paths:
            self._paths[file] = "doctest" if file.startswith("<doctest") else relative(file)
        return self._paths[file]

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        self._calls += 1
        if self._calls > _MOST_CALLS:
            self.place = None
            sys.settrace(None)
        elif self._is_own(self._path_of(frame)):
            caller = self._path_of(frame.f_back)
            frame.f_trace_lines = False
            return self._on_return if caller and not self._is_own(caller) else None
        return None

    def _is_own(self, path: str) -> bool:
        return path in self._own or ".ipynb, cell " in path

    def _on_return(self, frame: FrameType, event: str, _argument: object) -> Any:
        if event == "return":
            self.place = place_of(frame.f_code.co_filename, frame.f_lineno)
        return self._on_return
