"""This module reads the `languages` key, which allows, changes and defines languages."""

import os
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import suggest
from grader.core.languages import built_in
from grader.core.languages.commands import PLACEHOLDERS
from grader.core.languages.model import Language
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Map, Node
from grader.core.yaml_reader.paths import named_paths
from grader.core.yaml_reader.programs import read_command
from grader.suite.classpath import with_classpath
from grader.suite.schema import LanguageSpec

_ALIASES = {"c++": "cpp", "js": "javascript", "node": "javascript", "python3": "python"}
_ALIASES |= {"bash": "shell", "sh": "shell", "makefile": "make", "golang": "go"}


def read_languages(specs: list[str] | dict[str, LanguageSpec], node: Node) -> tuple[Language, ...]:
    """Return the languages that the suite allows. By default these are all the built-in ones."""
    if not specs:
        return tuple(built_in().values())
    if isinstance(specs, list):
        entries = [(name, LanguageSpec(), node.at(index)) for index, name in enumerate(specs)]
    else:
        assert isinstance(node, Map)
        entries = [(name, spec, node.keys[name]) for name, spec in specs.items()]
    languages: dict[str, Language] = {}
    owners: dict[str, str] = {}
    for name, spec, name_node in entries:
        language = _apply_overrides(_base_language(name, spec, name_node), spec, node.at(name))
        if language.name in languages:
            raise name_node.error(f"{language.title} is listed twice.", "Remove one of them.")
        for extension in language.extensions:
            if owners.setdefault(extension, name) != name:
                cause = f"both {owners[extension]} and {name} claim the extension {extension}."
                raise name_node.error(cause, "Give each language its own extensions.")
        languages[language.name] = language
    return tuple(languages.values())


def with_build_tools(
    languages: tuple[Language, ...], support: tuple[Path, ...]
) -> tuple[Language, ...]:
    """Also allow a build tool whose file, such as a Makefile, the suite supplies.

    The tool is not added if the suite has its own flags or commands for what the tool builds.
    """
    allowed = {language.name for language in languages}
    for tool in built_in().values():
        built = [language for language in languages if language.name in tool.builds]
        supplied = {path.name for each in built for path in support + each.support}
        is_usual = all(
            replace(each, support=(), reads=()) == built_in()[each.name] for each in built
        )
        if tool.name not in allowed and is_usual and supplied.intersection(tool.project_files):
            languages += (
                replace(tool, reads=tuple(path for each in built for path in each.reads)),
            )
    return languages


def _base_language(name: str, spec: LanguageSpec, node: Node) -> Language:
    if known := built_in().get(_ALIASES.get(name.lower(), name.lower())):
        return known
    if not (spec.run and spec.extensions):
        fix = f"{suggest(name, built_in())} To define a new language, give extensions and run."
        raise node.error(f"{quote(name)} is not a built-in language.", fix)
    return Language(name, name, run=())


def _apply_overrides(language: Language, spec: LanguageSpec, node: Node) -> Language:
    for key in ("flags", "build", "run"):
        if (command := getattr(spec, key)) is not None:
            words = read_command(command, node.at(key), PLACEHOLDERS)
            language = replace(language, **{key: words})
    if not language.run:
        raise node.at("run").error("run is empty.", "Give the command that starts the program.")
    if spec.flags and "{flags}" not in " ".join(language.build + language.run):
        cause = "these flags would not be used."
        raise node.at("flags").error(cause, "Put {flags} in the build or run command.")
    if spec.extensions is not None:
        extensions = tuple(f".{given.lstrip('*.').lower()}" for given in spec.extensions)
        language = replace(language, extensions=extensions)
    language = with_classpath(language, spec.classpath, node.at("classpath"))
    support = named_paths(spec.support, node.at("support"))
    reads = named_paths(list(map(os.path.expanduser, spec.reads)), node.at("reads"))
    return replace(language, support=support, reads=reads)
