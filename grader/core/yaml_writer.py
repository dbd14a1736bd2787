"""This module writes YAML that people can read, and that the loader takes back byte for byte."""

from collections.abc import Iterable

import yaml

from grader.core.text import is_invisible

Keys = dict[str, object]
_UNLIMITED_WIDTH = 1 << 30
_TEXT, _MAP, _LIST = (f"tag:yaml.org,2002:{kind}" for kind in ("str", "map", "seq"))


class NoFinalNewline(str):
    """This string is written as a |- block, so that the loader adds no final newline."""


class OneLine(dict[str, object]):
    """A `OneLine` map is written between braces, on one line."""


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Write lines as a block, but quote invisible characters so that copying keeps them."""
        style = "|" if "\n" in data else None
        if has_invisible(data) or data.endswith("\n\n") or data == "\n":
            style = '"'
        return self.represent_scalar(_TEXT, str(data), style)

    def represent_list(self, data: Iterable[object]) -> yaml.SequenceNode:
        items = list(data)
        is_flat = all(isinstance(item, str) and "\n" not in item for item in items)
        return self.represent_sequence(_LIST, items, flow_style=is_flat)

    def ignore_aliases(self, _data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(
    NoFinalNewline, lambda dumper, data: dumper.represent_scalar(_TEXT, str(data), style="|")
)
_Dumper.add_representer(
    OneLine, lambda dumper, data: dumper.represent_mapping(_MAP, data, flow_style=True)
)


def has_invisible(text: str) -> bool:
    """Return True if the text has a character that cannot be seen, other than a newline."""
    return any(map(is_invisible, text.replace("\n", "")))


def as_yaml(data: object) -> str:
    """Return the data as YAML, with its keys in order and no line wrapped."""
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_UNLIMITED_WIDTH
    )
