"""This module reads a language's `classpath`, and checks that it gives programs no secret."""

import glob
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.core.languages.classpath import linked_from
from grader.core.languages.model import Language
from grader.core.model import Suite
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Map, Node
from grader.core.yaml_reader.paths import named_path


def with_classpath(language: Language, given: str | list[str], node: Node) -> Language:
    """Return the language with the real path of each jar or folder that the key names."""
    if isinstance(given, str):
        paths = list(_matches(given, node))
    else:
        paths = [path for at, name in enumerate(given) for path in _matches(name, node.at(at))]
    return replace(language, classpath=tuple(dict.fromkeys(paths)))


def _matches(name: str, node: Node) -> Iterator[Path]:
    name, folder = os.path.expanduser(name), node.source.path.parent
    names = [name]
    if "*" in name and not os.path.exists(folder / name):
        pattern = "*".join(map(glob.escape, name.replace("\\", "/").split("*")))
        found = sorted(glob.glob(pattern, root_dir=folder, recursive=True))
        # As in Java, lib/* means the jars in lib.
        takes_folders = not pattern.endswith(("*", ".jar"))
        names = [
            each
            for each in found
            if (takes_folders if os.path.isdir(folder / each) else each.lower().endswith(".jar"))
        ]
        if not names:
            fix = f"Paths are relative to the suite file, so this means {folder.absolute() / name}."
            raise node.error(f"{quote(name)} matches no jar.", fix)
    for each in names:
        path = named_path(each, node)
        if os.pathsep in str(path):
            cause = f"Java cannot use {quote(str(path), 200)}, because of its {os.pathsep}."
            raise node.error(cause, "Rename the file or folder.")
        if not (path.is_dir() or (path.is_file() and zipfile.is_zipfile(path))):
            fix = "Name a jar or a folder of classes. If the jar is damaged, download it again."
            raise node.error(f"{quote(each)} is not a jar that can be read.", fix)
        yield path


def check_classpath(suite: Suite, node: Node) -> None:
    """Refuse a classpath that no command uses, or that would let programs read a secret."""
    entries = [path for language in suite.languages for path in language.classpath]
    if not entries:
        return
    assert isinstance(node, Map)
    specs = (spec for spec in node.values.values() if spec.at("classpath") is not spec)
    place = next(specs).at("classpath")
    # An export may have jars that only a test framework's own commands use.
    for language in (each for each in suite.languages if each.classpath and not suite.pack):
        if not all("{classpath}" in " ".join(c) for c in (language.build, language.run) if c):
            raise place.error(
                f"the commands for {language.title} would not use this classpath.",
                "Put classpath under java. In your own build or run, write -cp {classpath}.",
            )
    programs = [program.path for program in suite.own_programs]
    private = suite.private | suite.withheld
    secrets = sorted({Path(os.path.realpath(path)) for path in private if os.path.exists(path)})
    for entry in entries:
        for path in (entry, *linked_from(entry)):
            inside = (secret for secret in secrets if secret.is_relative_to(path))
            around = (program for program in programs if path.is_relative_to(program))
            if secret := next(inside, None) or next(around, None):
                raise place.error(
                    f"{quote(entry.name)} is on the classpath, "
                    f"so students' programs could read {quote(secret.name)}.",
                    "Put the jars or classes in a folder of their own, such as lib.",
                )
