"""This module parses YAML into a tree of raw text, in which each node knows its position.

PyYAML's own loaders turn `NO` into false, let a repeated key win silently, and recurse without
bound, so the tree is built here from the parser's events.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

import yaml

from grader.core.errors import UserError
from grader.core.text import line_number, quote
from grader.core.yaml_reader import pitfalls
from grader.core.yaml_reader.source import Source

MOST_NODES = 1_000_000
_MAX_DEPTH = 50
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(slots=True, eq=False)
class Node:
    """A `Node` is a value in a YAML file, with the offset at which it starts."""

    source: Source
    offset: int

    def error(self, cause: str, fix: str) -> UserError:
        """Return an error that points to this node's line."""
        return self.source.error(self.offset, cause, fix)

    @property
    def line(self) -> int:
        """Return the number of the line on which the node starts."""
        return line_number(self.source.text, self.offset)

    def at(self, *steps: str | int) -> "Node":
        """Return the node at this path of keys and indexes. A step that is missing is skipped."""
        node = self
        for step in steps:
            if isinstance(node, Map) and step in node.values:
                node = node.values[str(step)]
            elif isinstance(node, List) and isinstance(step, int):
                node = node.items[step]
        return node


@dataclass(slots=True, eq=False)
class Scalar(Node):
    """A `Scalar` holds a single value as text, even if it looks like a number."""

    text: str
    plain: bool  # It has no quotes and is not a block.
    strips_newline: bool  # It is a `|-` block.


@dataclass(slots=True, eq=False)
class List(Node):
    """A `List` holds the items of a YAML sequence."""

    end: int = 0
    items: list[Node] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Map(Node):
    """A `Map` holds the entries of a YAML mapping. Each key has a node too, for error messages."""

    end: int = 0
    keys: dict[str, Scalar] = field(default_factory=dict)
    values: dict[str, Node] = field(default_factory=dict)


@dataclass(slots=True)
class _OpenNode:
    """This is a list or map whose end the parser has not reached yet."""

    node: List | Map
    anchor: str | None
    count_before: int
    key: Scalar | None = None


class _Composer:
    """A composer builds the tree from the parser's events, one at a time."""

    def __init__(
        self, source: Source, text_keys: Collection[str], raw_keys: Collection[str]
    ) -> None:
        self.source, self.text_keys, self.raw_keys = source, text_keys, raw_keys
        self.root: Node | None = None
        self.open: list[_OpenNode] = []
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.count = 0

    def handle(self, event: yaml.Event) -> None:
        offset = event.start_mark.index if event.start_mark else 0
        if tag := getattr(event, "tag", None):
            pitfalls.check_tag(self.source, offset, tag)
        if isinstance(event, yaml.ScalarEvent):
            self._count_nodes(1, offset)
            self._add(self._read_scalar(event, offset), event.anchor, 1)
        elif isinstance(event, yaml.AliasEvent):
            self._add_alias(event.anchor or "", offset)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self.open) >= _MAX_DEPTH:
                raise self.source.error(offset, "this is nested too deeply.", "Check the brackets.")
            node_class = Map if isinstance(event, yaml.MappingStartEvent) else List
            self.open.append(_OpenNode(node_class(self.source, offset), event.anchor, self.count))
            self._count_nodes(1, offset)
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self.open.pop()
            closed.node.end = event.end_mark.index if event.end_mark else offset
            if isinstance(closed.node, Map):
                _merge(closed.node)
            self._add(closed.node, closed.anchor, self.count - closed.count_before)

    def _read_scalar(self, event: yaml.ScalarEvent, offset: int) -> Scalar:
        end = event.end_mark.index if event.end_mark else offset
        outer_keys = [parent.key.text for parent in self.open[:-1] if parent.key]
        if not any(key in self.raw_keys for key in outer_keys):
            in_files = bool(outer_keys) and outer_keys[-1] in ("files", "output_files")
            self._check_pitfalls(event, offset, end, in_files)
        strips = event.style in ("|", ">") and pitfalls.strips_newline(self.source, offset)
        return Scalar(
            self.source, offset, text=event.value, plain=not event.style, strips_newline=strips
        )

    def _check_pitfalls(
        self, event: yaml.ScalarEvent, offset: int, end: int, in_files: bool
    ) -> None:
        key = self.open[-1].key if self.open else None
        if key and event.style in ("|", ">"):
            pitfalls.check_block(self.source, key.offset, offset, end)
        elif key and not event.style and (in_files or key.text in self.text_keys):
            pitfalls.check_plain(self.source, key.text, key.offset, offset, end)
        elif self.open and isinstance(parent := self.open[-1].node, Map) and not key:
            previous_key = next(reversed(parent.keys), "")
            if (in_files and previous_key) or previous_key in (*self.text_keys, "name", "hint"):
                pitfalls.check_comma(self.source, previous_key, end)

    def _add_alias(self, name: str, offset: int) -> None:
        if name not in self.anchors:
            raise self.source.error(
                offset,
                f"*{name} refers to an anchor, but no &{name} is complete before it.",
                "If it is meant as text, put it in quotes.",
            )
        node, size = self.anchors[name]
        self._count_nodes(size, offset)
        self._add(node, None, size)

    def _count_nodes(self, size: int, offset: int) -> None:
        self.count += size
        if self.count > MOST_NODES:
            raise self.source.error(
                offset,
                "the suite has more than a million nodes once its aliases are expanded.",
                "Use fewer aliases inside aliases, or split the suite.",
            )

    def _add(self, node: Node, anchor: str | None, size: int) -> None:
        if anchor:
            self.anchors[anchor] = (node, size)
        if not self.open:
            if self.root is None:
                self.root = node
            elif not is_blank(node):
                raise node.error("a second YAML document starts here.", "Remove the --- above it.")
            return
        parent = self.open[-1]
        if isinstance(parent.node, List):
            parent.node.items.append(node)
        elif parent.key:
            parent.node.keys[parent.key.text] = parent.key
            parent.node.values[parent.key.text] = node
            parent.key = None
        elif not isinstance(node, Scalar):
            raise node.error("a key must be plain text.", "If this is text, put it in quotes.")
        elif first := parent.node.keys.get(node.text):
            raise node.error(
                f"the key {quote(node.text)} is repeated; it is also on line {first.line}.",
                'Remove one of them. If a new case starts here, begin it with "- ".',
            )
        else:
            parent.key = node


def _merge(node: Map) -> None:
    """Apply `<<: *other`."""
    if "<<" not in node.keys:
        return
    del node.keys["<<"]
    merged = node.values.pop("<<")
    for other in merged.items if isinstance(merged, List) else [merged]:
        if not isinstance(other, Map):
            raise other.error("only a map can be merged with <<.", "Write <<: *anchor_of_a_map.")
        node.keys = other.keys | node.keys
        node.values = other.values | node.values


def is_blank(node: Node) -> bool:
    """Return True if the node is empty, or is an unquoted `~` or `null`."""
    return isinstance(node, Scalar) and node.plain and node.text in ("", "~", "null")


def compose(
    source: Source, text_keys: Collection[str] = (), raw_keys: Collection[str] = ()
) -> Node:
    """Parse YAML into nodes.

    Under `text_keys`, unquoted text is refused if YAML would drop or join a part of it. What is
    nested under `raw_keys` is not checked, because it is read as source text and not as YAML.
    """
    composer = _Composer(source, text_keys, raw_keys)
    try:
        for event in yaml.parse(source.text, _LOADER):
            composer.handle(event)
    except yaml.MarkedYAMLError as error:
        raise pitfalls.syntax_error(source, error) from None
    return composer.root or Map(source, 0)
