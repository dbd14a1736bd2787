"""The keys of a case that has files, a dialogue or a call."""

import ast
import re
import warnings
from collections.abc import Callable
from pathlib import PurePosixPath

from grader.core.model import Call, Step, Value
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Map, Node, Scalar
from grader.judge.compare.patterns import check_pattern
from grader.judge.compare.search import pattern_in
from grader.kinds.call.driver import value_of
from grader.kinds.call.values import is_literal
from grader.suite.schema import FileSpec, StepSpec

_LONGEST_LINE = 1000  # bytes; a terminal on macOS holds 1,024
_LONGEST_NAME = 200  # bytes
_YAML_NAMES = {"true": True, "false": False, "null": None}
_NO_LITERALS = {f"float('{name}')": float(name) for name in ("inf", "-inf", "nan")}
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


def read_files(
    texts: dict[str, str | FileSpec], node: Node, read: Callable[[str, Node], bytes]
) -> tuple[tuple[str, bytes], ...]:
    """`read` gives the bytes of a file that the suite names."""
    places = [node.keys[name] for name in texts] if isinstance(node, Map) else []
    names = _file_names(list(texts), list(places))
    contents = (
        text.encode() if isinstance(text, str) else read(text.file, node.at(name, "file"))
        for name, text in texts.items()
    )
    return tuple(zip(names, contents, strict=True))


def read_output_files(
    given: list[str] | dict[str, str | FileSpec],
    node: Node,
    read: Callable[[str, Node], bytes],
    can_be_open: bool,
) -> tuple[tuple[str, bytes | None], ...]:
    if isinstance(given, dict):
        for name in given:
            text = node.at(name)
            if isinstance(text, Scalar) and text.plain and not text.text:
                fix = f'Write "" for an empty file, or output_files: [{name}] for the reference\'s.'
                raise text.error(f"{quote(name)} has no text.", fix)
        return read_files(given, node, read)
    if given and not can_be_open:
        fix = f"Write output_files: {{{given[0]}: TEXT}}, or name a solution under reference."
        raise node.error("nothing says what these files must hold.", fix)
    return tuple((name, None) for name in _file_names(given, [node] * len(given)))


def _file_names(names: list[str], nodes: list[Node]) -> list[str]:
    paths: list[PurePosixPath] = []
    for name, node in zip(names, nodes, strict=True):
        path = PurePosixPath(name.replace("\\", "/"))
        is_outside = path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name)
        is_fit = path.parts and name.isprintable() and name[-1] not in "/\\"
        if is_outside or not is_fit or len(name.encode()) > _LONGEST_NAME:
            fix = "Name a file inside the working folder, such as in.txt or data/in.txt."
            raise node.error(f"{quote(name)} cannot be the name of a file here.", fix)
        for other in paths:
            if path.is_relative_to(other) or other.is_relative_to(path):
                cause = f"{quote(name)} and {quote(str(other))} cannot both be files."
                raise node.error(cause, "Rename or remove one.")
        paths.append(path)
    return list(map(str, paths))


def read_dialogue(specs: list[StepSpec] | None, node: Node) -> tuple[Step, ...]:
    """One item may hold several steps, in the order in which they are written."""
    if specs == []:
        raise node.error("the dialogue has no steps.", 'Add "- expect: TEXT" or "- send: LINE".')
    steps = []
    for index, spec in enumerate(specs or ()):
        item = node.at(index)
        if not (isinstance(item, Map) and item.keys):
            raise item.error("this step is empty.", "Write expect:, expect_regex: or send:.")
        for key in item.keys:
            steps += _steps(key, getattr(spec, key), item.at(key))
    return tuple(steps)


def _steps(key: str, text: str, node: Node) -> list[Step]:
    if key == "send":
        lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        if re.search(r"[\0-\x08\x0b-\x1f\x7f]", "".join(lines)):
            raise node.error("a control character cannot be sent.", "Remove it, or use stdin.")
        if any(len(line.encode()) > _LONGEST_LINE for line in lines):
            cause = f"a line of more than {_LONGEST_LINE:,} bytes cannot be typed at a terminal."
            raise node.error(cause, "Shorten it, or use stdin.")
        return [Step("send", line) for line in lines]
    if not text.strip():
        raise node.error(f"{key} has no text.", "Write what the program must print.")
    if key == "expect":
        return [Step("expect", text)]
    check_pattern(pattern_in(text), node)
    return [Step("expect_regex", pattern_in(text))]


def read_call(expression: str | None, node: Node) -> Call | None:
    if expression is None:
        return None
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
        cause = "call uses no name of the submission's."
        raise node.error(cause, "Write an expression such as area(3, 4).")
    return Call(expression.strip(), free)


def read_returns(text: str | None, node: Node) -> Value | None:
    """YAML takes the quotes off a string, so quoted text that is no other literal is one."""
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
        """What a reference can return must have some spelling."""
        if (text := ast.unparse(node)) in _NO_LITERALS:
            return ast.Constant(_NO_LITERALS[text])
        return node
