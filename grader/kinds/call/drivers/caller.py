"""This driver imports a Python submission, makes one call, and reports how far it got.

It is copied into the student's process, under any Python from 3.8 on, and knows no answer.
"""

from __future__ import annotations

import ast
import builtins
import json
import numbers
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, ModuleType
from typing import Any, NoReturn

REQUEST, REPORT = "request.json", "report.json"
# With these, one call can serve Python and the other languages.
COMMON_NAMES = {"true": True, "false": False, "null": None}
_DEEPEST = 60
_HERE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))  # the working folder
_WRONG_ARGUMENTS = r"\(\) (takes|missing|got) "
_CONTAINERS = {list: "list", tuple: "tuple", set: "set", frozenset: "set"}


def as_data(value: Any, depth: int = 0) -> list[Any]:
    """Return the value as plain data: the fields of a `Value`, in order."""
    if any(each.__module__ == "numpy" for each in type(value).__mro__) and hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return ["None" if value is None else "bool", repr(value)]
    if isinstance(value, numbers.Integral):
        return ["int", repr(int(value))]
    if isinstance(value, numbers.Real) or type(value).__module__ == "decimal":
        return ["float", repr(float(value))]
    if isinstance(value, str):
        return ["str", str.__str__(value)]
    if isinstance(value, (bytes, bytearray)):
        return ["bytes", repr(bytes(value))]
    if isinstance(value, complex):
        return ["complex", repr(complex(value) + 0)]
    if depth > _DEEPEST:
        return ["other", "…"]
    if isinstance(value, dict):
        return ["dict", "", [as_data(pair, depth + 1) for pair in value.items()]]
    for container, kind in _CONTAINERS.items():
        if isinstance(value, container):
            return [kind, "", [as_data(item, depth + 1) for item in value]]
    return ["other", re.sub(" at 0x[0-9A-Fa-f]+", "", repr(value))[:200]]


def compile_call(setup: str, expression: str, parameters: Iterable[str] = ()) -> CodeType:
    """Return the code that defines a function `call`, which runs the setup and then the call."""
    tree = ast.parse(f"def call(_calling, {', '.join(parameters)}): _calling(); return 0")
    function: Any = tree.body[0]
    function.body[1].value = ast.parse(f"({expression}\n)", mode="eval").body
    function.body[:0] = ast.parse(setup).body
    return compile(tree, "<call>", "exec", dont_inherit=True)


class _Guarded:
    """This stands in for standard input. A module may keep it, or its methods, for later."""

    def __init__(self, stream: Any, before_reading: Callable[[], None]) -> None:
        self._stream, self._before_reading = stream, before_reading

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._stream, name)
        if name == "buffer":
            return _Guarded(found, self._before_reading)
        if name not in ("read", "read1", "readline", "readlines"):
            return found

        def read(*arguments: Any) -> Any:
            self._before_reading()
            return found(*arguments)

        return read

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        self._before_reading()
        return next(self._stream)


class _Caller:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, REQUEST), encoding="ascii") as file:
            self._request = json.load(file)
        self._report = open(os.path.join(folder, REPORT), "w", encoding="ascii")  # noqa: SIM115
        self._process, self._stdout, self._stage = os.getpid(), os.dup(1), ""

    def run(self) -> None:
        self._report_stage("importing")
        pythons = {**vars(builtins), **COMMON_NAMES}  # The import could change them.
        names = self._import_quietly()
        used = self._request["names"]
        for name in self._request["defines"]:
            if _is_from_library(name, names.get(name)):
                del names[name]
        # A task may be to write one's own max, and then Python's must not answer.
        tested = self._request["tested"] or [n for n in used if callable(names.get(n))] or used
        if missing := [name for name in tested if name not in names]:
            self._report_stage(
                "missing", name=missing[0], known=[n for n in names if n[:1] != "_"][:200]
            )
            return
        # The other names are parameters, which hide any variables that the program has called so.
        own = {name: pythons[name] for name in used if name not in tested and name in pythons}
        # The setup's variables are its own, but start with the values that the program gave them.
        code = self._define(names, own).__code__
        variables = [n for n in code.co_varnames + code.co_cellvars if n in names]
        own = {**{n: names[n] for n in variables if n.isidentifier()}, **own}
        self._report_stage("setup")
        try:
            value = self._define(names, own)(self._begin_call, **own)
        except BaseException as error:
            self._report_exception(error)
            raise
        getattr(sys, "set_int_max_str_digits", int)(0)
        self._report_stage("returned", value=as_data(value))

    def _define(self, names: dict[str, Any], parameters: Iterable[str]) -> Any:
        defined: dict[str, Any] = {}
        request = self._request
        exec(compile_call(request["setup"], request["expression"], parameters), names, defined)
        return defined["call"]

    def _begin_call(self) -> None:
        sys.stdout.flush()
        os.dup2(self._stdout, 1)
        self._report_stage("calling")

    def _report_exception(self, error: BaseException) -> None:
        trace = error.__traceback__ and error.__traceback__.tb_next
        if not trace:
            return
        if self._stage == "setup":
            self._report_stage("setup", location=["", str(trace.tb_lineno)])
            return
        classes = type(error).__mro__
        # A missing method or a wrong number of parameters is no exception of the student's.
        if not trace.tb_next and isinstance(error, (TypeError, AttributeError, NameError)):
            classes = () if re.search(_WRONG_ARGUMENTS, str(error)) else classes[:1]
        self._report_stage("calling", raised=[each.__name__ for each in classes])

    def _import_quietly(self) -> dict[str, Any]:
        """Import the files. What is printed from now until the call is no part of its output."""
        stdin = sys.stdin
        sys.stdin = _Guarded(stdin, self._before_reading)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        paths = self._request["files"]
        sys.argv[0] = paths[0]
        sys.path[:1] = [os.path.abspath(os.path.dirname(path)) for path in (*paths, "")]
        names, *others = [vars(_imported(path)) for path in paths]
        for other in others:
            names.update({n: other[n] for n in self._request["names"] if n in other.keys() - names})
        sys.stdin = stdin if isinstance(sys.stdin, _Guarded) else sys.stdin
        return names

    def _before_reading(self) -> None:
        if self._stage == "importing":
            self._report_stage("reading", location=_location(sys._getframe()))
            os._exit(1)  # An exception could be caught, and the question asked for ever.

    def _report_stage(self, stage: str, **details: object) -> None:
        self._stage = stage
        if os.getpid() == self._process:
            text = json.dumps({"stage": stage, **details}, separators=(",", ":"))
            self._report.seek(0)
            self._report.write(text)
            self._report.truncate()
            self._report.flush()


def _imported(path: str) -> ModuleType:
    name = os.path.splitext(os.path.basename(path))[0]
    known = sys.modules.get(name)
    if known and os.path.abspath(getattr(known, "__file__", None) or "") == os.path.abspath(path):
        return known
    if known or name in getattr(sys, "stdlib_module_names", ()):
        name = f"your_{name}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = os.path.abspath(path)
    with open(path, "rb") as file:
        code = compile(file.read(), module.__file__, "exec", dont_inherit=True)
    exec(code, vars(module))
    return module


def _is_from_library(name: str, value: Any) -> bool:
    """Return True if the value is a function or class of this name that was only imported."""
    if not callable(value) or getattr(value, "__name__", "") != name:
        return False
    module = sys.modules.get(getattr(value, "__module__", None) or type(value).__module__)
    file = os.path.abspath(getattr(module, "__file__", None) or os.sep)
    return module is not None and not file.startswith(_HERE + os.sep)


def _location(frame: Any) -> list[str]:
    """Return the file and line of the statement that the import has reached."""
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return [os.path.relpath(frame.f_code.co_filename), str(frame.f_lineno)]


def _crash(error: Exception) -> NoReturn:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
    sys.exit(1)


if __name__ == "__main__":
    try:
        _Caller(os.path.dirname(os.path.abspath(__file__))).run()
    except Exception as error:
        _crash(error)
