"""This module finds known slips, in the syntax tree and among the compiler's warnings."""

import re
from collections.abc import Iterator, Mapping
from string import Template
from typing import cast

from ast_grep_py import Config
from msgspec.structs import replace

from grader.core.advice import Advice, AdviceKind
from grader.core.languages.slips import Slip, slips_of
from grader.core.syntax_tree import span_of
from grader.core.text import cut_short
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.advice.warnings import CompilerWarning
from grader.judge.explain.output.phrases import is_about_format

_MOST_OF_A_SLIP = 2
_Match = tuple[Place, Mapping[str, str]]  # the line, and the values for the message


def find_slips(context: AdviceContext, warnings: list[CompilerWarning]) -> list[Advice]:
    """Return advice on each slip. Those that explain a finding come first, then the certain."""
    found, told = [], set[Place]()
    for slip in slips_of(context.language.grammar).values():
        matches = _warned(slip, warnings) if slip.warning else _in_tree(slip, context)
        harmless = re.compile(slip.unless_code or "(?!)")
        kept = {at: values for at, values in matches if not harmless.search(context.code_at(at))}
        for place in [each for each in kept if each not in told][:_MOST_OF_A_SLIP]:
            if advice := _advice(context, slip, place, kept[place]):
                told.add(place)
                found.append((not advice.replaces, not slip.is_certain, advice))
    return [advice for *_, advice in sorted(found, key=lambda each: each[:2])]


def _advice(
    context: AdviceContext, slip: Slip, place: Place, values: Mapping[str, str]
) -> Advice | None:
    misled = [
        each
        for each in context.failures
        if slip.replaces
        and any(re.search(slip.replaces, f"{f.kind}: {f.message}") for f in each.result.findings)
    ]
    unexplained = [each for each in context.failures if not is_about_format(each.result.causes)]
    if (slip.needs_finding and not misled) or not (slip.is_certain or unexplained):
        return None
    kind = AdviceKind.COMPILER_WARNING if slip.warning else AdviceKind.SLIP
    shown = {name: cut_short(" ".join(text.split()), 40) for name, text in values.items()}
    advice = context.advice(
        kind, place, Template(slip.message).safe_substitute(shown), misled or unexplained
    )
    return replace(advice, replaces=slip.replaces if misled else "")


def _warned(slip: Slip, warnings: list[CompilerWarning]) -> Iterator[_Match]:
    for place, text in warnings:
        found = re.search(slip.warning, text)
        if found and not re.search(slip.unless_warning or "(?!)", text):
            groups = found.groupdict().items()
            yield place, {name.rstrip("_"): value for name, value in groups if value}


def _in_tree(slip: Slip, context: AdviceContext) -> Iterator[_Match]:
    config = cast(Config, {"rule": slip.rule, "constraints": slip.constraints})
    names = Template(slip.message).get_identifiers()
    for path, file in context.files.items():
        for node in file.root.find_all(config):
            values = {name: part.text() for name in names if (part := node.get_match(name))}
            yield Place(path, span_of(node.get_match("HERE") or node).line), values
