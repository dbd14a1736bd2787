"""This module writes the script that installs compilers as new as the author's."""

import posixpath
import re
import shlex
from collections.abc import Iterable

from grader.commands.export.bundle import OWN_FOLDER, Bundle
from grader.core.encoding import decode
from grader.core.errors import GraderFault
from grader.core.languages import built_in
from grader.core.languages.commands import words_named_by_suite
from grader.core.languages.model import Language, Release
from grader.core.model import Packages
from grader.core.text import listing
from grader.grading.build.toolchains import Toolchains, ask_tool

SCRIPT = f"{OWN_FOLDER}/toolchains.sh"
_OTHER_TOOLS = {"clang": "clang", "clang++": "clang", "cmake": "cmake"}
_GRADERS_LANGUAGE = "python"  # Its fallback version is the oldest that runs the grader.


def add_toolchains(
    bundle: Bundle, languages: Iterable[Language], packages: Packages, installed: Toolchains
) -> str:
    """Add the script for these languages and for the grader. Return the version of Python."""
    used = {_GRADERS_LANGUAGE: built_in()[_GRADERS_LANGUAGE]}
    for language in (*_supplied_languages(bundle), *languages):
        used |= {name: used.get(name, built_in()[name]) for name in language.builds}
        used[language.name] = language
    needs, minimums, versions = [f"need_package {name}" for name in packages.apt], [], {}
    for name, language in used.items():
        files = _pattern_of_files(language)
        for command, package in (_tools_named(language, bundle) | language.packages).items():
            needs.append(shlex.join(["need", command, package, files]))
        if not (language.packages or packages.apt):
            bundle.notes.append(f"If {language.title} needs installing, list it under packages.")
        if release := language.release:
            version = _authors_version(language, release, installed) or release.fallback
            if name == _GRADERS_LANGUAGE:
                version = max(version, release.fallback, key=lambda v: [*map(int, v.split("."))])
            versions[name] = version
            probe = shlex.join(release.command), release.pattern
            line = ["at_least", release.conda, version, *probe, " ".join(release.commands), files]
            minimums.append(shlex.join(line))
    bundle.add_template(
        SCRIPT, "toolchains.sh", needs="\n".join(needs), versions="\n".join(minimums)
    )
    tools = (f"{r.command[0]} {versions[name]}" for name in used if (r := used[name].release))
    bundle.notes.append(f"The export installs at least {listing(tools, most=len(used))}.")
    return versions[_GRADERS_LANGUAGE]


def _supplied_languages(bundle: Bundle) -> list[Language]:
    """Return the built-in languages of the suite's own files, which need not be allowed ones."""
    data = f"{OWN_FOLDER}/cases/", f"{OWN_FOLDER}/classpath/"
    names = "\n".join(f"/{name}" for name in bundle.files if not name.startswith(data))
    return [each for each in built_in().values() if re.search(_pattern_of_files(each), names, re.M)]


def _tools_named(language: Language, bundle: Bundle) -> dict[str, str]:
    """Return the package of each known tool that the suite's commands or its Makefile name."""
    known = {name: to for each in built_in().values() for name, to in each.packages.items()}
    words = set(words_named_by_suite(language))
    for name, content in bundle.files.items():
        if posixpath.basename(name) in language.project_files:
            words.update(re.findall(r"[\w+-]+", re.sub("#.*", "", decode(content))))
    return {name: to for name, to in (known | _OTHER_TOOLS).items() if name in words}


def _pattern_of_files(language: Language) -> str:
    names = (*language.extensions, *(f"/{name}" for name in language.project_files))
    return re.sub("([.+])", r"[\1]", f"({'|'.join(names)})$")


def _authors_version(language: Language, release: Release, installed: Toolchains) -> str:
    """Return the version that grades on this machine, or "" if there is no such tool here."""
    try:
        answer = ask_tool(installed.resolve(language, release.command), LC_ALL="C")
    except GraderFault:
        return ""
    said = decode(answer.stdout + answer.stderr) if answer else ""
    found = re.search(release.pattern, said, re.MULTILINE)
    return re.sub(r".*[^0-9.]", "", found[0]) if found else ""
