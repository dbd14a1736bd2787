"""This module writes the script that installs compilers as new as the author's."""

import re
import shlex
from collections.abc import Iterable

from grader.commands.export.bundle import OWN_FOLDER, Bundle
from grader.core.encoding import decode
from grader.core.errors import GraderFault
from grader.core.languages import built_in
from grader.core.languages.model import Language, Release
from grader.core.text import listing
from grader.grading.build.toolchains import Toolchains, ask_tool

SCRIPT = f"{OWN_FOLDER}/toolchains.sh"
_GRADERS_LANGUAGE = "python"  # Its fallback version is the oldest that runs the grader.


def add_toolchains(bundle: Bundle, languages: Iterable[Language], installed: Toolchains) -> str:
    """Add the script for these languages and for the grader. Return the version of Python."""
    used = {_GRADERS_LANGUAGE: built_in()[_GRADERS_LANGUAGE]}
    for language in languages:
        used |= {language.name: language} | {name: built_in()[name] for name in language.builds}
    needs, minimums, versions = [], [], {}
    for name, language in used.items():
        files = _pattern_of_files(language)
        for command, packages in language.packages.items():
            needs.append(shlex.join(["need", command, packages, files]))
        if not language.packages:
            bundle.notes.append(f"If {language.title} needs installing, add that to {SCRIPT}.")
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
