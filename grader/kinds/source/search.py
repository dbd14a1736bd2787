"""This module finds the places in a student's code that match a rule."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeVar

from grader.core.syntax_tree import span_of
from grader.kinds.source.index import Index, functions_around
from grader.kinds.source.outline import Call, Function, Import, Item, Name, Scope, module_name
from grader.kinds.source.patterns import rule_for
from grader.kinds.source.rules import Rule

T = TypeVar("T", bound=Item)


class Match(NamedTuple):
    """A `Match` is a place that a rule finds."""

    item: Item
    does: str  # It completes "line 7".
    is_own_function: bool = False  # A call reaches a function that the student wrote.


class Search:
    """A `Search` covers all of the student's code, or one function and those that it calls."""

    def __init__(self, index: Index, within: str = "", follows_doubts: bool = True) -> None:
        """Start a search. Without `follows_doubts`, it skips calls that may well lead elsewhere."""
        self._index, self._within, self._follows_doubts = index, _split(within), follows_doubts

    @property
    def has_start(self) -> bool:
        """Return False if the code lacks the function or class that the search is narrowed to."""
        return not self._within or bool(self._definitions(self._within))

    def matches(self, rule: Rule) -> list[Match]:
        """Return the places that match a rule, in the order of the files and their lines."""
        finders = {
            "recursion": self._recursion,
            "loops": self._loops,
            "globals": self._globals,
            "call": self._calls,
            "import": self._imports,
            "defines": self._defines,
            "pattern": self._pattern,
        }
        order = self._index.own.index
        found = finders[rule.kind](rule.text)
        return sorted(found, key=lambda each: (order(each.item.file), each.item.span))

    def names(self) -> list[str]:
        """Return the names of all the student's functions and classes."""
        return [each.name[-1] for each in self._definitions(())]

    def _definitions(self, name: Name) -> list[Item]:
        found: list[Item] = []
        for file in self._index.own:
            classes = (each for each in file.scopes if each.name)
            found += (each for each in classes if _ends_with(each.name, name))
            for each in file.functions:
                if _ends_with((each.owner or file.path.stem, each.name[-1]), name):
                    found.append(each)
        return found

    @cached_property
    def _covered(self) -> Collection[Item]:
        """Return the functions and classes that the search is narrowed to."""
        covered = dict.fromkeys(pending := self._definitions(self._within))
        for item in pending:
            for call in item.file.calls:
                if item.span.holds(call.span):
                    called = self._called(call)
                    new = [f for f in called if f not in covered and f.file in self._index.own]
                    covered |= dict.fromkeys(new)
                    pending += new
        return covered

    def _called(self, call: Call) -> list[Function]:
        callee = self._index.callee(call)
        return callee.functions if self._follows_doubts or not callee.is_doubtful else []

    def _covers(self, item: Item) -> bool:
        return not self._within or any(
            each.file is item.file and each.span.holds(item.span) for each in self._covered
        )

    def _narrowed(self, items: Iterable[T]) -> Iterator[T]:
        return filter(self._covers, items)

    def _all_calls(self) -> Iterator[Call]:
        return self._narrowed(call for file in self._index.own for call in file.calls)

    def _recursion(self, _: str) -> Iterator[Match]:
        calls: dict[Function, dict[Function, Call]] = defaultdict(dict)
        for call in self._all_calls():
            callees = self._called(call)
            if callees and (caller := next(functions_around(call), None)):
                # Only the types of the arguments would tell these apart.
                overloads = [f for f in callees if (f.owner, f.name) == (caller.owner, caller.name)]
                for callee in callees:
                    if self._follows_doubts or len(overloads) < 2 or callee not in overloads:
                        calls[caller].setdefault(callee, call)
        try:
            TopologicalSorter(calls).prepare()
        except CycleError as error:
            callee, caller = error.args[1][:2]
            how = "itself" if callee is caller else f"{callee.name[-1]}, which leads back to it"
            yield Match(calls[caller][callee], f"uses recursion: {caller.name[-1]} calls {how}")

    def _loops(self, _: str) -> Iterator[Match]:
        for file in self._index.own:
            for words, query in file.grammar.loops.items():
                places = (file.part(node, query.name) or node for node, _ in file.find([query]))
                for loop in self._narrowed(Item(file, span_of(node)) for node in places):
                    yield Match(loop, f"uses {words}")

    def _globals(self, _: str) -> Iterator[Match]:
        for change in self._narrowed(each for file in self._index.own for each in file.changes):
            if name := self._index.changed_global(change):
                yield Match(change, f"changes the global variable {name}")

    def _calls(self, text: str) -> Iterator[Match]:
        wanted = _split(text)
        is_named = any(wanted[-1] in file.text for file in self._index.files)
        for call in self._all_calls() if is_named else ():
            callee = self._index.callee(call)
            if any(self._is_call_of(wanted, name, call) for name in callee.names):
                alias = "" if call.name[-1] == wanted[-1] else f" under the name {call.name[-1]}"
                does = "uses" if call.arguments is None else "calls"
                is_own = callee.is_certain and callee.functions[0].file in self._index.own
                yield Match(call, f"{does} {text}{alias}", is_own)

    def _is_call_of(self, wanted: Name, name: Name, call: Call) -> bool:
        if name[-1] != wanted[-1]:
            return False
        is_of_any = len(wanted) > 1 and wanted[-2] in self._index.grammar.built_in_types
        if is_of_any and len(name) > 1 and self._index.is_object(name[0], call):
            return True
        owners = ((each.owner or "", name[-1]) for each in self._index.callee(call).functions)
        opened = (each.name + name for each in call.file.imports if not each.binds)
        return any(_ends_with(each, wanted) for each in (name, *owners, *opened))

    def _imports(self, text: str) -> Iterator[Match]:
        wanted = module_name(text, self._index.grammar)
        for each in (each for file in self._index.own for each in file.imports):
            if self._is_import_of(wanted, each) and self._is_in_use(each):
                yield Match(each, f"brings in {text}")

    def _is_import_of(self, wanted: Name, found: Import) -> bool:
        name, grammar = found.name, self._index.grammar
        is_class = wanted[0][0].isupper()  # Its package may be left out.
        if name[: len(wanted)] == wanted or (is_class and wanted[0] in name):
            return True
        if grammar.whole_library and name == module_name(grammar.whole_library, grammar):
            return True
        # The import of a package counts for those of its parts that the file uses.
        is_part = wanted[: len(name)] == name or (is_class and not found.binds)
        is_defined = self._definitions(wanted[-1:])
        return is_part and not is_defined and bool(found.file.uses_of(wanted[-1]))

    def _is_in_use(self, found: Import) -> bool:
        """Return True if an import belongs to the code that is searched."""
        if self._covers(found):
            return True
        if not found.binds:
            return not found.file.scope_at(found.span).parent and any(
                each.file is found.file for each in self._covered
            )
        return any(self._narrowed(found.file.uses_of(found.binds)))

    def _defines(self, text: str) -> Iterator[Match]:
        for each in self._narrowed(self._definitions(_split(text))):
            what = "class" if isinstance(each, Scope) else "function"
            yield Match(each, f"defines the {what} {text}")

    def _pattern(self, text: str) -> Iterator[Match]:
        rule = rule_for(text, self._index.grammar.parser)
        assert rule  # The kind has checked that.
        for file in self._index.own:
            for item in self._narrowed(Item(file, span_of(node)) for node in file.matching(rule)):
                yield Match(item, f"has code of the form {text}")


def _split(name: str) -> Name:
    return tuple(filter(None, re.split(r"\.|::", name)))


def _ends_with(name: Name, end: Name) -> bool:
    return name[max(len(name) - len(end), 0) :] == end
