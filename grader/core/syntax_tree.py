"""This module parses source code with ast-grep, and runs a grammar's queries on the tree."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, cast

from ast_grep_py import Config, SgNode, SgRoot

from grader.core.encoding import replace_stray_bytes
from grader.core.languages.grammars import Grammar, Query


class Span(NamedTuple):
    """A `Span` is the place of a node in its file, in characters."""

    start: int
    end: int
    line: int  # counted from 1

    def holds(self, other: "Span") -> bool:
        """Return True if the other span lies within this one."""
        return self.start <= other.start and other.end <= self.end


def span_of(node: SgNode) -> Span:
    """Return the place of a node."""
    where = node.range()
    return Span(where.start.index, where.end.index, where.start.line + 1)


class SyntaxTree:
    """A `SyntaxTree` is one parsed file. Code with syntax errors is parsed as far as it can be."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self.text, self.grammar = replace_stray_bytes(text), grammar
        self.root = SgRoot(self.text, grammar.parser).root()

    def matching(self, rule: dict[str, Any]) -> list[SgNode]:
        """Return the nodes that match an ast-grep rule, in the order of the text."""
        return self.root.find_all(cast(Config, {"rule": rule}))

    def find(self, queries: Iterable[Query]) -> Iterator[tuple[SgNode, Query]]:
        """Yield each node that one of the queries finds, with that query."""
        for query in queries:
            kinds = (query.kind,) if isinstance(query.kind, str) else query.kind
            rule = {"any": [{"kind": kind} for kind in kinds]}
            for node in self.matching({"all": [rule, query.where]} if query.where else rule):
                yield node, query

    def children(self, node: SgNode) -> list[SgNode]:
        """Return a node's children, without punctuation and comments."""
        return [each for each in node.named_children() if each.kind() not in self.grammar.ignored]

    def parts(self, node: SgNode, selector: str) -> list[SgNode]:
        """Return the nodes that a part of a `Query` selects."""
        if selector.isidentifier():
            return self._step(node, selector)
        for steps in filter(None, selector.split("|")):
            found = [node]
            for step in steps.split():
                found = [part for each in found for part in self._step(each, step)]
            if found:
                return found
        return []

    def part(self, node: SgNode, selector: str) -> SgNode | None:
        """Return the first node that a part of a `Query` selects, if there is one."""
        return next(iter(self.parts(node, selector)), None)

    def _step(self, node: SgNode, step: str) -> list[SgNode]:
        if step.isidentifier():
            return [each for each in node.field_children(step) if each.is_named()]
        if step == ".":
            return [node]
        if step.startswith("$"):
            return [node[step[1:]]]
        children = self.children(node)
        return children if step == "*" else children[int(step) :][:1]
