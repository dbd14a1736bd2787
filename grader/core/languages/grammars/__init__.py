"""This package says what the syntax tree of each language means, with one YAML file for each.

The names of kinds and fields are tree-sitter's. `ast-grep run --debug-query` shows them.
"""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import Struct


class Query(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Query` finds some nodes of a tree, and says where their parts are.

    A part is a list of steps with spaces between them. A step is a field, the index of a child,
    `*` for all the children, `.` for the node itself, or a variable that `where` has captured.
    Steps with `|` between them are tried in turn.
    """

    kind: str | tuple[str, ...]
    where: dict[str, Any] = {}  # an ast-grep rule that the node must match too
    name: str = ""
    object: str = ""  # what stands before the name: an object, or the module of an import
    value: str = ""
    type: str = ""
    items: str = ""  # the list of arguments or parameters


Queries = tuple[Query, ...]


class Grammar(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Grammar` holds the data that gives the source rules their meaning in one language."""

    parser: str  # ast-grep's name for the language
    loops: dict[str, Query]  # by the words that messages use
    functions: Queries
    classes: Queries  # Those without a name only hold methods.
    calls: Queries
    imports: Queries  # `name` is what the import binds; without one, it binds all that it has
    variables: Queries
    changes: Queries  # `name` is what is assigned to, or is changed in place
    scopes: tuple[str, ...]  # the kinds that keep their variables to themselves
    mentions: Queries = ()  # names that may pass a function to another, which then calls it
    statics: Queries = ()  # variables of a class that all its objects share
    constants: Queries = ()  # variables that not even their address lets a function change
    initializers: Queries = ()  # blocks that give static variables their first values
    outer_names: Queries = ()  # names that a function takes from outside, though it assigns them
    macros: Queries = ()
    disabled: Queries = ()  # what the compiler skips, apart from the `value`

    # Advice tries small edits within these. Each stands for the part that its `value` selects.
    conditions: Queries = ()
    values: Queries = ()  # other expressions that are not within one of the `statements`
    statements: Queries = ()  # those that hold no others, and declare nothing in a block
    operations: tuple[str, ...] = ()  # kinds whose children are operands and operators
    numbers: tuple[str, ...] = ()

    # These say how to read a name such as a.b[0].c from its node.
    members: tuple[str, ...] = ()  # kinds whose children are the parts of a name
    wrappers: dict[str, str] = {}  # for a kind, the part that has the name
    elements: dict[str, str] = {}  # for a kind that picks an element, the part that it is from
    groups: tuple[str, ...] = ()  # kinds whose children are separate names
    ignored: tuple[str, ...] = ()
    literals: tuple[str, ...] = ()  # kinds whose value has a type of the language's own

    self_names: tuple[str, ...] = ()
    constructors: tuple[str, ...] = ()  # apart from the class's own name
    loaders: tuple[str, ...] = ()  # functions that import the module that a string names
    invokers: tuple[str, ...] = ()  # methods of a function that call it
    built_in_types: tuple[str, ...] = ()  # In {call: list.sort}, "list" stands for any object.
    library_methods: tuple[str, ...] = ()  # common ones, after which students name their own
    vague_types: tuple[str, ...] = ()  # types and calls that do not tell whose methods a value has
    module_spellings: dict[str, str] = {}  # a pattern in a module's name, and what it stands for
    whole_library: str = ""  # a module that imports all the standard ones
    # A bare name can also mean a member of a class, or something in another file.
    open_scopes: bool = False
    pattern_contexts: tuple[str, ...] = ()  # code in which a pattern can stand, at the %s


@cache
def grammar(name: str) -> Grammar:
    """Return the grammar in the file of this name."""
    return msgspec.convert(read_extended(Path(__file__).with_name(f"{name}.yaml")), Grammar)


def read_extended(path: Path) -> dict[str, Any]:
    """Read a file. Its lists and maps are added to those of the file that it `extends`."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    own = yaml.load(path.read_bytes(), loader)
    merged = read_extended(path.with_stem(own.pop("extends"))) if "extends" in own else {}
    for key, value in own.items():
        if isinstance(value, list):
            value = merged.get(key, []) + value
        merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return merged
