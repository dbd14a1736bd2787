"""The YAML files of a package, read leniently: only what the import needs is looked at."""

import math
from typing import NamedTuple

from grader.commands.importers.tree import Name, SourceTree
from grader.core.errors import UserError
from grader.core.text import quote
from grader.core.yaml_reader.nodes import List, Map, Node, Scalar, compose, is_blank
from grader.core.yaml_reader.source import read_source


class Setting(NamedTuple):
    """A value with its place in a file. It is false if the file does not state it."""

    node: Node | None = None
    key: str = ""

    def __bool__(self) -> bool:
        return self.node is not None and not is_blank(self.node)

    def at(self, key: str) -> "Setting":
        return self.entries().get(key, Setting())

    def entries(self) -> dict[str, "Setting"]:
        if not self:
            return {}
        if not isinstance(self.node, Map):
            raise self.error("must be a map.", "Write a line of key: value for each setting.")
        return {key: Setting(node, key) for key, node in self.node.values.items()}

    @property
    def is_map(self) -> bool:
        return isinstance(self.node, Map)

    def text(self) -> str:
        if not self:
            return ""
        if not isinstance(self.node, Scalar):
            raise self.error("must be text.", "Put it in quotes.")
        return self.node.text

    def words(self) -> list[str]:
        if isinstance(self.node, List):
            return [Setting(item, self.key).text() for item in self.node.items]
        return self.text().split()

    def number(self, default: float, may_be_zero: bool = False) -> float:
        return self.parse_number(self.text(), may_be_zero) if self else default

    def parse_number(self, text: str, may_be_zero: bool) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 <= value < 1e9 or not (value or may_be_zero):
            wanted = "that is not negative" if may_be_zero else "above zero"
            raise self.error(f"needs a number, not {quote(text)}.", f"Write a number {wanted}.")
        return value

    def error(self, cause: str, fix: str) -> UserError:
        assert self.node is not None
        return self.node.error(f"{self.key or 'this file'} {cause}", fix)


def read_settings(tree: SourceTree, name: Name) -> Setting:
    return Setting(compose(read_source(tree.root / name))) if tree.is_file(name) else Setting()
