"""YAML for an instructor to paste into a suite."""

import json
import textwrap

import yaml

from grader.model import Generation
from grader.results import Cluster
from grader.suite.programs import UNWRITTEN_HINT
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
    return _item({"program": cluster.program, "hint": UNWRITTEN_HINT})


def case_entry(generated: Generation, stdin: bytes, name: str) -> str:
    """The reference supplies the output."""
    text = decode(stdin)
    given = text if text.endswith("\n") or not text else _Unended(text)
    return _item({"name": name, **json.loads(generated.other_keys), "stdin": given})
