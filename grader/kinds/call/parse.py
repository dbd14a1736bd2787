"""This module reads a case's `call`, `setup`, `returns`, `raises` and `defines` keys."""

import ast
import builtins
import re
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from grader.core.encoding import as_unix_text, decode, encode
from grader.core.errors import Unrunnable, suggest
from grader.core.languages import built_in
from grader.core.languages.model import NOTEBOOK
from grader.core.notebook_file import read_cells
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node, Scalar
from grader.kinds.base import KindKeys, ParseContext
from grader.kinds.call.code import CallCode, blank, syntax_fault
from grader.kinds.call.dialects import DIALECTS, PYTHON, dialects_of
from grader.kinds.call.driver import value_of
from grader.kinds.call.drivers.caller import COMMON_NAMES, compile_call
from grader.kinds.call.values import Value, is_literal

BUILT_INS = frozenset(name for name in (*dir(builtins), *COMMON_NAMES) if not name.startswith("_"))
# These modules hold what courses most often ask students to write for themselves.
_LIBRARIES = (
    "bisect calendar collections copy fractions functools heapq itertools math operator queue "
    "random statistics string textwrap"
)
_NO_LITERALS = {f"float('{name}')": float(name) for name in ("inf", "-inf", "nan")}
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


class _Keys(Struct):
    call: Annotated[
        str | None, Meta(description="An expression in the submission's language: area(3, 4)")
    ] = None
    setup: Annotated[str | None, Meta(description="Statements that run before the call")] = None
    returns: Annotated[Any, Meta(description="The call's value, as a Python literal")] = None
    raises: Annotated[
        str | None, Meta(description="The class of the exception that the call must raise")
    ] = None
    defines: Annotated[
        list[str] | None, Meta(description="Names in the call that no library may supply")
    ] = None


KEYS = KindKeys(
    _Keys,
    per_input=("returns", "raises"),
    program_text=("call", "setup", "returns"),
    synonyms=dict.fromkeys(("return", "result", "value"), "returns")
    | dict.fromkeys(("throws", "exception"), "raises")
    | dict.fromkeys(("function", "expression"), "call"),
)


def read_code(context: ParseContext) -> tuple[CallCode, tuple[str, ...] | None]:
    """Check the call and its setup. Return them with Python's free names, or None if not Python."""
    spec, node = context.spec, context.node
    setup = textwrap.dedent(spec.setup or "").strip("\n").rstrip()
    code = CallCode(setup, spec.call.strip().rstrip("; "))
    solution = _solution(context.reference)
    allowed = {each for language in context.languages for each in dialects_of(language)}
    is_python = allowed == {PYTHON} or (PYTHON in allowed and set(solution) == {"python"})
    faults = {"call": _python_fault("", code.expression), "setup": _python_fault(setup, "0")}
    for key, text in (("call", code.expression), ("setup", setup)):
        what = "a Python expression" if key == "call" else "valid Python"
        fix = "Write one such as area(3, 4)." if key == "call" else "Correct its statements."
        if faults[key] and is_python:
            raise node.at(key).error(f"{key} is not {what}: {faults[key]}.", fix)
        if any(faults.values()) and not is_python and (fault := syntax_fault(text)):
            cause = f"{key} is not {what}, nor valid in another language: {fault}."
            raise node.at(key).error(cause, fix)
    free = None if any(faults.values()) else _free_names(code)
    names = {*(free or ()), *(() if free is not None and is_python else code.names)}
    if not code.expression or (free == () and not setup):
        cause = "call does not use any name from the submission."
        raise node.at("call").error(cause, "Write an expression such as area(3, 4).")
    listed = spec.defines
    if listed is None:
        listed = names.intersection(name for found in solution.values() for name in found)
        if allowed == {PYTHON}:  # An export writes this list, so it holds only what matters.
            listed &= _library_names()
    elif unused := sorted(set(listed) - names):
        cause = f"the call does not use {quote(unused[0])}."
        raise node.at("defines").error(cause, suggest(unused[0], sorted(names)))
    return code._replace(defines=tuple(sorted(listed))), free if PYTHON in allowed else None


@cache
def _library_names() -> frozenset[str]:
    """Return the names that Python could supply in place of a student's own function."""
    return BUILT_INS.union(*(dir(import_module(name)) for name in _LIBRARIES.split()))


def _python_fault(setup: str, expression: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            _parsed(expression)
            if setup:
                compile(setup, "", "exec")
                compile_call(setup, expression)
    except _UNREADABLE as error:
        return str(getattr(error, "msg", "it cannot be read"))
    return ""


def _free_names(code: CallCode) -> tuple[str, ...]:
    """Return the names that Python code takes from the submission, or from Python itself."""
    with warnings.catch_warnings(action="ignore"):
        statements = [*ast.parse(code.setup).body, _parsed(code.expression)]
    free: list[str] = []
    bound: set[str] = set()
    for statement in statements:
        # In df = df.dropna(), the value is read before the name is bound.
        first = statement.value if isinstance(statement, ast.Assign) else None
        for part in filter(None, (first, statement)):
            nodes = list(ast.walk(part))
            bound.update(filter(None, map(_name_bound_by, nodes)))
            free += [n.id for n in nodes if isinstance(n, ast.Name) and n.id not in bound]
    names = tuple(dict.fromkeys(n for n in free if n not in bound or _is_rebound(n, statements)))
    # A setup that imports the student's file itself needs no name from it.
    imports = any(isinstance(each, ast.Import | ast.ImportFrom) for each in statements)
    return () if imports and BUILT_INS.issuperset(names) else names


def _is_rebound(name: str, statements: Sequence[ast.AST]) -> bool:
    targets = (t for each in statements if isinstance(each, ast.Assign) for t in each.targets)
    functions = any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in statements)
    return not functions and any(_name_bound_by(target) == name for target in targets)


def _name_bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return node.arg if isinstance(node, ast.arg) else getattr(node, "name", None)


def _solution(path: Path | None) -> dict[str, set[str]]:
    """Return the names that the reference defines, for each language that it has files in."""
    found: dict[str, set[str]] = {}
    for file in (path, *path.rglob("*")) if path else ():
        for name in DIALECTS:
            if file.name.lower().endswith(built_in()[name].extensions) and file.is_file():
                found.setdefault(name, set()).update(_defined_in(file.read_bytes(), name))
        if file.suffix.lower() == NOTEBOOK:
            with suppress(Unrunnable, OSError):  # Staging the reference reports it.
                code = encode("\n".join(read_cells(file)))
                found.setdefault(PYTHON.name, set()).update(_defined_in(code, PYTHON.name))
    return found


@lru_cache(maxsize=64)  # Every case asks about the same few files.
def _defined_in(source: bytes, language: str) -> list[str]:
    text = decode(as_unix_text(source))
    pattern = built_in()[language].syntax.defines
    return re.findall(pattern, text if language == "python" else blank(text), re.MULTILINE)


def read_raises(context: ParseContext) -> str:
    """Return the class that `raises` names, or "" if the case has no such key."""
    spec, node = context.spec, context.node.at("raises")
    if spec.raises is None:
        return ""
    if not re.fullmatch(r"(?!\d)\w+(?:(?:\.|::)\w+)*", name := spec.raises.strip()):
        cause = f"raises is not the name of a class: {quote(name)}."
        raise node.error(cause, "Write only the name, such as ValueError.")
    if spec.returns is not None or spec.exit not in (None, 0):
        other = "exit" if spec.returns is None else "returns"
        raise node.error(f"a call cannot have both {other} and raises.", "Remove one of them.")
    if not any(each.verb for language in context.languages for each in dialects_of(language)):
        raise node.error("C has no exceptions.", "Check an error code with returns.")
    return str(name)


def read_returns(text: str | None, node: Node) -> Value | None:
    """Read a Python literal. YAML removes quotes, so any other quoted text is a string."""
    if text is None:
        return None
    try:
        value = value_of(ast.literal_eval(_WithYamlNames().visit(_parsed(text))))
        if is_literal(value):
            return value
    except _UNREADABLE:
        pass
    if isinstance(node, Scalar) and not node.plain:
        return value_of(text)
    fix = """Write one such as 12, True, None, [1, 2] or {'a': 1}. Put text in quotes."""
    raise node.error(f"returns is not a Python literal: {quote(text)}.", fix)


def _parsed(expression: str) -> ast.Expression:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(expression.strip(), mode="eval")
        compile(tree, "", "eval")
    return tree


class _WithYamlNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(COMMON_NAMES[node.id]) if node.id in COMMON_NAMES else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Accept float('inf') and the like, since an export must be able to write them."""
        if (text := ast.unparse(node)) in _NO_LITERALS:
            return ast.Constant(_NO_LITERALS[text])
        return node
