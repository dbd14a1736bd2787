"""This module finds the definitions in a Python or Java file, so that some can be cut out."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.core.languages import built_in

_AUTOMATIC = re.compile(r"set_?up|tear_?down|pytest|test|load_tests|__", re.IGNORECASE)
_JAVA_TYPE = re.compile(r"(?<![.\w])(class|interface|enum|record)\s+([\w$]+)")


class Definition(NamedTuple):
    """A definition is a class, a function, a variable or an import, with the comments before it."""

    path: tuple[str, ...]  # the names of the classes around it, and its own
    start: int
    end: int
    is_class: bool = False
    is_automatic: bool = False  # A framework may use it without being told its name.
    body: int = 0  # where the brace of a Java method is
    filler: str = ""  # what must stand in its place, so that its class is not empty


@lru_cache(maxsize=32)
def outline(name: str, text: str) -> tuple[Definition, ...]:
    """Return a file's definitions, each class before its members. Other files have none."""
    if name.endswith(".java"):
        code = java_code(text)
        return tuple(_java_members(code, 0, len(code), ()))
    tree = parse_python(text) if name.endswith(".py") else None
    starts = [0, *(match.end() for match in re.finditer("\n", text + "\n"))]
    return tuple(_python_members(tree.body, starts, 0, ())) if tree else ()


def definition_at(name: str, text: str, line: int, column: int = 0) -> Definition | None:
    """Return the innermost definition that holds this place, or else the line's first word."""
    *before, own = text.split("\n")[: max(line, 1)]
    offset = sum(len(each) + 1 for each in before) + (column or len(own) - len(own.lstrip()))
    around = [each for each in outline(name, text) if each.start <= offset < each.end]
    return around[-1] if around else None


def replace_spans(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace spans of the text, and keep every other line's number. An outer span wins."""
    pieces, position = [], 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= position:
            pieces += [text[position:start], new, "\n" * text.count("\n", start, end)]
            position = end
    return "".join([*pieces, text[position:]])


def parse_python(text: str) -> ast.Module | None:
    """Return the syntax tree of Python source, or None if it has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _python_members(
    body: list[ast.stmt], starts: list[int], above: int, outer: tuple[str, ...]
) -> Iterator[Definition]:
    """Yield a block's definitions. `above` is the last line before the block."""
    for node in body:
        span, above = (starts[above], starts[node.end_lineno or 0]), node.end_lineno or 0
        filler = " " * node.col_offset + "pass" if outer and node is body[0] else ""
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            name = node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        else:
            continue
        decorators = " ".join(map(ast.unparse, getattr(node, "decorator_list", ())))
        is_automatic = bool(_AUTOMATIC.match(name)) and not name.isupper()
        is_class = isinstance(node, ast.ClassDef)
        path = (*outer, name)
        yield Definition(path, *span, is_class, is_automatic or "autouse" in decorators, 0, filler)
        if isinstance(node, ast.ClassDef):
            header = max(
                getattr(each, "end_lineno", 0) for each in (*node.bases, *node.keywords, None)
            )
            yield from _python_members(node.body, starts, max(header, node.lineno), path)


def java_code(text: str) -> str:
    """Return Java source with spaces in place of its comments and strings."""
    syntax = built_in()["java"].syntax
    return re.sub(f"{syntax.strings}|{syntax.comments}", lambda match: " " * len(match[0]), text)


def _java_members(code: str, start: int, end: int, outer: tuple[str, ...]) -> Iterator[Definition]:
    depth, header, body, last = 0, "", 0, start
    for token in re.compile(r"[(){};]").finditer(code, start, end):
        if not depth and not body:  # The header is kept without what its brackets hold.
            header += code[last : token.end()]
            body = token.start() if token[0] == "{" else 0
        depth += (token[0] in "({") - (token[0] in ")}")
        last = token.end()
        if depth or not (token[0] == ";" or (token[0] == "}" and "=" not in header)):
            continue
        declared = _JAVA_TYPE.search(header.partition("=")[0])
        plain = re.sub(r"@[\w.]+\s*\(?", " ", header)
        named = re.search(r"([\w$]+)[\s\[\]]*[(=;]", plain)
        path = (*outer, declared[2] if declared else named[1] if named else "")
        is_automatic = not outer or bool(_AUTOMATIC.match(path[-1])) or "@" in header
        is_method = not declared and token[0] == "}"
        yield Definition(path, start, last, bool(declared), is_automatic, body if is_method else 0)
        if declared and declared[1] != "enum":
            yield from _java_members(code, body + 1, token.start(), path)
        start, header, body = last, "", 0
