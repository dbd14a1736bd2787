"""This module runs a text file with the standard doctest module, on the student's names."""

from __future__ import annotations

import ast
import builtins
import doctest
import importlib
import re
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


class WrongExample(AssertionError):
    """An example gave the wrong output, or else raised the exception that is this one's cause."""

    def __init__(self, test: doctest.DocTest, example: doctest.Example, actual: str) -> None:
        super().__init__()
        self.expected, self.actual = example.want.rstrip("\n"), actual.rstrip("\n")
        self.place = str(test.filename), example.lineno + example.source.count("\n")


class _Checker(doctest.OutputChecker):
    """This checker overlooks debug prints beside the value that an example expects."""

    value = ""  # what the interpreter has echoed for the current example

    def __init__(self) -> None:
        self.source, self.is_about_printing = "", False

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        printed = got[: len(got) - len(self.value)]
        if self._matches(want, got, optionflags):
            is_printing = printed and got.endswith(self.value) and "print(" not in self.source
            self.is_about_printing |= bool(is_printing and not want.startswith("Traceback"))
            return True
        # Once the task is seen to be printing, an example that expects nothing means just that.
        may_print = bool(want) or not self.is_about_printing
        return may_print and self._matches(want, self.value, optionflags)

    def _matches(self, want: str, got: str, optionflags: int) -> bool:
        """Compare as doctest does, apart from spaces at the ends of lines, which nobody sees."""
        want, got = (re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text) for text in (want, got))
        return super().check_output(want, got, optionflags)


class _Runner(doctest.DocTestRunner):
    def __init__(self) -> None:
        self._lenient = _Checker()
        super().__init__(self._lenient, verbose=False)

    def report_start(self, out: Any, test: doctest.DocTest, example: doctest.Example) -> None:
        self._lenient.value, self._lenient.source = "", example.source
        sys.displayhook = self._echo  # `run` puts the usual one back.

    def _echo(self, value: object) -> None:
        if value is not None:
            vars(builtins)["_"] = value
            self._lenient.value += (text := f"{value!r}\n")
            sys.stdout.write(text)

    def report_failure(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str
    ) -> None:
        raise WrongExample(test, example, got)

    def report_unexpected_exception(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, exc_info: Any
    ) -> None:
        raise WrongExample(test, example, "") from exc_info[1]


class DoctestFile(pytest.File):
    """A text file of examples is one test, since each example builds on those before it."""

    def __init__(self, *, sources: list[str], **options: Any) -> None:
        super().__init__(**options)
        self.sources = sources

    def collect(self) -> Iterator[pytest.Item]:
        """Yield the file's test, if it has any examples."""
        text, name = self.path.read_text("utf-8-sig"), str(self.path)
        test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, name, name, 0)
        if test.examples:
            yield _Doctest.from_parent(self, name=self.path.stem, test=test, sources=self.sources)


class _Doctest(pytest.Item):
    def __init__(self, *, test: doctest.DocTest, sources: list[str], **options: Any) -> None:
        super().__init__(**options)
        self._test = test
        # Examples from the docstrings of lab.py are in a folder called lab.doctests.
        self._sources = sorted(map(Path, sources), key=lambda at: at.stem != self.path.parent.stem)

    def runtest(self) -> None:
        for name in _free_names(self._test):
            if source := self._source_of(name):
                names = vars(importlib.import_module(source.stem))
                self._test.globs.update({name: names[name]} if name in names else {})
        _Runner().run(self._test)

    def _source_of(self, name: str) -> Path | None:
        """Return the student's file that seems to define a name."""
        for source in self._sources:
            with tokenize.open(source) as file:
                if re.search(rf"\b(def|class) +{name}\b|^{name} *=", file.read(), re.MULTILINE):
                    return source
        return self._sources[0] if self._sources and not hasattr(builtins, name) else None


def _free_names(test: doctest.DocTest) -> list[str]:
    """Return the names that the examples use before they bind them."""
    free, bound = [], set()
    for example in test.examples:
        try:
            nodes = list(ast.walk(ast.parse(example.source)))
        except SyntaxError:  # The example may expect that.
            continue
        for node in nodes:
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                bound.add(node.id)
            for field in ("asname", "name", "arg") if not isinstance(node, ast.keyword) else ():
                bound.add(str(getattr(node, field, "")).partition(".")[0])
        free += [node.id for node in nodes if isinstance(node, ast.Name) and node.id not in bound]
        if "*" in bound:
            break
    return list(dict.fromkeys(free))
