"""This module lists what one file defines, calls, imports and changes. It follows no name."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ast_grep_py import SgNode

from grader.core.languages.grammars import Grammar, Queries, Query
from grader.core.syntax_tree import Span, SyntaxTree, span_of

# The name of a.b[0].c() is ("a", "b", ELEMENT, "c", RESULT).
Name = tuple[str, ...]
ELEMENT, RESULT, LITERAL, UNKNOWN = "[]", "()", '""', "?"


@dataclass(eq=False)
class Item:
    """An `Item` is something that was found at one place in a file."""

    file: "Outline"
    span: Span
    name: Name = ()


@dataclass(eq=False)
class Scope(Item):
    """A `Scope` is the file, a class, a function or a block. Only a class has a name."""

    parent: "Scope | None" = None
    is_class: bool = False
    header: tuple[str, ...] = ()  # the words before a class's body, which name its base classes


@dataclass(eq=False, kw_only=True)
class Function(Item):
    """A `Function` is a function or a method with a body."""

    scope: Scope  # where it is defined
    parameters: int | None  # None: any number will do

    @property
    def owner(self) -> str | None:
        """Return the name of a method's class, which may be "". A plain function has None."""
        if len(self.name) > 1:
            return self.name[-2]
        return "".join(self.scope.name[-1:]) if self.scope.is_class else None


@dataclass(eq=False)
class Call(Item):
    """A `Call` calls a function. Without `arguments`, it only passes a name on to be called."""

    arguments: int | None = None


@dataclass(eq=False, kw_only=True)
class Variable(Item):
    """A `Variable` is one declaration of a name, or one assignment that works as one."""

    scope: Scope
    value: Name = ()
    type: Name = ()
    is_import: bool = False


@dataclass(eq=False, kw_only=True)
class Import(Item):
    """An `Import` names a module, or something in one."""

    binds: str  # the name that it makes usable, or "" for all that the module has


@dataclass(eq=False, kw_only=True)
class Change(Item):
    """A `Change` assigns to a variable, or changes its value in place."""

    reads_itself: bool


class Outline(SyntaxTree):
    """An `Outline` is a parsed file. Each of its lists is made when it is first needed."""

    def __init__(self, path: Path, text: str, grammar: Grammar) -> None:
        super().__init__(text, grammar)
        self.path = path

    @cached_property
    def scopes(self) -> list[Scope]:
        """Return the scopes in the order of the text. The first is the file."""
        found = [Scope(self, span_of(node)) for node, _ in self.find([Query(self.grammar.scopes)])]
        for node, query in self.find(self.grammar.classes):
            name = self.name_of(self.part(node, query.name))
            span, body = span_of(node), node.field("body")
            header = re.findall(r"\w+", self.text[span.start : span_of(body or node).start])
            found.append(Scope(self, span, name, is_class=True, header=tuple(header)))
        scopes = [Scope(self, Span(-1, len(self.text) + 1, 1))]
        for scope in sorted(found, key=lambda each: (each.span.start, -each.span.end)):
            scope.parent = _around(scopes[-1], scope.span)
            scopes.append(scope)
        return scopes

    def scope_at(self, span: Span) -> Scope:
        """Return the innermost scope that holds this place."""
        last = bisect_right(self.scopes, span.start, key=lambda each: each.span.start)
        return _around(self.scopes[last - 1], span)

    @cached_property
    def functions(self) -> list[Function]:
        """Return the functions that have a name, in the order of the text."""
        found = []
        for node, query, _, name in self._named(self.grammar.functions):
            span, listed = span_of(node), self.part(node, query.items)
            scope = self.scope_at(span)
            scope = scope.parent if scope.span == span and scope.parent else scope
            count = len(self.children(listed)) if listed and "..." not in listed.text() else None
            found.append(Function(self, span, name, scope=scope, parameters=count))
        found.sort(key=lambda each: each.span)
        if self.grammar.open_scopes:
            return found
        # In a script, a later definition replaces an earlier one.
        last = {each.name: each for each in found if not each.scope.parent}
        return [each for each in found if each.scope.parent or last[each.name] is each]

    @cached_property
    def calls(self) -> list[Call]:
        """Return the calls, and the names that may be passed on to be called."""
        found = []
        for node, query, named, name in self._named(self.grammar.calls):
            name = self.name_of(self.part(node, query.object)) + name
            given = len(self.parts(node, f"{query.items} *"))
            found.append(Call(self, span_of(named), name, given))
        for _, _, named, name in self._named(self.grammar.mentions):
            if name[-1].isidentifier():
                found.append(Call(self, span_of(named), name))
        return sorted(found, key=lambda each: each.span)

    @cached_property
    def imports(self) -> list[Import]:
        """Return the imports, with those that a function such as `require` makes."""
        found = []
        for node, query in self.find(self.grammar.imports):
            module = self.part(node, query.object)
            name = module_name(module.text(), self.grammar) if module else ()
            name += self.name_of(self.part(node, query.value))
            binds = "".join(self.name_of(self.part(node, query.name))[-1:])
            found.append(Import(self, span_of(node), name, binds=binds))
        for node, query in self.find(self.grammar.calls if self.grammar.loaders else ()):
            if name := self._loaded(node, query):
                found.append(Import(self, span_of(node), name, binds=""))
        return sorted(found, key=lambda each: each.span)

    @cached_property
    def variables(self) -> list[Variable]:
        """Return the variables, parameters and fields, and the names that imports bind."""
        outer, found = set(), []
        for span, name in self._spans(self.grammar.outer_names):
            outer.add((self.scope_at(span), name))
            found.append(Variable(self, span, name, scope=self.scopes[0]))
        for node, query, named, name in self._named(self.grammar.variables):
            scope = self.scope_at(span := span_of(named))
            if (scope, name) not in outer:
                value = self.part(named, query.value) or self.part(node, query.value)
                value_name, type_name = map(self.name_of, (value, self.part(node, query.type)))
                found.append(
                    Variable(self, span, name, scope=scope, value=value_name, type=type_name)
                )
        for each in self.imports:
            if each.binds:
                scope, name = self.scope_at(each.span), (each.binds,)
                found.append(
                    Variable(self, each.span, name, scope=scope, value=each.name, is_import=True)
                )
        return found

    @cached_property
    def statics(self) -> set[Span]:
        """Return the places of the variables that belong to a class, and not to its objects."""
        return {span for span, _ in self._spans(self.grammar.statics)}

    @cached_property
    def constants(self) -> set[Span]:
        """Return the places of the variables that nothing can change."""
        return {span for span, _ in self._spans(self.grammar.constants)}

    @cached_property
    def changes(self) -> list[Change]:
        """Return the places where a variable is changed, in the order of the text."""
        found, setup = [], [span_of(node) for node, _ in self.find(self.grammar.initializers)]
        for node, query, named, name in self._named(self.grammar.changes):
            span, value = span_of(named), self.part(node, query.value)
            reads = value and value.find(kind="identifier", regex=f"^{re.escape(name[0])}$")
            if not any(each.holds(span) for each in setup):
                found.append(Change(self, span, name, reads_itself=bool(reads)))
        return sorted(found, key=lambda each: each.span)

    def uses_of(self, word: str) -> list[Item]:
        """Return the places where a word stands in the code, outside comments and strings."""
        nodes = self.matching({"regex": f"^{re.escape(word)}$"}) if word in self.text else []
        return [Item(self, span_of(node)) for node in nodes if "identifier" in node.kind()]

    def name_of(self, node: SgNode | None) -> Name:
        """Return the parts of the name that a node spells."""
        if node and node.kind() == "identifier":
            return (node.text(),)
        grammar, parts = self.grammar, list[str]()
        pending: list[SgNode | str | None] = [node] if node else []
        while pending:
            each = pending.pop()
            if each is None or isinstance(each, str):
                parts.append(each or UNKNOWN)
            elif (kind := each.kind()) in grammar.members:
                pending += reversed(self.children(each))
            elif kind in grammar.wrappers:
                pending.append(self.part(each, grammar.wrappers[kind]))
            elif kind in grammar.elements:
                pending += ELEMENT, self.part(each, grammar.elements[kind])
            elif kind in grammar.literals:
                parts.append(LITERAL)
            elif call := next((query for query in grammar.calls if query.kind == kind), None):
                if module := self._loaded(each, call):
                    parts += module
                else:
                    pending += RESULT, *self.parts(each, call.name), *self.parts(each, call.object)
            else:  # A private field's "#" would make it no identifier.
                parts.append(each.text().lstrip("#") if each.is_named_leaf() else UNKNOWN)
        return tuple(parts)

    def _loaded(self, call: SgNode, query: Query) -> Name:
        """Return the module that a call such as require("fs") imports, or () for another call."""
        callee, first = self.part(call, query.name), self.part(call, f"{query.items} 0")
        if not (callee and first and first.kind() in self.grammar.literals):
            return ()
        is_loader = callee.text().rpartition(".")[2] in self.grammar.loaders
        return module_name(first.text(), self.grammar) if is_loader else ()

    def _named(self, queries: Queries) -> Iterator[tuple[SgNode, Query, SgNode, Name]]:
        """Yield each match once for each name that it has, with the node of that name."""
        for node, query in self.find(queries):
            pending = self.parts(node, query.name)
            for named in pending:
                if named.kind() in self.grammar.groups:
                    pending += self.children(named)
                elif name := self.name_of(named):
                    yield node, query, named, name

    def _spans(self, queries: Queries) -> Iterator[tuple[Span, Name]]:
        return ((span_of(named), name) for _, _, named, name in self._named(queries))


def _around(scope: Scope, span: Span) -> Scope:
    """Return this scope, or the nearest one around it, that holds the place."""
    while scope.parent and not scope.span.holds(span):
        scope = scope.parent
    return scope


def module_name(text: str, grammar: Grammar) -> Name:
    """Return the parts of a module's name, however an import or a rule spells it."""
    text = text.strip("\"'`<> ")
    for pattern, meaning in grammar.module_spellings.items():
        text = re.sub(pattern, meaning, text)
    return tuple(filter(None, re.split(r"[./:\s]+", text)))
