"""This module reads nodes as the schema's types. Text stays as typed, never guessed at."""

import re
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct, inspect

from grader.core.errors import UserError, suggest
from grader.core.text import listing, quote
from grader.core.yaml_reader.nodes import List, Map, Node, Scalar, is_blank
from grader.kinds.registry import KINDS
from grader.suite.kind_keys import kind_synonyms, with_kind_keys
from grader.suite.schema import FileSpec

T = TypeVar("T", bound=Struct)

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_WHOLE_NUMBER = re.compile(r"[0-9]{1,9}")
_DECIMAL = re.compile(r"(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_SIGNED = re.compile(f"[-+]{_DECIMAL.pattern}")
_DESCRIPTIONS: dict[type, str] = {
    inspect.StrType: "text",
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number from 0 up",
    inspect.FloatType: "a number from 0 up (such as 2 or 0.5)",
    inspect.ListType: "a list",
    inspect.DictType: "a map of names, as in {first: {}, second: {}}",
}
# These are other graders' words for our keys. They are too different for `suggest` to find.
_SYNONYMS = {
    **dict.fromkeys(("input", "in"), "stdin"),
    **dict.fromkeys(("output", "out", "expected", "expected_output"), "stdout"),
    **dict.fromkeys(("score", "weight", "marks"), "points"),
    **dict.fromkeys(("timeout", "time_limit", "time", "memory"), "limits"),
    **dict.fromkeys(("exit_code", "returncode", "status"), "exit"),
    **dict.fromkeys(("tolerance", "ignore_case", "ignore", "mode", "checker"), "compare"),
    "tests": "cases",
    "solution": "reference",
}
_type_info = cache(inspect.type_info)


def convert(node: Node, spec: type[T]) -> T:
    """Return the node as an instance of a spec, or raise an error that names the line."""
    converted: T = _convert(node, _type_info(spec), "the suite")
    return converted


def resolve_type(type_info: inspect.Type) -> inspect.Type:
    """Return a type without its description, and a spec with the keys of the kinds of case."""
    type_info = type_info.type if isinstance(type_info, inspect.Metadata) else type_info
    return (
        _type_info(with_kind_keys(type_info.cls))
        if isinstance(type_info, inspect.StructType)
        else type_info
    )


def _convert(node: Node, type_info: inspect.Type, label: str) -> Any:
    type_info = resolve_type(type_info)
    choices = type_info.types if isinstance(type_info, inspect.UnionType) else (type_info,)
    for choice in choices:
        if (converted := _try_convert(node, choice, label)) is not None:
            return converted
    if isinstance(node, Scalar):
        for choice in choices:  # One item stands for a list of one.
            if isinstance(choice, inspect.ListType) and _takes_text(choice.item_type):
                return [node.text]
    raise _wrong_type_error(node, choices, label)


def _takes_text(type_info: inspect.Type) -> bool:
    choices = type_info.types if isinstance(type_info, inspect.UnionType) else (type_info,)
    return any(isinstance(choice, inspect.StrType) for choice in choices)


def _try_convert(node: Node, type_info: inspect.Type, label: str) -> Any:
    """Return the node as a value of this type, or None if it is not one."""
    match type_info, node:
        case inspect.StructType(), Map():
            return _convert_struct(node, type_info)
        case inspect.DictType(), Map():
            return {
                key: _convert(item, type_info.value_type, key) for key, item in node.values.items()
            }
        case inspect.ListType(), List():
            return [
                _convert(item, type_info.item_type, f"an item of {label}") for item in node.items
            ]
        case inspect.StructType(), _ if is_blank(node):
            return type_info.cls()
        case inspect.DictType(), _ if is_blank(node):
            return {}
        case inspect.ListType(), _ if is_blank(node):
            return []
        case inspect.StrType() | inspect.AnyType(), Scalar():
            return node.text
        case inspect.AnyType(), List() | Map():
            return re.sub(r"^&\S+\s+", "", node.source.text[node.offset : node.end]).strip()
        case inspect.BoolType(), Scalar():
            return BOOLEANS.get(node.text.lower())
        case inspect.IntType(), Scalar() if _WHOLE_NUMBER.fullmatch(node.text):
            return int(node.text)
        case inspect.FloatType(), Scalar() if _DECIMAL.fullmatch(node.text):
            return float(node.text)
        case inspect.FloatType(ge=float()), Scalar() if _SIGNED.fullmatch(node.text):
            return float(node.text)  # A number may have a sign only if its type says how low.
        case inspect.LiteralType(), Scalar() if node.text.lower() in type_info.values:
            return node.text.lower()
    return None


def _convert_struct(node: Map, type_info: inspect.StructType) -> Any:
    fields = {field.encode_name: field for field in type_info.fields}
    for key, key_node in node.keys.items():
        if key not in fields:
            raise key_node.error(f"unknown key {quote(key)}.", _fix_for_key(key, list(fields)))
    return type_info.cls(
        **{fields[k].name: _convert(item, fields[k].type, k) for k, item in node.values.items()}
    )


def _fix_for_key(key: str, known: list[str]) -> str:
    if key != key.strip():
        return "The characters around the key only look like spaces. Type them again."
    meant = (_SYNONYMS | kind_synonyms()).get(key.lower().replace("-", "_"))
    if meant == "limits" and meant in known:
        return 'Did you mean "limits"? For example, write limits: {time: 2s, memory: 256MB}.'
    if "mode" in known and any(key in kind.keys.inherited for kind in KINDS.values()):
        return 'It belongs beside "compare", not under it.'
    if meant == "compare" and meant in known:
        return f'It belongs under "compare". Write compare: {{{key}: …}}.'
    return suggest(meant if meant in known else key, known)


def _describe(type_info: inspect.Type) -> str:
    if isinstance(type_info, inspect.LiteralType):
        return listing(map(str, type_info.values), "or")
    if isinstance(type_info, inspect.FloatType) and type_info.ge is not None:
        return "a number (such as -1 or 0.5)"
    if isinstance(type_info, inspect.DictType) and isinstance(
        type_info.value_type, inspect.FloatType
    ):
        return "a map of text to points, as in {Unclear names: -1}"
    if isinstance(type_info, inspect.DictType) and not isinstance(
        type_info.value_type, inspect.StructType
    ):
        return 'a map of name to text, as in {in.txt: "1 2"}'
    if isinstance(type_info, inspect.StructType) and type_info.cls is not FileSpec:
        keys = (field.encode_name for field in type_info.fields[-2:])
        return f"a map with keys such as {listing(keys)}"
    return _DESCRIPTIONS.get(type(type_info), "")


def _wrong_type_error(node: Node, choices: tuple[inspect.Type, ...], label: str) -> UserError:
    wanted = listing(filter(None, map(_describe, choices)), "or")
    if isinstance(node, Scalar) and re.match(r"\w+:\S", node.text):
        return node.error(f"{label} cannot be {quote(node.text)}.", "Put a space after each colon.")
    if isinstance(node, Scalar):
        return node.error(f"{label} cannot be {quote(node.text)}.", f"Write {wanted}.")
    found = "a list" if isinstance(node, List) else "a map"
    fix = f"Write {wanted}."
    if wanted == "text":
        fix = "Put it in quotes, or in a block: a | after the key, then indented lines."
    elif wanted == "a list":
        fix = 'Begin each item with "- ".'
    return node.error(f"{label} must be {wanted}, but YAML reads this as {found}.", fix)
