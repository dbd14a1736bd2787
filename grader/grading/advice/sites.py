"""This module finds the sites of a file: the conditions and statements that can be watched."""

from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from ast_grep_py import SgNode

from grader.core.syntax_tree import Span, span_of
from grader.grading.advice.context import Place
from grader.kinds.source.outline import Outline


class Role(Enum):
    """A site's role decides how other code can be put in its place."""

    CONDITION = auto()
    VALUE = auto()
    STATEMENT = auto()


class Site(NamedTuple):
    """A `Site` is a piece of code that holds no other site."""

    path: Path
    span: Span
    role: Role
    node: SgNode

    @property
    def places(self) -> set[Place]:
        """Return the lines that the site lies on."""
        lines = range(self.span.line, self.node.range().end.line + 2)
        return {Place(self.path, line) for line in lines}


def sites_of(file: Outline) -> list[Site]:
    """Return the sites in the order of the text."""
    found = sorted(_all_sites(file), key=lambda each: (each.span.start, -each.span.end))
    # Of two that are nested, as with a lambda, the inner one is kept.
    following = [*found[1:], None]
    return [
        site
        for site, after in zip(found, following, strict=False)
        if not (after and site.span.holds(after.span))
    ]


def _all_sites(file: Outline) -> Iterator[Site]:
    grammar = file.grammar
    for role, queries in (
        (Role.CONDITION, grammar.conditions),
        (Role.VALUE, grammar.values),
        (Role.STATEMENT, grammar.statements),
    ):
        for parent, query in file.find(queries):
            node = file.part(parent, query.value)
            # Java treats "while (true)" apart from other loops, so that must stay as it is.
            if node and node.text() not in (";", "true") and node.kind() != "declaration":
                yield Site(file.path, span_of(node), role, node)
