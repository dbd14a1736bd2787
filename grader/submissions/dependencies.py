"""This module finds the source files that a program uses, among those of several programs."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from grader.submissions.entry import is_leftover
from grader.submissions.sources import SourceFile

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(.{1,200}?)"', re.MULTILINE)
# For a method that is defined outside its class, this captures the class.
_FUNCTION = re.compile(
    r"^[\w:<>*&, \t]{0,120}?\b(\w+)(?:::~?\w+)?\s*\([^;{}]{0,400}\)[^;{}()]{0,40}\{", re.MULTILINE
)
_CALL = re.compile(r"(?<![\w.>])(?<!std::)(\w+)\s*(?:\(|::)")
_NOT_FUNCTIONS = frozenset({"main", "if", "for", "while", "switch", "catch", "return"})


def provided_names(file: SourceFile) -> frozenset[str]:
    """Return the functions or classes that other files can take from this one."""
    if file.language.syntax.classes:
        return frozenset(file.classes)
    names = frozenset(_FUNCTION.findall(file.code)) if _is_linked(file) else file.defines
    return names - _NOT_FUNCTIONS


def files_used_by(
    starts: Iterable[SourceFile], files: Sequence[SourceFile], foreign: Container[Path] = ()
) -> list[SourceFile]:
    """Return `starts`, and the files that they import, include or call, directly or not.

    A `foreign` file is another program's. In C, to call one of its functions is not enough, since
    the standard library may have that name too: its header must be included.
    """
    by_module: defaultdict[str, list[SourceFile]] = defaultdict(list)
    by_name: defaultdict[str, list[SourceFile]] = defaultdict(list)
    provides = {file: provided_names(file) for file in files if _is_linked(file)}
    for file in files:
        for module in (file.path.stem, *file.path.parts[:-1]):
            by_module[module.lower()].append(file)
        if file.language.many_entries or not (
            file.entry or file.path in foreign or is_header(file)
        ):
            for name in provides.get(file, ()):
                by_name[name].append(file)

    def nearest(candidates: list[SourceFile], user: SourceFile) -> SourceFile:
        def rank(file: SourceFile) -> tuple[bool, ...]:
            is_elsewhere = file.path.parent != user.path.parent
            is_misnamed = bool(file.classes) and file.path.stem not in file.classes
            return (
                file.path in foreign,
                is_leftover(file),
                file.is_starter,
                is_elsewhere,
                is_misnamed,
            )

        return min(candidates, key=rank)

    def uses(user: SourceFile) -> Iterator[SourceFile]:
        modules = set() if user.language.many_entries else set(user.imports)
        headers = {PurePosixPath(name).stem for name in _INCLUDE.findall(user.without_comments)}
        for module in sorted(modules | headers):
            versions: defaultdict[str, list[SourceFile]] = defaultdict(list)
            for file in by_module.get(module.lower(), ()):
                is_beside_header = module not in modules
                if is_beside_header and file.path.stem.lower() != module.lower():
                    continue
                if not (is_beside_header and file.entry) or provides.get(file, set()) & called:
                    versions[file.path.name].append(file)
            yield from (nearest(each, user) for each in versions.values())
        for name in sorted(_names_used_by(user)):
            if name in by_name and name not in defined:
                yield nearest(by_name[name], user)

    used = list(dict.fromkeys(starts))
    defined = {name for file in used for name in provided_names(file)}
    called = set[str]()
    for user in used:
        called = (called | _names_used_by(user)) - defined
        for file in uses(user):
            if file not in used:
                used.append(file)
                defined |= provides.get(file, set())
    return used


def is_header(file: SourceFile) -> bool:
    """Return True if the file is a header, which is included and never compiled by itself."""
    return file.path.name.lower().endswith(file.language.headers)


def _is_linked(file: SourceFile) -> bool:
    """Return True if the language's files find each other's names without an import."""
    language = file.language
    return bool(language.headers or language.many_entries or language.one_folder)


def _names_used_by(file: SourceFile) -> set[str]:
    if file.language.many_entries:
        return set(re.findall(r"[\w$]+", file.code))
    return set(_CALL.findall(file.code)) if _is_linked(file) and not is_header(file) else set()
