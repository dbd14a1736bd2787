"""This module joins the keys of each kind of case to the suite's own, and picks a case's kind."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from msgspec import Struct, defstruct
from msgspec.structs import FieldInfo, fields, replace

from grader.core.languages.model import Language
from grader.core.yaml_reader.nodes import Map, Node
from grader.kinds.base import CaseKind, ParseContext
from grader.kinds.registry import DEFAULT_KIND, KINDS
from grader.suite.schema import CaseSpec, GroupSpec, InputSpec, Settings, SuiteSpec


class Stated(NamedTuple):
    """This is the value of a key, with the node that it was read from."""

    value: object
    node: Node


def with_kind_keys(spec: type[Struct]) -> type[Struct]:
    """Return a subclass of a spec from `schema.py` that also has the kinds' keys for that level."""
    return _with_kind_keys(spec, tuple(KINDS.values()))


@cache
def _with_kind_keys(spec: type[Struct], kinds: tuple[type[CaseKind], ...]) -> type[Struct]:
    added: list[tuple[str, Any, Any]] = [
        (field.name, field.type, field.default)
        for kind in kinds
        for field in _fields_of(kind)
        if spec is CaseSpec
        or (spec in (SuiteSpec, GroupSpec) and field.name in kind.keys.inherited)
        or (spec is InputSpec and field.name in kind.keys.per_input)
    ]
    return defstruct(spec.__name__, added, bases=(spec,)) if added else spec


@cache
def _fields_of(kind: type[CaseKind]) -> tuple[FieldInfo, ...]:
    return fields(kind.keys.spec) if kind.keys.spec else ()


def program_text_keys() -> set[str]:
    """Return the keys whose text goes to a program or comes from one."""
    kind_keys = (key for kind in KINDS.values() for key in kind.keys.program_text)
    return {"stdin", "stdout", "stderr", *kind_keys}


def raw_keys() -> Iterator[str]:
    """Yield the keys whose value is taken as source text, even if it looks like a list or map."""
    for kind in KINDS.values():
        yield from (field.name for field in _fields_of(kind) if get_args(field.type)[0] is Any)


def kind_synonyms() -> dict[str, str]:
    """Return other graders' words for the kinds' keys."""
    return {word: key for kind in KINDS.values() for word, key in kind.keys.synonyms.items()}


def inherit_kind_keys(spec: Settings, node: Node, outer: Mapping[str, Stated]) -> dict[str, Stated]:
    """Return the kinds' inherited keys, as this level sets them or else as the outer one did."""
    for kind in KINDS.values():
        kind.check_inherited(spec, node)
    names = (key for kind in KINDS.values() for key in kind.keys.inherited)
    own = {key: Stated(getattr(spec, key), node.at(key)) for key in names}
    return {**outer, **{key: entry for key, entry in own.items() if entry.value is not None}}


def parse_context(
    spec: CaseSpec,
    node: Node,
    stated: Mapping[str, Stated],
    languages: tuple[Language, ...],
    reference: Path | None,
) -> ParseContext:
    """Return a case's entry as if the `stated` keys, from elsewhere in the file, stood in it."""
    values = node.values if isinstance(node, Map) else {}
    nodes = values | {key: entry.node for key, entry in stated.items()}
    filled = replace(spec, **{key: entry.value for key, entry in stated.items()})
    return ParseContext(filled, Map(node.source, node.offset, values=nodes), languages, reference)


def read_kind(context: ParseContext) -> CaseKind:
    """Return the one kind that claims the case, or else the default kind."""
    claims = {name: kind for name, cls in KINDS.items() if (kind := cls.parse(context))}
    if len(claims) > 1:
        first, second, *_ = claims
        inherited = [key for kind in claims.values() for key in kind.keys.inherited]
        fix = "Remove one of them."
        fix += "".join(f' To turn off an inherited {key}, write {key}: "".' for key in inherited)
        raise context.node.at(first).error(f"a case cannot have both {first} and {second}.", fix)
    return next(iter(claims.values()), DEFAULT_KIND)
