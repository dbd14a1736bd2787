"""YAML as a tree of raw text that remembers where each piece stands.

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
_DEEPEST = 50
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(slots=True, eq=False)
class Node:
    source: Source
    offset: int

    def error(self, cause: str, fix: str) -> UserError:
        return self.source.error(self.offset, cause, fix)

    @property
    def line(self) -> int:
        return line_number(self.source.text, self.offset)

    def at(self, *steps: str | int) -> "Node":
        """The node down this path of keys and indexes, or the last one that exists."""
        node = self
        for step in steps:
            if isinstance(node, Map) and step in node.values:
                node = node.values[str(step)]
            elif isinstance(node, List) and isinstance(step, int):
                node = node.items[step]
        return node


@dataclass(slots=True, eq=False)
class Scalar(Node):
    text: str
    plain: bool
    strips_newline: bool  # a `|-` block


@dataclass(slots=True, eq=False)
class List(Node):
    end: int = 0
    items: list[Node] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Map(Node):
    end: int = 0
    keys: dict[str, Scalar] = field(default_factory=dict)
    values: dict[str, Node] = field(default_factory=dict)


@dataclass(slots=True)
class _Open:
    """A list or map whose end has not been reached."""

    node: List | Map
    anchor: str | None
    count_before: int
    key: Scalar | None = None


class _Composer:
    def __init__(
        self, source: Source, text_keys: Collection[str], raw_keys: Collection[str]
    ) -> None:
        self.source, self.text_keys, self.raw_keys = source, text_keys, raw_keys
        self.root: Node | None = None
        self.open: list[_Open] = []
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.count = 0

    def take(self, event: yaml.Event) -> None:
        offset = event.start_mark.index if event.start_mark else 0
        if tag := getattr(event, "tag", None):
            pitfalls.check_tag(self.source, offset, tag)
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, offset)
            self._add(self._scalar(event, offset), event.anchor, 1)
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event.anchor or "", offset)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self.open) >= _DEEPEST:
                raise self.source.error(offset, "this is nested too deeply.", "Check the brackets.")
            kind = Map if isinstance(event, yaml.MappingStartEvent) else List
            self.open.append(_Open(kind(self.source, offset), event.anchor, self.count))
            self._count(1, offset)
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self.open.pop()
            closed.node.end = event.end_mark.index if event.end_mark else offset
            if isinstance(closed.node, Map):
                _merge(closed.node)
            self._add(closed.node, closed.anchor, self.count - closed.count_before)

    def _scalar(self, event: yaml.ScalarEvent, offset: int) -> Scalar:
        end = event.end_mark.index if event.end_mark else offset
        outer = [each.key.text for each in self.open[:-1] if each.key]
        if not any(key in self.raw_keys for key in outer):
            self._check(event, offset, end, outer[-1:] in (["files"], ["output_files"]))
        strips = event.style in ("|", ">") and pitfalls.strips_newline(self.source, offset)
        return Scalar(self.source, offset, event.value, not event.style, strips)

    def _check(self, event: yaml.ScalarEvent, offset: int, end: int, in_files: bool) -> None:
        key = self.open[-1].key if self.open else None
        if key and event.style in ("|", ">"):
            pitfalls.check_block(self.source, key.offset, offset, end)
        elif key and not event.style and (in_files or key.text in self.text_keys):
            pitfalls.check_plain(self.source, key.text, key.offset, offset, end)
        elif self.open and isinstance(parent := self.open[-1].node, Map) and not key:
            earlier = next(reversed(parent.keys), "")
            if (in_files and earlier) or earlier in (*self.text_keys, "name", "hint"):
                pitfalls.check_comma(self.source, earlier, end)

    def _alias(self, name: str, offset: int) -> None:
        if name not in self.anchors:
            raise self.source.error(
                offset,
                f"*{name} refers to an anchor, but no &{name} is complete before it.",
                "If it is meant as text, put it in quotes.",
            )
        node, size = self.anchors[name]
        self._count(size, offset)
        self._add(node, None, size)

    def _count(self, size: int, offset: int) -> None:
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
            composer.take(event)
    except yaml.MarkedYAMLError as error:
        raise pitfalls.syntax_error(source, error) from None
    return composer.root or Map(source, 0)
