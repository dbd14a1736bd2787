"""This module reads a case's `call`, `returns` and `defines` keys."""

import ast
import builtins
import re
import warnings
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from grader.core.encoding import as_unix_text, decode
from grader.core.errors import suggest
from grader.core.languages import built_in
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node, Scalar
from grader.kinds.base import KindKeys, ParseContext
from grader.kinds.call.driver import value_of
from grader.kinds.call.values import Value, is_literal

BUILT_INS = frozenset(name for name in dir(builtins) if not name.startswith("_"))
_YAML_NAMES = {"true": True, "false": False, "null": None}
_NO_LITERALS = {f"float('{name}')": float(name) for name in ("inf", "-inf", "nan")}
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


class _Keys(Struct):
    call: Annotated[str | None, Meta(description="A Python expression, such as area(3, 4)")] = None
    returns: Annotated[Any, Meta(description="The call's value, as a Python literal")] = None
    defines: Annotated[
        list[str] | None, Meta(description="Built-in names in the call that students must define")
    ] = None


KEYS = KindKeys(
    _Keys,
    per_input=("returns",),
    program_text=("call", "returns"),
    synonyms=dict.fromkeys(("return", "result", "value"), "returns")
    | dict.fromkeys(("function", "expression"), "call"),
)


def free_names(expression: str, node: Node) -> tuple[str, ...]:
    """Check a call's expression, and return the names that it takes from the submission."""
    try:
        tree = _parsed(expression)
    except _UNREADABLE as error:
        cause = f"call is not a Python expression: {getattr(error, 'msg', 'it cannot be read')}."
        raise node.error(cause, "Write one such as area(3, 4).") from None
    parts = list(ast.walk(tree))
    names = [each for each in parts if isinstance(each, ast.Name)]
    bound = {each.id for each in names if not isinstance(each.ctx, ast.Load)}
    bound |= {each.arg for each in parts if isinstance(each, ast.arg)}
    free = tuple(dict.fromkeys(each.id for each in names if each.id not in bound))
    if not free:
        cause = "call does not use any name from the submission."
        raise node.error(cause, "Write an expression such as area(3, 4).")
    return free


def tested_names(names: tuple[str, ...], context: ParseContext) -> tuple[str, ...]:
    """Return the names of a call that the submission must define. The others are Python's own.

    A built-in name is tested if `defines` lists it or the reference defines it. The result is empty
    if nothing says which of several built-in names is meant.
    """
    listed = context.spec.defines
    if listed is None:
        listed = _defined_in(context.reference) if set(names) & BUILT_INS else ()
    elif unused := sorted(set(listed) - set(names)):
        cause = f"the call does not use {quote(unused[0])}."
        raise context.node.at("defines").error(cause, suggest(unused[0], names))
    return tuple(name for name in names if name in listed or name not in BUILT_INS)


def _defined_in(solution: Path | None) -> set[str]:
    paths = [solution, *solution.rglob("*.py")] if solution else []
    texts = (decode(as_unix_text(path.read_bytes())) for path in paths if path.is_file())
    pattern = re.compile(built_in()["python"].syntax.defines, re.MULTILINE)
    return {name for text in texts for name in pattern.findall(text)}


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
        return ast.Constant(_YAML_NAMES[node.id]) if node.id in _YAML_NAMES else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Accept float('inf') and the like, since an export must be able to write them."""
        if (text := ast.unparse(node)) in _NO_LITERALS:
            return ast.Constant(_NO_LITERALS[text])
        return node
