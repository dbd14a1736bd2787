"""This module lists the small edits that lie outside any site: of keywords, types and layout."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from grader.core.syntax_tree import span_of
from grader.grading.advice.edits import Change, Edit, Proposal, Rank, other_numbers, replacing
from grader.grading.advice.sites import Site
from grader.kinds.source.outline import Outline

_WIDER_TYPES = {"char": ("int",), "int": ("double", "long"), "float": ("double",)}
_BLOCKS = ("block", "compound_statement", "module", "program", "translation_unit")
_CHOICE = 'the "if" and "else"'


def structural_edits(file: Outline, sites: list[Site]) -> Iterator[Edit]:
    """Yield the edits of a file that change more than an expression."""
    is_python = file.grammar.parser == "python"
    proposals = [*_choices(file, is_python), *_constants(file, sites)]
    proposals += _indentations(file) if is_python else (*_loops(file), *_types(file))
    return (Edit(rank, subject, file.path, changes) for rank, subject, changes in proposals)


def _choices(file: Outline, is_python: bool) -> Iterator[Proposal]:
    """Yield the edits that join an "if" to the one before it, and those that part the two."""
    joins: dict[object, list[Change]] = {}
    for node in file.matching(
        {"kind": "if_statement", "follows": _after({"kind": "if_statement"})}
    ):
        change = replacing(node.children()[0], "elif" if is_python else "else if")
        before = next(each for each in node.prev_all() if each.kind() == "if_statement")
        if _is_open(before):
            joins.setdefault(span_of(node.parent() or node), []).append(change)
    parts: dict[object, list[Change]] = {}
    rule = (
        {"regex": "^elif$"} if is_python else {"regex": "^else$", "precedes": {"regex": r"^if\b"}}
    )
    for node in file.matching(rule):
        block = next(each for each in node.ancestors() if each.kind() in _BLOCKS)
        parts.setdefault(span_of(block), []).append(replacing(node, "if" if is_python else ""))
    for changes in (*joins.values(), *parts.values()):
        yield from ((Rank.USUAL, _CHOICE, (change,)) for change in changes)
        if len(changes) > 1:
            yield Rank.COMMON, _CHOICE, tuple(changes)


def _after(rule: dict[str, str]) -> dict[str, object]:
    """Return the relation to the statement just before, with only comments in between."""
    return {**rule, "stopBy": {"not": {"regex": r"^(?:#|//|/\*)"}}}


def _is_open(choice: SgNode) -> bool:
    """Return True if an "if" has no last "else", so that one can be added."""
    last = choice
    while branches := last.field_children("alternative"):
        last = branches[-1]
        if last.kind() == "else_clause":
            last = last.named_children()[-1]
        if last.kind() not in ("if_statement", "elif_clause"):
            return False
    return True


def _constants(file: Outline, sites: list[Site]) -> Iterator[Proposal]:
    kinds = [*file.grammar.numbers, *(["preproc_arg"] if file.grammar.macros else [])]
    for node in file.matching({"any": [{"kind": kind} for kind in kinds]}):
        span, is_size = span_of(node), file.text[: span_of(node).start].endswith("[")
        if not (is_size or any(site.span.holds(span) for site in sites)):
            yield from other_numbers(node)


def _loops(file: Outline) -> Iterator[Proposal]:
    """Yield the edits that make a while loop run its body before its first test."""
    for node in file.matching({"kind": "while_statement"}):
        condition, body = node.field("condition"), node.field("body")
        if condition and body:
            text = f"do {body.text()} while {condition.text()};"
            yield Rank.COMMON, "when the loop tests its condition", (replacing(node, text),)


def _types(file: Outline) -> Iterator[Proposal]:
    for node, query in file.find(file.grammar.variables):
        declared = file.part(node, query.type)
        if declared and not re.search(r"[*\[]|^\w+ argc", node.text().partition("=")[0]):
            for other in _WIDER_TYPES.get(declared.text(), ()):
                yield Rank.RARE, "the type", (replacing(declared, other),)


def _indentations(file: Outline) -> Iterator[Proposal]:
    """Yield the edits that move a statement out of the end of a block, or into it."""
    for block in file.matching({"kind": "block"}):
        owner, statements = block.parent(), file.children(block)
        if not (owner and statements) or owner.kind().endswith("definition"):
            continue
        whole = next(e for e in (owner, *owner.ancestors()) if e.kind().endswith("_statement"))
        if span_of(whole).end != span_of(block).end:
            continue
        inner, outer = (" " * each.range().start.column for each in (statements[-1], whole))
        following = [each for each in whole.next_all() if each.kind() not in file.grammar.ignored]
        moves = [(statements[-1], outer)] * (len(statements) > 1) + [
            (each, inner) for each in following[:1]
        ]
        for node, indent in moves:
            where = node.range()
            if where.start.line == where.end.line:
                change = Change(where.start.index - where.start.column, where.start.index, indent)
                yield Rank.COMMON, "the indentation", (change,)
