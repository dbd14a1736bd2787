"""YAML for an instructor to paste into a suite."""

import textwrap

import yaml

from grader.model import Case
from grader.results import Cluster
from grader.text import decode, is_invisible

_UNWRAPPED = 1 << 30


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """In quotes, text that cannot be seen survives a page or a terminal."""
        style = "|" if "\n" in data else None
        if any(map(is_invisible, data.replace("\n", ""))) or data.endswith("\n\n") or data == "\n":
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", str(data), style)


class _Unended(str):
    """Only a |- block keeps an input from getting a final newline."""


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(
    _Unended, lambda dumper, data: dumper.represent_scalar("tag:yaml.org,2002:str", str(data), "|")
)


def _item(keys: dict[str, object]) -> str:
    text = yaml.dump([keys], Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_UNWRAPPED)
    return textwrap.indent(text, "  ").rstrip("\n")


def mistake_entry(cluster: Cluster) -> str:
    """The summary would be no hint: it may quote a hidden case."""
    return _item({"program": cluster.program, "hint": "Say here what to look for."})


def case_entry(case: Case, name: str) -> str:
    """The reference supplies the output."""
    keys: dict[str, object] = {"name": name}
    keys |= {"group": case.group} if case.group else {}
    keys |= {"args": list(case.args)} if case.args else {}
    keys |= {"exit": "any" if case.exit is None else case.exit} if case.exit != 0 else {}
    stdin = decode(case.stdin)
    return _item(keys | {"stdin": stdin if stdin.endswith("\n") or not stdin else _Unended(stdin)})
