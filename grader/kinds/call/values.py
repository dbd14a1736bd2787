"""This module compares and prints the values that calls return."""

import json
from typing import Any, NamedTuple

from msgspec import Struct

from grader.core.model import Comparison
from grader.core.text import cut_short, escape
from grader.judge.compare import strip_ignored
from grader.judge.compare.equality import Equality
from grader.judge.compare.equality import value as number
from grader.kinds.call.dialects import PYTHON, Dialect

NUMBERS = ("int", "float")
_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}"), "dict": ("{", "}")}


class Value(Struct, frozen=True, array_like=True):
    """A value is what a function returned, as data. No student's code helps to compare it."""

    kind: str  # a built-in type's name, or "other"
    text: str = ""
    items: "tuple[Value, ...]" = ()  # of a dict, tuples of a key and its value


class ValueDifference(NamedTuple):
    """This is the first place inside two values where they differ."""

    path: str  # such as [2]['name']
    expected: Value
    actual: Value


def compare_values(
    expected: Value, actual: Value, comparison: Comparison, path: str = ""
) -> ValueDifference | None:
    """Return the first difference, or None. This is like Python's ==, except that True is not 1."""
    equality, here = Equality(comparison), ValueDifference(path, expected, actual)
    if expected.kind in NUMBERS and actual.kind in NUMBERS:
        return None if equality.same_number(expected.text, actual.text) else here
    if expected.kind != actual.kind or len(expected.items) != len(actual.items):
        return here
    if expected.kind == "str":
        texts = (strip_ignored(each.text, comparison) for each in (expected, actual))
        return None if equality.same(*texts) else here
    if expected.text != actual.text and expected.kind != "None":
        return here
    pairs = zip(_ordered(expected, equality), _ordered(actual, equality), strict=True)
    for index, (one, other) in enumerate(pairs):
        step = str(index)
        if expected.kind == "dict":
            if len(other.items) != 2 or compare_values(one.items[0], other.items[0], comparison):
                return here
            step, one, other = literal(one.items[0], 40), one.items[1], other.items[1]
        if inner := compare_values(one, other, comparison, f"{path}[{step}]"):
            return here if expected.kind == "set" else inner
    return None


def adapted(actual: Value, expected: Value, dialect: Dialect) -> Value:
    """Return the value in the expected form, where its language has no form of its own for that.

    Only Python tells a tuple from a list, C uses int for bool, and JavaScript's keys are text.
    """
    if dialect is PYTHON:
        return actual
    kinds = actual.kind, expected.kind
    if dialect.name == "c" and kinds == ("int", "bool"):
        return Value("bool", str(actual.text != "0"))
    if dialect.name == "c" and kinds == ("bool", "int"):
        return Value("int", str(int(actual.text == "True")))
    if kinds == ("set", "dict") and not (actual.items or expected.items):
        return expected
    if kinds == ("dict", "dict") and all(len(pair.items) == 2 for pair in actual.items):
        pairs = {literal(pair.items[0]): pair for pair in expected.items}
        if dialect.name == "javascript":
            pairs = {repr(key): pair for key, pair in pairs.items()} | pairs
        return Value("dict", "", tuple(_adapted_pair(p, pairs, dialect) for p in actual.items))
    if kinds == ("set", "set") and expected.items:
        first = expected.items[0]
        return Value("set", "", tuple(adapted(item, first, dialect) for item in actual.items))
    if {*kinds} <= {"list", "tuple"}:
        both = zip(actual.items, expected.items, strict=False)
        items = tuple(adapted(one, other, dialect) for one, other in both)
        return Value(expected.kind, "", items + actual.items[len(items) :])
    return actual


def _adapted_pair(pair: Value, expected: dict[str, Value], dialect: Dialect) -> Value:
    key, value = pair.items
    if not (match := expected.get(literal(key))):
        return pair
    key = key if key.kind == match.items[0].kind else match.items[0]
    return Value("tuple", "", (key, adapted(value, match.items[1], dialect)))


def _ordered(value: Value, equality: Equality) -> list[Value]:
    if value.kind in ("set", "dict"):
        return sorted(value.items, key=lambda item: _key(item, equality))
    return list(value.items)


def _key(value: Value, equality: Equality) -> tuple[Any, ...]:
    if value.kind in NUMBERS and (amount := number(value.text)).is_finite():
        return 0, amount
    inside = [_key(item, equality) for item in _ordered(value, equality)]
    return 1, value.kind, equality.fold(value.text), inside


def is_literal(value: Value) -> bool:
    """Return True if the value is plain data throughout, so that it can be compared."""
    return value.kind != "other" and all(map(is_literal, value.items))


def as_source(value: Value) -> str:
    """Return the whole value as `returns` takes it. Equal sets give equal text."""
    if value.kind == "float" and value.text in ("inf", "-inf", "nan"):
        return f"float('{value.text}')"
    if value.kind not in _BRACKETS or not value.items:
        return literal(value, 1 << 40)
    items = _ordered(value, Equality(Comparison())) if value.kind == "set" else value.items
    parts = (item.items if value.kind == "dict" else (item,) for item in items)
    text = ", ".join(": ".join(map(as_source, each)) for each in parts)
    opening, closing = _BRACKETS[value.kind]
    return f"{opening}{text}{',' * (value.kind == 'tuple' and len(value.items) == 1)}{closing}"


def literal(value: Value, width: int = 2000, dialect: Dialect = PYTHON) -> str:
    """Return the value in a language's words, cut short. Packs store a digest of Python's text."""
    if value.kind == "None":
        is_own_word = dialect is not PYTHON and value.text in ("undefined", "void")
        return value.text if is_own_word else dialect.none
    if dialect is not PYTHON and value.kind == "bool":
        return value.text.lower()[:width]
    if dialect is not PYTHON and value.kind == "str":
        return cut_short(escape(json.dumps(value.text[:width], ensure_ascii=False)), width)
    if value.kind not in _BRACKETS:
        return cut_short(repr(value.text[:width]) if value.kind == "str" else value.text, width)
    if value.kind == "set" and not value.items:
        return "set()" if dialect is PYTHON else "{}"
    text = ""
    for index, item in enumerate(value.items):
        if len(text) > width:
            break
        parts = item.items if value.kind == "dict" else (item,)
        text += ", " * bool(index) + ": ".join(literal(part, width, dialect) for part in parts[:2])
    opening, closing = _BRACKETS[value.kind]
    comma = "," * (value.kind == "tuple" and len(value.items) == 1)
    return cut_short(f"{opening}{text}{comma}{closing}", width)
