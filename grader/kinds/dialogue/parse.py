"""This module reads a case's `dialogue` key."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from grader.core.yaml_reader.nodes import Map, Node
from grader.judge.compare.patterns import check_pattern
from grader.judge.compare.search import pattern_in
from grader.kinds.base import KindKeys
from grader.kinds.dialogue.matching import Step

_LONGEST_LINE = 1000  # bytes; a terminal on macOS holds 1,024


class StepSpec(Struct, omit_defaults=True):
    """These are the keys of one item of `dialogue`."""

    expect_regex: Annotated[
        str | None, Meta(description="A pattern that the program must print")
    ] = None
    expect: Annotated[str | None, Meta(description="Text that the program must print")] = None
    send: Annotated[str | None, Meta(description="A line to type")] = None


class _Keys(Struct):
    dialogue: Annotated[
        list[StepSpec] | None, Meta(description="What to expect and send, in turn")
    ] = None


KEYS = KindKeys(
    _Keys,
    program_text=("expect", "expect_regex", "send"),
    synonyms=dict.fromkeys(("steps", "interaction", "dialog"), "dialogue"),
)


def read_steps(specs: list[StepSpec], node: Node) -> tuple[Step, ...]:
    """Read the steps. One item may hold several, which count in the order that they are written."""
    if not specs:
        raise node.error("the dialogue has no steps.", 'Add "- expect: TEXT" or "- send: LINE".')
    steps = []
    for index, spec in enumerate(specs):
        item = node.at(index)
        if not (isinstance(item, Map) and item.keys):
            raise item.error("this step is empty.", "Write expect:, expect_regex: or send:.")
        for key in item.keys:
            steps += _steps(key, getattr(spec, key), item.at(key))
    return tuple(steps)


def _steps(key: str, text: str, node: Node) -> list[Step]:
    if key == "send":
        lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        if re.search(r"[\0-\x08\x0b-\x1f\x7f]", "".join(lines)):
            raise node.error("a control character cannot be sent.", "Remove it, or use stdin.")
        if any(len(line.encode()) > _LONGEST_LINE for line in lines):
            cause = f"a line of more than {_LONGEST_LINE:,} bytes cannot be typed at a terminal."
            raise node.error(cause, "Shorten it, or use stdin.")
        return [Step("send", line) for line in lines]
    if not text.strip():
        raise node.error(f"{key} has no text.", "Write what the program must print.")
    if key == "expect":
        return [Step("expect", text)]
    check_pattern(pattern_in(text), node)
    return [Step("expect_regex", pattern_in(text))]
