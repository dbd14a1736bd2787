"""This module compares and prints the values that calls return."""

from typing import Any, NamedTuple

from msgspec import Struct

from grader.core.model import Comparison
from grader.core.text import cut_short
from grader.judge.compare import strip_ignored
from grader.judge.compare.equality import Equality
from grader.judge.compare.equality import value as number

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
    if expected.text != actual.text:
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


def literal(value: Value, width: int = 2000) -> str:
    """Return the value as Python would print it, cut short. Packs store a digest of this text."""
    if value.kind not in _BRACKETS:
        return cut_short(repr(value.text[:width]) if value.kind == "str" else value.text, width)
    if value.kind == "set" and not value.items:
        return "set()"
    text = ""
    for index, item in enumerate(value.items):
        if len(text) > width:
            break
        parts = item.items if value.kind == "dict" else (item,)
        text += ", " * bool(index) + ": ".join(literal(part, width) for part in parts[:2])
    opening, closing = _BRACKETS[value.kind]
    comma = "," * (value.kind == "tuple" and len(value.items) == 1)
    return cut_short(f"{opening}{text}{comma}{closing}", width)
