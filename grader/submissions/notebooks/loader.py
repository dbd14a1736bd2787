"""This code runs a notebook's cells. It is copied into the student's process, from Python 3.8 on.

As a program, the notebook stops at its first error, as with Run All. When it is imported, each
statement that fails is skipped, and is listed in the module's `__skipped__`.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import dis
import io
import linecache
import os
import re
import sys
from collections.abc import Iterator
from types import CodeType, TracebackType
from typing import Any, NoReturn

__tracebackhide__ = True  # for pytest
_COROUTINE = 0x80
_SKIPPED = ("SystemExit", "CellError", "_AsksForInput")
_DEFINED = re.compile(r"^(?:(?:async +)?def|class) +(\w+)|^(\w+) *=", re.MULTILINE)


class CellError(BaseException):
    """A name was used that a failed part of the notebook should have defined.

    It is no `Exception`, so a test that expects any exception does not pass by it.
    """

    __module__ = "builtins"  # Tracebacks then show only its own name.


class _AsksForInput(BaseException):
    """This ends a statement that reads input while the notebook is imported."""


class _Inert:
    """This stands in for IPython's functions and classes, and does nothing."""

    def __call__(self, *_arguments: Any, **_options: Any) -> _Inert:
        return self

    def __getattr__(self, name: str) -> _Inert:
        if name.startswith("_"):
            raise AttributeError(name)
        return self


class _Missing:
    """This stands in for a name that was never defined, so that the others can be imported."""

    def __init__(self, name: str, cell: str, line: int, error: str) -> None:
        self._cause = cell, line, f"{name} is not defined, because of this line: {error}"

    def _fail(self, *_arguments: Any, **_options: Any) -> NoReturn:
        cell, line, message = self._cause
        # The traceback then ends at the line that is to blame.
        code = compile("\n" * (line - 1) + "raise error", cell, "exec")
        exec(code, {"error": CellError(message)})
        raise AssertionError

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        self._fail()

    __call__ = __repr__ = __bool__ = __len__ = __iter__ = __getitem__ = __float__ = _fail
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __add__ = __sub__ = __mul__ = __round__ = _fail
    __hash__ = object.__hash__


class _NoInput:
    """This stands in for standard input during the import. A cell may keep it for later."""

    is_loading = True

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._stream, name)
        if name == "buffer":
            return _NoInput(found)
        if not name.startswith("read"):
            return found

        def read(*arguments: Any) -> Any:
            if _NoInput.is_loading:
                raise _AsksForInput
            return found(*arguments)

        return read

    def __iter__(self) -> Iterator[Any]:
        while line := self.readline():
            yield line

    def fileno(self) -> int:
        if _NoInput.is_loading:  # With a number, input() would read a terminal directly.
            raise io.UnsupportedOperation("fileno")
        return int(self._stream.fileno())

    def close(self) -> None:
        """Do nothing: exit() closes the input, which later calls may need."""


class _Rewriter(ast.NodeTransformer):
    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        """Import stand-ins in place of IPython, which need not be installed."""
        modules = [getattr(node, "module", None) or alias.name for alias in node.names]
        if any(module.split(".")[0] != "IPython" for module in modules):
            return node
        names = [(alias.asname or alias.name).split(".")[0] for alias in node.names]
        return _parsed(" = ".join([*(n for n in names if n != "*"), "__inert__"]), node)

    visit_ImportFrom = visit_Import

    def visit_Try(self, node: ast.Try) -> ast.AST:
        """Keep a bare `except:` from asking for input again for ever."""
        self.generic_visit(node)
        if any(
            h.type is None or getattr(h.type, "id", "") == "BaseException" for h in node.handlers
        ):
            node.handlers[:0] = _parsed("try: pass\nexcept __stop__: raise", node).handlers
        return node


def _parsed(statement: str, place: ast.AST) -> Any:
    tree = ast.parse(statement).body[0]
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree


class _Notebook:
    def __init__(self, names: dict[str, Any]) -> None:
        self._names, self._flags = names, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._lost: dict[str, tuple[str, int, str]] = {}  # the failure that cost each name

    def run_all(self) -> None:
        for cell, source in self._cells():
            self._execute(self._compile(self._parse(cell, source), cell), source)

    def define_all(self) -> None:
        stdin, sys.stdin = sys.stdin, _NoInput(sys.stdin)
        try:
            for cell, source in self._cells():
                self._define(cell, source)
        finally:
            _NoInput.is_loading = False
            sys.stdin = stdin if isinstance(sys.stdin, _NoInput) else sys.stdin
        for name in self._lost.keys() - self._names.keys() - vars(builtins).keys():
            self._names[name] = _Missing(name, *self._lost[name])

    def _define(self, cell: str, source: str) -> None:
        try:
            statements = self._parse(cell, source)
        except SyntaxError as error:
            names = [function or variable for function, variable in _DEFINED.findall(source)]
            self._skip(cell, error.lineno or 1, error, names)
            return
        for statement in statements:
            code = None
            try:
                code = self._compile([statement], cell)
                self._execute(code, source)
            except BaseException as error:
                # Another notebook's CellError is another class. Ctrl-C must get through.
                if not isinstance(error, Exception) and type(error).__name__ not in _SKIPPED:
                    raise
                steps = dis.get_instructions(code) if code else ()
                names = [step.argval for step in steps if step.opname == "STORE_NAME"]
                own = [getattr(statement, "name", "")]
                self._skip(cell, _line_in(cell, error) or statement.lineno, error, names or own)

    def _skip(self, cell: str, line: int, error: BaseException, names: list[str]) -> None:
        failure = cell, line, _describe(error)
        needed = re.match(r"NameError: name '(\w+)'", failure[2])
        if needed and needed[1] in self._lost:  # It only follows from an earlier failure.
            failure = self._lost[needed[1]]
        else:
            self._names["__skipped__"].append(failure)
        self._lost.update(dict.fromkeys(filter(None, names), failure))

    def _cells(self) -> list[tuple[str, str]]:
        with open(self._names["__file__"], encoding="utf-8") as file:
            code = "".join(line[2:] for line in file if line.startswith("#|"))
        parts = re.split(r"(?m)^# \[(.*, cell \d+)\]\n", code)
        return [(parts[at], parts[at + 1]) for at in range(1, len(parts), 2)]

    def _parse(self, cell: str, source: str) -> list[ast.stmt]:
        linecache.cache[cell] = len(source), None, io.StringIO(source).readlines(), cell
        tree = compile(source, cell, "exec", self._flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        return list(_Rewriter().visit(tree).body)

    def _compile(self, statements: list[ast.stmt], cell: str) -> CodeType:
        code = compile(ast.Module(statements, []), cell, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        return code  # type: ignore[no-any-return]

    def _execute(self, code: CodeType, source: str) -> None:
        with contextlib.ExitStack() as stack:
            if source.lstrip().startswith("# %%capture"):
                stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
            result = eval(code, self._names)
            if code.co_flags & _COROUTINE:
                import asyncio

                asyncio.run(result)

    def show(self, kind: type[BaseException], error: BaseException, trace: Any) -> None:
        """Print a traceback with the cells' lines, and without the frames of this code."""
        import traceback

        report = traceback.TracebackException(kind, error, trace)
        hidden = "<notebook>", os.path.basename(self._names["__file__"])
        report.stack[:] = [f for f in report.stack if os.path.basename(f.filename) not in hidden]
        sys.stderr.writelines(report.format())


def _line_in(cell: str, error: BaseException) -> int | None:
    trace: TracebackType | None = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != cell:
        trace = trace.tb_next
    return trace.tb_lineno if trace else getattr(error, "lineno", None)


def _describe(error: BaseException) -> str:
    if isinstance(error, _AsksForInput):
        return "it asks for input"
    if isinstance(error, SystemExit):
        return "it ends the program"
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}".split("\n")[0] if text else type(error).__name__


def load(names: dict[str, Any]) -> None:
    """Run the cells of the module that has these global names."""
    os.environ.setdefault("MPLBACKEND", "Agg")  # Plots open no window.
    inert, notebook = _Inert(), _Notebook(names)
    names.update(display=inert, get_ipython=inert)
    names.update(__inert__=inert, __stop__=_AsksForInput, __skipped__=[])
    # Before Python 3.13, the standard hook can show only the lines of real files.
    vars(sys).update(excepthook=notebook.show, __excepthook__=notebook.show)
    if names["__name__"] == "__main__":
        notebook.run_all()
    else:
        notebook.define_all()
