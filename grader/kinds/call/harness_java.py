"""This module writes the harness that makes calls in Java. Each call gets a class of its own."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.build import Harness
from grader.core.encoding import decode, encode
from grader.kinds.call.code import CallCode, blank, outline, with_names
from grader.kinds.call.driver import FOLDER, driver_source

_DRIVER = "GraderCaller.java"
_CLASS = r"\b(?:class|interface|enum|record)\s+([\w$]+)"
_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?[\w.*]+\s*;")
_NO_WARNINGS = '@SuppressWarnings({"unchecked", "rawtypes", "deprecation", "auxiliaryclass"})'
_LIBRARIES = ("util", "util.function", "util.stream", "math", "io")


class _Definition(NamedTuple):
    """This is a top-level class, or a member of one."""

    name: str
    path: Path
    package: str
    owner: str  # the top-level class
    is_method: bool = False
    is_static: bool = True
    private_at: int = -1  # the place of the word private in the file

    @property
    def full_owner(self) -> str:
        return f"{self.package}.{self.owner}".lstrip(".")


def _definitions(path: Path, text: str) -> Iterator[_Definition]:
    code = blank(text)
    top = outline(code)
    package = next(iter(re.findall(r"\bpackage\s+([\w.]+)\s*;", top)), "")
    for found in re.finditer(rf"{_CLASS}[^{{]*\{{(\s*)", top):
        owner, start = found[1], found.start(2)
        yield _Definition(owner, path, package, owner)
        body = re.sub(
            r"@[\w.]+(\(\s*\))?",
            lambda note: " " * len(note[0]),
            outline(code[start : found.end()]),
        )
        for member in re.finditer(r"[^;{}]+", body):
            nested = re.search(_CLASS, member[0])
            named = nested or re.search(r"([\w$]+)\s*(\(|=|$)", member[0])
            if not named or named[1] in (owner, "static"):
                continue
            is_method = not nested and named[2] == "("
            is_static = bool(nested or re.search(r"\bstatic\b", member[0]))
            private = re.search(r"\bprivate\b", member[0])
            at = start + member.start() + private.start() if private else -1
            if is_static or is_method:
                yield _Definition(named[1], path, package, owner, is_method, is_static, at)


class JavaHarness:
    """This class writes harnesses for one program in Java."""

    def __init__(self, parts: Mapping[Path, bytes]) -> None:
        self._texts = {path: decode(content) for path, content in parts.items()}
        found = [each for path, text in self._texts.items() for each in _definitions(path, text)]
        # A method that is not static is found too, so that the compiler says what is wrong with it.
        self._all = sorted(found, key=lambda each: (each.name != each.owner, not each.is_static))
        self.known = {each.name for each in found}

    def defines(self, name: str) -> bool:
        """Return True if the program defines the name."""
        return name in self.known or any(e.package.split(".")[0] == name for e in self._all)

    def request(self, call: CallCode) -> str:
        """Return the classes to load before the setup, so that what they print is left out."""
        return " ".join(dict.fromkeys(each.full_owner for each in self._used_by([call])))

    def for_calls(self, calls: Mapping[int, CallCode]) -> Harness:
        """Return the harness that can make each of these calls, given its number."""
        return self._harness(calls, self._used_by(calls.values()))

    def without_calls(self, calls: Sequence[CallCode]) -> Harness:
        """Return a harness that only compiles what the calls need."""
        return self._harness({}, self._used_by(calls))

    def _used_by(self, calls: Iterable[CallCode]) -> list[_Definition]:
        """Return what the calls' names mean, with every overload in the class that comes first."""
        used = []
        for name in dict.fromkeys(name for call in calls for name in call.names):
            found = [each for each in self._all if each.name == name]
            used += [each for each in found if each[1:4] == found[0][1:4]]
        return used

    def _harness(self, calls: Mapping[int, CallCode], used: list[_Definition]) -> Harness:
        first = next(iter(used or self._all), None)
        package = first.package if first else ""
        heading = f"package {package}; " if package else ""
        files = {f"{FOLDER}/{_DRIVER}": encode(heading) + driver_source(_DRIVER)}
        heading += "".join(f"import java.{name}.*; " for name in _LIBRARIES)
        for number, call in calls.items():
            text = heading + self._class_for(number, call, package)
            files[f"{FOLDER}/grader_call_{number}.java"] = encode(text)
        edits: dict[Path, str] = {}
        for each in used:
            if (at := each.private_at) >= 0 and each.is_static:
                text = edits.get(each.path, self._texts[each.path])
                edits[each.path] = f"{text[:at]}       {text[at + len('private') :]}"
        # With no name found, the student should still hear of a syntax error that hid it.
        paths = dict.fromkeys(each.path for each in used) or list(self._texts)[:1]
        return Harness(
            files=tuple(files.items()),
            sources=(*files, *(path.as_posix() for path in paths)),
            edits=tuple((path.as_posix(), encode(text)) for path, text in edits.items()),
        )

    def _class_for(self, number: int, call: CallCode, package: str) -> str:
        used = self._used_by([call])
        imports = _IMPORT.findall(call.setup)
        imports += sorted(
            {f"import {e.full_owner};" for e in used if e.package not in (package, "")}
        )
        members = [each for each in used if each.name != each.owner]

        def qualified(name: str, is_called: bool) -> str:
            fitting = (e for e in members if e.name == name and (is_called or not e.is_method))
            return next((f"{each.owner}.{name}" for each in fitting), name)

        setup = with_names(_IMPORT.sub("", call.setup), qualified)
        # A lambda cannot use a variable that was changed, so it gets a copy.
        changed = sorted(_changed_in(call))
        expression = with_names(
            call.expression,
            lambda name, called: (
                f"{name}$" if name in changed and not called else qualified(name, called)
            ),
        )
        copies = "".join(f"var {name}$ = {name}; " for name in changed)
        return (
            f"{' '.join(imports)} {_NO_WARNINGS}\n"
            f"final class grader_call_{number} implements GraderCaller.Action {{\n"
            f"public void run() throws Throwable {{\n{setup}\n; {copies}GraderCaller.call(() ->\n"
            f"{expression}\n); }} }}\n"
        )


def _changed_in(call: CallCode) -> Iterator[str]:
    """Yield the setup's variables that the expression uses, if they are assigned twice."""
    setup = blank(call.setup)
    for name in CallCode(outline(setup), "").declared.intersection(
        CallCode("", call.expression).names
    ):
        word = rf"(?<![\w$.]){re.escape(name)}\b"
        if (
            len(re.findall(rf"{word}\s*(?:[-+*/%&|^<>]*=(?!=)|\+\+|--)|(?:\+\+|--){word}", setup))
            > 1
        ):
            yield name
