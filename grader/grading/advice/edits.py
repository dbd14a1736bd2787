"""This module lists the small edits that may fix a program, with the likeliest first."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ast_grep_py import SgNode

from grader.core.syntax_tree import Span, span_of
from grader.core.text import line_number
from grader.grading.advice.sites import Role, Site
from grader.kinds.source.outline import Outline, Variable


class Rank(IntEnum):
    """An edit's rank says how usual its mistake is. If several edits work, the lowest is told."""

    USUAL = 0
    COMMON = 1
    RARE = 2


class Change(NamedTuple):
    """A `Change` replaces the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """An `Edit` changes one token, or makes the same change to several."""

    rank: Rank
    subject: str  # what a student is told to check
    path: Path
    changes: tuple[Change, ...]

    def applied_to(self, text: str, start: int = 0, end: int | None = None) -> str:
        """Return a part of the file's text, by default all, with the changes that lie in it."""
        end, pieces = len(text) if end is None else end, list[str]()
        for change in self.changes:
            if start <= change.start and change.end <= end:
                pieces += text[start : change.start], change.text
                start = change.end
        return "".join([*pieces, text[start:end]])


Proposal = tuple[Rank, str, tuple[Change, ...]]
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_FLIPS = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "!=", "!=": "=="}
# For what a student is told to check, each token and those that are often meant in its place.
_TOKENS = {
    "the condition": "&& ||, || &&, and or, or and, any all, all any",
    "the calculation": "+ - *, - +, * + / **, / * % //, // / %, % / //, ** *, ^ & **, & |, | &, "
    "<< >>, >> <<, ++ --, -- ++, min max, max min, floor ceil, ceil floor, int float, float int",
    "the assignment": "= += -= *=, += = -= *=, -= += =, *= += =, /= %= //=, //= /= %=, %= /=, "
    "^= &= |=, &= |= ^=, |= &=",
    "the value": "true false, false true, True False, False True",
    "the statement": "break continue, continue break",
    "the call": "upper lower, lower upper, toupper tolower, tolower toupper, append extend, "
    "toUpperCase toLowerCase, toLowerCase toUpperCase, extend append",
}
_REPLACEMENTS = {
    token: (subject, others)
    for subject, groups in _TOKENS.items()
    for token, *others in map(str.split, groups.split(","))
}
_ONLY_PYTHONS = ("**", "//", "//=")
_UNEVEN = ("-", "/", "//", "%", "**", "+")  # The order of the operands matters, for + with text.
# Each of these reads one word, and has the code that reads a whole line.
_ONE_WORD = {
    r'scanf\s*\(\s*"\s*(?P<word>%(\d*)s)"': r"%\2[^\\n]",
    r"\.(?P<word>next)\s*\(\)": "nextLine",
    r"^(?P<word>((?:std::)?)cin\s*>>\s*(\w+));": r"\2getline(\2cin, \3)",
}
_MOST_LINES = 6  # To name more would be to name none.
_LISTS = ("argument_list", "tuple", "subscript", "expression_list", "slice")


def edits_in(file: Outline, sites: list[Site]) -> Iterator[Edit]:
    """Yield the edits within the sites of a file."""
    proposer = _Proposer(file)
    for proposal in (*(p for site in sites for p in proposer.at(site)), *proposer.repeated(sites)):
        yield Edit(proposal[0], proposal[1], file.path, proposal[2])


def replacing(node: SgNode, text: str) -> Change:
    """Return the change that puts text in place of a node."""
    return Change(*span_of(node)[:2], text)


def other_numbers(node: SgNode) -> Iterator[Proposal]:
    """Yield the numbers that may be meant in place of a literal."""
    if re.fullmatch(r"(?:0|[1-9]\d{0,8})(?:\.0*)?", node.text()):
        whole, point, zeros = node.text().partition(".")
        for other in dict.fromkeys((int(whole) + 1, int(whole) - 1, 0)):
            if other != int(whole):
                yield Rank.COMMON, "the number", (replacing(node, f"{other}{point}{zeros}"),)


def _nodes_in(node: SgNode) -> Iterator[SgNode]:
    pending = [node]
    while pending:
        yield (each := pending.pop())
        if "string" not in each.kind() or "{" in each.text():
            pending += reversed(each.children())


class _Proposer:
    def __init__(self, file: Outline) -> None:
        self._file, self._grammar = file, file.grammar
        self._is_python = file.grammar.parser == "python"
        self._variables = [each for each in file.variables if not each.is_import]
        self._arrays = set(re.findall(r"(\w+)\s*\[|\*(\w+)\s*[=,;)]", file.text))

    def at(self, site: Site) -> Iterator[Proposal]:
        """Yield the edits of one site."""
        for node in _nodes_in(site.node):
            kind = node.kind()
            if kind in self._grammar.operations:
                yield from self._operation(node)
            elif kind in self._grammar.numbers:
                yield from other_numbers(node)
            elif kind in _LISTS:
                yield from self._items(node)
            elif kind in self._grammar.elements:
                yield from self._off_by_one(self._file.children(node)[-1])
            elif node.is_leaf() and node.text()[:1].isalpha() and "string" not in kind:
                yield from self._other_tokens(node)
                yield from self._other_variables(node, site) if kind == "identifier" else ()
        for pattern, whole_line in _ONE_WORD.items():
            for found in re.finditer(pattern, site.node.text()):
                start, end = (site.span.start + offset for offset in found.span("word"))
                change = Change(start, end, found.expand(whole_line))
                yield Rank.USUAL, "how the input is read", (change,)
        if site.role is Role.CONDITION:
            negation = "not" if self._is_python else "!"
            yield (
                Rank.RARE,
                "the condition",
                (replacing(site.node, f"{negation} ({site.node.text()})"),),
            )

    def repeated(self, sites: list[Site]) -> Iterator[Proposal]:
        """Yield the edits that let equal values pass in all the comparisons of a group."""
        groups: dict[object, list[Change]] = {}
        for site in sites:
            is_choice = site.role is Role.CONDITION and not self._is_loops(site)
            for node in _nodes_in(site.node) if is_choice else ():
                if node.is_leaf() and (text := node.text()) in ("<", ">"):
                    function = next(
                        (f.span for f in self._file.functions if f.span.holds(site.span)), None
                    )
                    for key in (site.span, (function, text), (function,)):
                        groups.setdefault(key, []).append(replacing(node, _BOUNDARIES[text]))
        for group, changes in groups.items():
            lines = {line_number(self._file.text, each.start) for each in changes}
            if len(changes) > 1 and len(lines) <= _MOST_LINES:
                rank = Rank.USUAL if isinstance(group, Span) else Rank.COMMON
                yield rank, "the comparisons", tuple(changes)

    def _is_loops(self, site: Site) -> bool:
        statement = next(each for each in site.node.ancestors() if "statement" in each.kind())
        return not statement.kind().startswith("if")

    def _operation(self, node: SgNode) -> Iterator[Proposal]:
        operands = self._file.children(node)
        parent_kind = (node.parent() or node).kind()
        has_text = any("string" in each.kind() for each in operands)
        for operator in (each for each in node.children() if not each.is_named()):
            text = operator.text()
            if text in _COMPARISONS:
                for other in (each for each in _COMPARISONS if each != text):
                    is_usual = other in (_BOUNDARIES.get(text), _FLIPS[text])
                    rank = Rank.USUAL if is_usual else Rank.COMMON
                    yield rank, "the comparison", (replacing(operator, other),)
                for operand in operands:
                    yield from self._off_by_one(operand, "the comparison")
            elif text in ("!", "not", "-") and len(operands) == 1:
                subject = "the calculation" if text == "-" else "the condition"
                yield Rank.COMMON, subject, (replacing(operator, ""),)
            elif text in ("in", "not in"):
                yield (
                    Rank.COMMON,
                    "the condition",
                    (replacing(operator, "in" if text != "in" else "not in"),),
                )
            elif text in _REPLACEMENTS and not (text in ("<<", ">>") and self._is_stream(node)):
                is_chain = text == "=" and "assignment" in (operands[-1].kind(), parent_kind)
                if (not has_text or text in ("=", "+=")) and not is_chain:
                    yield from self._other_tokens(operator)
                if len(operands) == 2 and not text.endswith("="):
                    yield from self._operands(node, operator, operands[0], operands[1], has_text)

    def _operands(
        self, node: SgNode, operator: SgNode, left: SgNode, right: SgNode, has_text: bool
    ) -> Iterator[Proposal]:
        text = operator.text()
        subject = _REPLACEMENTS[text][0]
        if text in _UNEVEN and (text != "+" or self._grammar.parser in ("python", "java")):
            swapped = f"(({right.text()}) {text} ({left.text()}))"
            yield Rank.COMMON, "the order of the values", (replacing(node, swapped),)
        if text == "/" and not self._is_python:
            yield Rank.USUAL, "the division", (replacing(operator, "* 1.0 /"),)
        for operand in (left, right) if text in "*//%" and not has_text else ():
            yield from self._off_by_one(operand, subject)
        for kept in () if has_text else (left, right):
            yield Rank.RARE, subject, (replacing(node, kept.text()),)
        # The brackets are missing in a + b / 2.
        if text in ("+", "-") and (inner := right.field("operator")) and inner.text() in "*//%":
            first, last = right.field("left"), right.field("right")
            if first and last:
                grouped = f"({left.text()} {text} {first.text()}) {inner.text()} {last.text()}"
                yield Rank.USUAL, "the order of the operations", (replacing(node, grouped),)

    def _is_stream(self, node: SgNode) -> bool:
        return self._grammar.parser == "cpp" and bool(
            re.match(r"(?:std::)?c(?:in|out|err)\b", node.text())
        )

    def _items(self, node: SgNode) -> Iterator[Proposal]:
        """Yield the edits of a call's arguments, a tuple or an index."""
        items = self._file.children(node)[node.kind() == "subscript" :]
        values = [each for each in items if "string" not in each.kind()]
        for one, other in combinations(values, 2) if len(values) < 5 else ():
            if one.text() != other.text():
                changes = replacing(one, other.text()), replacing(other, one.text())
                yield Rank.COMMON, "the order of the values", changes
        call = node.parent()
        if node.kind() == "argument_list" and call:
            # To change what is printed would only hide a mistake that was made earlier.
            if re.search(r"print|scan|format|put|write", call.text().partition("(")[0]):
                return
            if len(items) == 1 and (outer := call.parent()) and "statement" not in outer.kind():
                yield Rank.RARE, "the call", (replacing(call, f"({items[0].text()})"),)
        for item in values:
            yield from self._off_by_one(item)

    def _off_by_one(self, node: SgNode, subject: str = "") -> Iterator[Proposal]:
        if node.kind() not in self._grammar.numbers and not re.search(
            "literal|string|slice|lambda|keyword", node.kind()
        ):
            for sign in "+-":
                change = replacing(node, f"(({node.text()}) {sign} 1)")
                yield Rank.RARE, subject or "the index or limit", (change,)

    def _other_tokens(self, node: SgNode) -> Iterator[Proposal]:
        subject, others = _REPLACEMENTS.get(node.text(), ("", []))
        for number, other in enumerate(others):
            if self._is_python or other not in _ONLY_PYTHONS:
                yield Rank.COMMON if number else Rank.USUAL, subject, (replacing(node, other),)

    def _other_variables(self, node: SgNode, site: Site) -> Iterator[Proposal]:
        span, parent = span_of(node), node.parent()
        if parent and parent.kind() in self._grammar.members and span_of(parent).start < span.start:
            return
        visible = {
            each.name[-1]: each
            for each in self._variables
            if each.scope.span.holds(span) and len(each.name) == 1
            if self._is_python or each.span.start < span.start
        }
        # In a condition, another variable often works only by being always true, or always false.
        subject = "the condition" if site.role is Role.CONDITION else "the variables"
        if used := visible.get(node.text()):
            for name, other in visible.items():
                if other is not used and self._are_alike(used, other):
                    yield Rank.COMMON, subject, (replacing(node, name),)

    def _are_alike(self, one: Variable, other: Variable) -> bool:
        """Return True if one variable can stand for the other. Python declares no types."""
        if self._is_python:
            return True
        is_array = (any(each.name[-1] in names for names in self._arrays) for each in (one, other))
        return one.type == other.type and len(set(is_array)) == 1


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Return the distinct edits by rank, and then in the order of the text."""
    ordered = sorted(edits, key=lambda each: (each.rank, each.path, each.changes))
    distinct: dict[object, Edit] = {}
    for edit in ordered:
        distinct.setdefault((edit.path, edit.changes), edit)
    return list(distinct.values())
