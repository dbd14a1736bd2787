"""This module follows the names in a program to what they stand for, without running it.

Where only running would tell, as for a method of a parameter in Python, a call is taken to reach
the student's own methods of that name. It is doubtful if the library has such a method too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeVar

from grader.kinds.source.outline import (
    ELEMENT,
    LITERAL,
    RESULT,
    UNKNOWN,
    Call,
    Change,
    Function,
    Item,
    Name,
    Outline,
    Variable,
)

_MOST_STEPS = 4  # from an alias to what it stands for
_MOST_NAMES = 50  # that one call may stand for
T = TypeVar("T", bound=Item)
Defined = TypeVar("Defined", Function, Variable)


class _Maker(Enum):
    """A `_Maker` says whose methods an object has."""

    PROGRAM = auto()
    LIBRARY = auto()
    UNKNOWN = auto()


class Callee(NamedTuple):
    """A `Callee` is what one call stands for."""

    names: list[Name]  # as it is written, and with each alias replaced
    functions: list[Function]  # those of the program that it may reach
    is_certain: bool  # It cannot be a library's function.
    is_doubtful: bool  # It may well be a library's method, such as "add".


class Index:
    """An `Index` knows the definitions in all the files of a program."""

    def __init__(self, own: Sequence[Outline], given: Sequence[Outline]) -> None:
        """Take the student's files, and the suite's, which only tell what names stand for."""
        self.own, self.files = own, (*own, *given)
        self.grammar = own[0].grammar
        self._callees: dict[Call, Callee] = {}

    @cached_property
    def _functions(self) -> dict[str, list[Function]]:
        return _by_last_name(each for file in self.files for each in file.functions)

    @cached_property
    def _variables(self) -> dict[str, list[Variable]]:
        return _by_last_name(each for file in self.files for each in file.variables)

    @cached_property
    def _classes(self) -> set[str]:
        return {scope.name[-1] for file in self.files for scope in file.scopes if scope.name}

    @cached_property
    def _modules(self) -> set[str]:
        return {part for file in self.files for part in file.path.with_suffix("").parts}

    def callee(self, call: Call) -> Callee:
        """Return what a call stands for. A name that only passes data on stands for nothing."""
        if call not in self._callees:
            self._callees[call] = self._follow(call)
        return self._callees[call]

    def is_object(self, word: str, at: Item) -> bool:
        """Return True if a name starts with a value, and not with a module or a class."""
        variables = self._visible(self._variables[word], at)
        return not word.isidentifier() or any(not each.is_import for each in variables)

    def changed_global(self, change: Change) -> str:
        """Return the name of the global variable that is changed here, or "" if it is none."""
        root, *rest = change.name
        variables = self._variables_named(root, change)
        if not (change.reads_itself or all(each.span != change.span for each in variables)):
            return ""  # This is the variable's first value.
        if any(each.span in each.file.constants for each in variables):
            return ""
        if rest and (root == "cls" or (root in self._classes and not variables)):
            return f"{root}.{rest[0]}"
        for each in variables:
            if each.is_import and self._maker_of(each, 0) is _Maker.PROGRAM:
                return ".".join(change.name[:2]) if rest and rest[0] != ELEMENT else root
            if not each.is_import and (not each.scope.parent or each.span in each.file.statics):
                return root
        return ""

    def _follow(self, call: Call) -> Callee:
        names = self._aliases(call)
        if call.arguments is None:
            names = [name for name in names if not self._is_data(name, call)]
        functions, is_certain = list[Function](), True
        for name in names:
            found, is_sure = self._functions_named(name, call)
            functions += found
            is_certain &= is_sure or not found
        is_doubtful = not is_certain and call.name[-1] in self.grammar.library_methods
        return Callee(names, functions, is_certain and bool(functions), is_doubtful)

    def _aliases(self, call: Call) -> list[Name]:
        names = [call.name]
        if len(call.name) > 1 and call.name[-1] in self.grammar.invokers:
            names.append(call.name[:-1])
        for name in names:
            if not self._variables[name[0]] or self._visible(self._functions[name[0]], call):
                continue
            for variable in self._visible(self._variables[name[0]], call):
                meant = variable.value + name[1:]
                is_alias = variable.value[:1] not in ((), name[:1]) or len(meant) == 2
                if is_alias and variable.value and meant not in names and len(names) < _MOST_NAMES:
                    names.append(meant)
        return names

    def _is_data(self, name: Name, at: Item) -> bool:
        """Return True if an argument is a variable or a field, and not a function."""
        if name[0] in self.grammar.self_names:
            return not self._functions[name[-1]]
        if len(name) == 1 and self._visible(self._functions[name[0]], at):
            local = self._visible(self._variables[name[0]], at)
            return any(each.scope.parent and each.value != (UNKNOWN,) for each in local)
        return self.is_object(name[0], at)

    def _functions_named(self, name: Name, call: Call) -> tuple[list[Function], bool]:
        """Return the functions that a name may stand for, and whether it must be one of them."""
        receiver, last = name[:-1], name[-1]
        if last in self._classes:
            constructors = (self._functions[each] for each in (last, *self.grammar.constructors))
            made = [each for group in constructors for each in group if each.owner == last]
            return _fitting(made, call), True
        if not (named := _fitting(self._functions[last], call, exactly=False)):
            return [], False
        methods = [each for each in named if each.owner is not None]
        plain = [each for each in named if each.owner is None]
        owner, maker = self._class_at(call), _Maker.PROGRAM
        if not receiver:
            found = self._visible(named, call)
            if not found and self.grammar.open_scopes:
                found = [each for each in methods if each.owner == owner] or named
            elif not found and not self._variables_named(last, call):
                found = plain if any(not each.binds for each in call.file.imports) else []
        elif receiver[0] == "super":
            found = [each for each in methods if each.owner != owner]
        elif len(receiver) == 1 and receiver[0] in self.grammar.self_names:
            found = [each for each in methods if each.owner == owner] or methods
        elif receiver[-1] in self._classes:
            found = [each for each in methods if each.owner == receiver[-1]] or methods
        elif receiver[-1] in self._modules and not self.is_object(receiver[0], call):
            found = [each for each in named if each.file.path.stem == receiver[-1]]
        else:
            maker = self._maker(receiver, call, 0) if methods else _Maker.LIBRARY
            found = [] if maker is _Maker.LIBRARY else self._of_its_class(methods, receiver, call)
        return _fitting(found, call), maker is _Maker.PROGRAM

    def _of_its_class(self, methods: list[Function], name: Name, at: Item) -> list[Function]:
        """Return the methods of a variable's class and of its subclasses, if the class is known."""
        words = (word for each in self._declarations(name, at) for word in _class_words(each))
        family = [word for word in words if word in self._classes]
        if not any(each.owner in family for each in methods):
            return methods
        classes = [scope for file in self.files for scope in file.scopes if scope.name]
        for base in family:
            family += {each.name[-1] for each in classes if base in each.header} - {*family}
        return [each for each in methods if each.owner in family]

    def _maker(self, name: Name, at: Item, steps: int) -> _Maker:
        """Return whose methods the object of this name has."""
        is_result = name[-1] == RESULT
        root, last = name[0], name[-1 - is_result]
        if last in self._classes:
            return _Maker.PROGRAM
        if root == LITERAL and last != ELEMENT:
            return _Maker.LIBRARY
        if steps > _MOST_STEPS or not last.isidentifier() or (is_result and self._functions[last]):
            return _Maker.UNKNOWN
        starts = self._variables_named(root, at)
        is_defined = (
            root in self.grammar.self_names or root in self._classes or self._functions[root]
        )
        if root.isidentifier() and not is_defined and all(each.is_import for each in starts):
            is_own = any(self._maker_of(each, steps) is _Maker.PROGRAM for each in starts)
            return _Maker.UNKNOWN if is_own else _Maker.LIBRARY
        if is_result:
            return _Maker.UNKNOWN
        makers = {self._maker_of(each, steps + 1) for each in self._declarations(name, at)}
        return min(makers, key=lambda each: each.value, default=_Maker.UNKNOWN)

    def _maker_of(self, variable: Variable, steps: int) -> _Maker:
        if variable.is_import:
            return _Maker.LIBRARY if self._modules.isdisjoint(variable.value) else _Maker.PROGRAM
        if variable.type and variable.type[-1] not in self.grammar.vague_types:
            return _Maker.PROGRAM if variable.type[-1] in self._classes else _Maker.LIBRARY
        is_made_here = variable.value[-1:] in ((RESULT,), (LITERAL,))
        if not is_made_here or not set(variable.value).isdisjoint(self.grammar.vague_types):
            return _Maker.UNKNOWN
        return self._maker(variable.value, variable, steps)

    def _declarations(self, name: Name, at: Item) -> list[Variable]:
        """Return the variables that a bare name may be, or the fields that a longer one ends in."""
        if len(name) == 1:
            return self._variables_named(name[0], at)
        return list(filter(_is_field, self._variables[name[-1]]))

    def _variables_named(self, word: str, at: Item) -> list[Variable]:
        named = self._variables[word]
        found = self._visible(named, at)
        if found or not self.grammar.open_scopes:
            return found
        return [each for each in named if each.scope.is_class or not each.scope.parent]

    def _visible(self, named: Sequence[Defined], at: Item) -> list[Defined]:
        """Return those definitions of a bare name that are in the innermost scope around it."""
        if not named:
            return []
        found = [
            each
            for each in named
            if each.file is at.file and len(each.name) == 1 and each.scope.span.holds(at.span)
            if self.grammar.open_scopes
            or not each.scope.is_class
            or each.scope is at.file.scope_at(at.span)
        ]
        innermost = max((each.scope.span.start for each in found), default=0)
        return [each for each in found if each.scope.span.start == innermost]

    def _class_at(self, at: Item) -> str | None:
        owners = (each.owner for each in functions_around(at))
        return next((owner for owner in owners if owner is not None), None)


def functions_around(item: Item) -> Iterator[Function]:
    """Yield the functions that hold an item, from the innermost one outwards."""
    return (each for each in reversed(item.file.functions) if each.span.holds(item.span))


def _class_words(variable: Variable) -> Name:
    """Return the words that may name a variable's class: its type, and what made its value."""
    maker = variable.value[-2:-1] if variable.value[-1:] == (RESULT,) else ()
    return variable.type[-1:] + maker


def _is_field(variable: Variable) -> bool:
    return variable.scope.is_class or len(variable.name) > 1


def _fitting(functions: list[Function], call: Call, exactly: bool = True) -> list[Function]:
    """Return the overloads that take this many arguments. Some parameters may have defaults."""
    if (given := call.arguments) is None:
        return functions
    possible = [each for each in functions if each.parameters is None or given <= each.parameters]
    return [each for each in possible if exactly and each.parameters == given] or possible


def _by_last_name(items: Iterable[T]) -> dict[str, list[T]]:
    found: dict[str, list[T]] = defaultdict(list)
    for each in items:
        found[each.name[-1]].append(each)
    return found
