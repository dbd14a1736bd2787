"""This module reads a package's YAML files leniently: it checks only what the import needs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from grader.commands.importers.tree import Name, SourceTree
from grader.core.errors import UserError
from grader.core.text import quote
from grader.core.yaml_reader.nodes import List, Map, Node, Scalar, compose, is_blank
from grader.core.yaml_reader.source import read_source


class Setting(NamedTuple):
    """A `Setting` is a value with its location in a file. It is false if it is not stated."""

    node: Node | None = None
    key: str = ""
    asked: set[str] | None = None  # It collects the keys that the import has looked for.

    def __bool__(self) -> bool:
        return self.node is not None and not is_blank(self.node)

    def at(self, key: str) -> "Setting":
        """Return the setting under `key` of this map, or a false one."""
        self._mark(key)
        return self._entries().get(key, Setting())

    def entries(self) -> dict[str, "Setting"]:
        """Return the settings of this map by key, or none if it is not stated."""
        entries = self._entries()
        self._mark(*entries)
        return entries

    def unread(self) -> Iterator[str]:
        """Yield each stated key that the import never looked for, such as "limits.code"."""
        for key, setting in self._entries().items() if self.is_map else ():
            if key in (self.asked or ()):
                yield from (f"{key}.{inner}" for inner in setting.unread())
            elif setting:
                yield key

    def _mark(self, *keys: str) -> None:
        if self.asked is not None:
            self.asked.update(keys)

    def _entries(self) -> dict[str, "Setting"]:
        if not self:
            return {}
        if not isinstance(self.node, Map):
            raise self.error("must be a map.", "Write a line of key: value for each setting.")
        return {key: Setting(node, key, self.asked) for key, node in self.node.values.items()}

    @property
    def is_map(self) -> bool:
        """Return True if the value is a map."""
        return isinstance(self.node, Map)

    def text(self) -> str:
        """Return the value as text, or "" if it is not stated."""
        if not self:
            return ""
        if not isinstance(self.node, Scalar):
            raise self.error("must be text.", "Put it in quotes.")
        return self.node.text

    def words(self) -> list[str]:
        """Return the items of a list, or the words of a text."""
        if isinstance(self.node, List):
            return [Setting(item, self.key).text() for item in self.node.items]
        return self.text().split()

    def number(self, default: float, may_be_zero: bool = False) -> float:
        """Return the value as a positive number, or `default` if it is not stated."""
        return self.parse_number(self.text(), may_be_zero) if self else default

    def parse_number(self, text: str, may_be_zero: bool) -> float:
        """Return `text` as a positive number, or raise an error that points at this setting."""
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 <= value < 1e9 or not (value or may_be_zero):
            wanted = "that is not negative" if may_be_zero else "above zero"
            raise self.error(f"needs a number, not {quote(text)}.", f"Write a number {wanted}.")
        return value

    def error(self, cause: str, fix: str) -> UserError:
        """Return an error that points at this setting. `cause` follows the name of its key."""
        assert self.node is not None
        return self.node.error(f"{self.key or 'this file'} {cause}", fix)


def read_settings(tree: SourceTree, name: Name, asked: set[str]) -> Setting:
    """Read a YAML file. A missing file gives a false setting."""
    node = compose(read_source(tree.root / name)) if tree.is_file(name) else None
    return Setting(node, asked=asked)
