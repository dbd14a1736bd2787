"""This module lists the small edits that lie outside any site: of keywords, types and layout."""

import re
from collections.abc import Callable, Iterable, Iterator

from ast_grep_py import SgNode

from grader.core.syntax_tree import span_of
from grader.grading.advice.context import Place
from grader.grading.advice.edits import Change, Edit, Proposal, Rank, other_numbers, replacing
from grader.grading.advice.sites import Site
from grader.kinds.source.outline import Outline

_WIDER_TYPES = {"char": ("int",), "int": ("double", "long"), "float": ("double",)}
_BLOCKS = ("block", "compound_statement", "module", "program", "translation_unit")
_CHOICE = 'the "if" and "else"'
_Ran = Callable[[SgNode | None], bool]


def structural_edits(file: Outline, sites: list[Site], reached: set[Place]) -> Iterator[Edit]:
    """Yield the edits that could change a run which reached these lines. Each may need a build."""

    def ran(node: SgNode | None) -> bool:
        inside = (site for site in sites if node and span_of(node).holds(site.span))
        return any(site.places & reached for site in inside)

    proposals = [*_joins(file, ran), *_partings(file, ran), *_constants(file, sites)]
    if file.grammar.parser == "python":
        proposals += _indentations(file)
    else:
        proposals += *_loops(file, ran), *_types(file)
    return (Edit(rank, subject, file.path, changes) for rank, subject, changes in proposals)


def _joins(file: Outline, ran: _Ran) -> Iterator[Proposal]:
    """Yield the edits that make an "if" the "else" of the one before it."""
    by_block: dict[object, list[tuple[Change, bool]]] = {}
    keyword = "elif" if file.grammar.parser == "python" else "else if"
    choice: dict[str, object] = {"kind": "if_statement"}
    for node in file.matching(choice | {"follows": _after(choice)}):
        before = next(each for each in node.prev_all() if each.kind() == "if_statement")
        if _is_open(before):
            join = replacing(node.children()[0], keyword), ran(before.field("consequence"))
            by_block.setdefault(span_of(node.parent() or node), []).append(join)
    return _alone_and_together(by_block.values())


def _partings(file: Outline, ran: _Ran) -> Iterator[Proposal]:
    """Yield the edits that make an "else if" an "if" of its own."""
    by_block: dict[object, list[tuple[Change, bool]]] = {}
    rule = {"any": [{"regex": "^elif$"}, {"regex": "^else$", "precedes": {"regex": r"^if\b"}}]}
    for node in file.matching(rule):
        block = next(each for each in node.ancestors() if each.kind() in _BLOCKS)
        parting = (
            replacing(node, "if" * (node.text() == "elif")),
            ran(block) and not ran(node.next()),
        )
        by_block.setdefault(span_of(block), []).append(parting)
    return _alone_and_together(by_block.values())


def _alone_and_together(groups: Iterable[list[tuple[Change, bool]]]) -> Iterator[Proposal]:
    """Yield each change that would matter, and then all the changes of its group at once."""
    for group in groups:
        yield from ((Rank.USUAL, _CHOICE, (change,)) for change, matters in group if matters)
        if len(group) > 1 and any(matters for _, matters in group):
            yield Rank.USUAL, _CHOICE, tuple(change for change, _ in group)


def _after(rule: dict[str, object]) -> dict[str, object]:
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
            yield from ((Rank.RARE, what, changes) for _, what, changes in other_numbers(node))


def _loops(file: Outline, ran: _Ran) -> Iterator[Proposal]:
    """Yield the edits that make a while loop run its body before its first test."""
    for node in file.matching({"kind": "while_statement"}):
        condition, body = node.field("condition"), node.field("body")
        if condition and body and ran(condition) and not ran(body):
            text = f"do {body.text()} while {condition.text()};"
            yield Rank.USUAL, "when the loop tests its condition", (replacing(node, text),)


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
