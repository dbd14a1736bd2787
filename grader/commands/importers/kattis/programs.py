"""This module imports a package's languages and submissions."""

import re
from collections import defaultdict
from pathlib import Path

from grader.commands.importers.kattis.package import Package
from grader.commands.importers.tree import Name
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.yaml_writer import Keys, OneLine
from grader.submissions.sources import language_of

_SUBMISSIONS, _INCLUDE = Name("submissions"), Name("include")
_WRONG = (
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "rejected",
    "brute_force",
    "partially_accepted",
    "memory_limit_exceeded",
    "output_limit_exceeded",
)
_OPTIMISED = {"c": ("-O2",), "cpp": ("-O2", "-std=gnu++20"), "rust": ("-O",)}
_OUR_NAMES = {"python3": "python", "bash": "shell"}
# These languages share an extension with a built-in one.
_LOOKALIKES = {
    "python": ("Python 2", re.compile(rb"\A#!.*python2")),
    "perl": ("Prolog", re.compile(rb"(?m)^(?:[a-z]\w*(?:\(.*\))? *)?:- ?(?:$|[a-z\[])")),
}


def import_programs(package: Package) -> list[str]:
    """Copy the submissions into the draft, and list the wrong ones as known mistakes.

    Return the accepted submissions, as paths from the suite.
    """
    tree, draft = package.tree, package.draft
    allowed = _allowed_languages(package)
    draft.keys["languages"] = {language.name: _overrides(package, language) for language in allowed}
    copied: defaultdict[str, list[str]] = defaultdict(list)
    unusable: defaultdict[str, list[Name]] = defaultdict(list)
    for verdict in ("accepted", *_WRONG):
        for name in tree.children(_SUBMISSIONS / verdict):
            if reason := why_unusable(package, name, allowed):
                unusable[reason].append(name)
                package.seen.update(tree.under(name))
            else:
                copied[verdict].append(package.copy(name, name))
    for reason, names in unusable.items():
        draft.leave_out(names, reason)
    if wrong := [OneLine(program=path) for verdict in _WRONG for path in copied[verdict]]:
        draft.keys["mistakes"] = wrong
        draft.remarks.append(
            "Give a mistake a hint, and whoever fails in the same way is shown it."
        )
    return copied["accepted"]


def why_unusable(package: Package, program: Name, allowed: tuple[Language, ...] = ()) -> str:
    """Return the reason why the grader cannot build a program, or "" if it can."""
    tree, known = package.tree, tuple(built_in().values())
    if tree.is_file(program / "build") or tree.is_file(program / "run"):
        return "it has a build or run script of its own"
    found = set()
    for name in tree.under(program):
        if language := language_of(tree.root, Path(name), known):
            title, sign = _LOOKALIKES.get(language.name, ("", None))
            if sign and sign.search(tree.read(name)):
                return f"{title} is not a built-in language"
            found.add(language.name)
    if not found:
        return "not in a built-in language"
    is_allowed = not allowed or found & {language.name for language in allowed}
    return "" if is_allowed else "not in a language that the package allows"


def _allowed_languages(package: Package) -> tuple[Language, ...]:
    """Return the built-in languages that the package allows.

    `make` is left out, since it would not use the optimising flags.
    """
    available = {
        name: language for name, language in built_in().items() if not language.project_files
    }
    setting = package.config.at("languages")
    named = [_OUR_NAMES.get(word, word) for word in setting.words()]
    if not named or named == ["all"]:
        return tuple(available.values())
    if available.keys().isdisjoint(named):
        fix = "Remove this line, and after the import define the language under languages."
        raise setting.error("allows no built-in language.", fix)
    package.draft.leave_out(
        (name for name in named if name not in available), "not a built-in language"
    )
    return tuple(language for name, language in available.items() if name in named)


def _overrides(package: Package, language: Language) -> Keys:
    keys, tree = OneLine(), package.tree
    if language.name in _OPTIMISED:
        keys["flags"] = " ".join((*_OPTIMISED[language.name], *language.flags))
    kattis_name = next(
        (kattis for kattis, ours in _OUR_NAMES.items() if ours == language.name), None
    )
    included = tree.children(_INCLUDE / (kattis_name or language.name)) or tree.children(
        _INCLUDE / "default"
    )
    if included:
        keys["support"] = [package.copy(name, name) for name in included]
    return keys
