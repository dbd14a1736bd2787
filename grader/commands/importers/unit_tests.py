"""This module imports unit tests as they are: a folder of them, or a Gradescope autograder."""

import re
from collections.abc import Iterable
from functools import partial

from grader.commands.importers.draft import Draft
from grader.commands.importers.pairs import is_hidden
from grader.commands.importers.tree import TOP, Name, SourceTree
from grader.core.encoding import as_unix_text, decode
from grader.core.text import is_test_path, listing
from grader.core.yaml_writer import Keys, OneLine
from grader.kinds.unit_tests.finding import SOURCES, is_test_file

AUTOGRADER = Name("run_autograder")
_SCRIPTS = ("run_autograder", "run_tests.py", "setup.sh", "requirements.txt")
_SOLUTIONS = ("solution", "solutions", "reference")
_REQUIREMENT = re.compile(r"(?m)^ *([A-Za-z0-9][\w.-]*(?: *[<>=!~]=? *[\w.*]+,?)*) *(?:#.*)?$")
_APT = re.compile(r"\bapt(?:-get)? +(?:-\S+ +)*install +([^\n;&|#]*)")
_PIP = re.compile(r"\bpip3? +install +([^\n;&|#]*)")
# The grader brings these, or stands in for them.
_PROVIDED = re.compile(r"gradescope[-_]utils.*|pytest([<>=!~].*)?|pip|python[\d.]*(-pip|-dev)?")
LIMITS = OneLine(time="10s")  # The other tools had no limit for each test.


def test_files(tree: SourceTree) -> list[Name]:
    """Return the files that hold tests."""
    names = (name for name in tree.files if name.name not in _SCRIPTS)
    return [name for name in names if is_test_file(name.name, partial(tree.read, name))]


def read(tree: SourceTree) -> Draft:
    """Copy the tests and what they need, and make an entry for each file or folder of them."""
    is_autograder = tree.is_file(AUTOGRADER)
    origin = "a Gradescope autograder" if is_autograder else "a folder of unit tests"
    draft, tests = Draft(origin, tree.title), test_files(tree)
    prefix = add_files(draft, tree, tests)
    keys: Keys = {}
    if any(re.search(rb"@(?:weight|partial_credit)\(", tree.read(name)) for name in tests):
        keys["points"] = 0
        draft.remarks.append("As on Gradescope, a test with no @weight is worth 0 points.")
    for name in dict.fromkeys(holder(prefix / name) for name in tests):
        draft.cases.append({"tests": str(name), **keys})
    for name in (name for name in tests if is_hidden(tree, name)):
        draft.cases = [entry for entry in draft.cases if entry["tests"] != str(prefix / name)]
        draft.cases.append({"tests": str(prefix / name), **keys, "hidden": True})
    draft.keys["limits"] = LIMITS
    draft.remarks.append(
        'A test is hidden only if its path says "hidden", "secret" or "private", or if its '
        "@visibility is not visible."
    )
    if any(b"@leaderboard" in tree.read(name) for name in tests):
        draft.omit("Tests with @leaderboard: the grader has no leaderboard.")
    draft.leave_out(
        (name for name in tests if b"/autograder/" in tree.read(name)),
        "a path under /autograder does not exist here. Name the file without that folder",
    )
    unused = (name for name in tree.files if str(prefix / name) not in draft.files)
    draft.leave_out((name for name in unused if str(name) not in _SCRIPTS), "not copied")
    return draft


def add_files(draft: Draft, tree: SourceTree, tests: list[Name]) -> Name:
    """Copy the tests, what they name, and their packages. Return their new folder."""
    is_test_folder = is_test_path(tree.title) and any(name.parent == TOP for name in tests)
    prefix = Name("tests") if is_test_folder else TOP
    holders = {holder(prefix / name) for name in tests}
    own = [name for name in tree.files if holder(prefix / name) in holders]
    words = {word for name in own for word in re.findall(r"[\w.-]+", _text(tree, name))}
    named = [name for name in tree.files if name not in own and name.name not in _SCRIPTS]
    named = [name for name in named if not words.isdisjoint((name.parts[0], _module(name)))]
    data = [
        name for name in named if name.suffix not in SOURCES and name.parts[0] not in _SOLUTIONS
    ]
    jars = [name for name in tree.files if name.suffix == ".jar"]
    settings = [at for at in map(Name, ("conftest.py", "pytest.ini")) if tree.is_file(at)]
    solution = next(
        (at for at in map(Name, _SOLUTIONS) if tree.is_folder(at) and not prefix.name), None
    )
    # An autograder's script names the files that students hand in. Its other modules are helpers.
    handed_in = re.findall(r"/autograder/submission/([\w.]+)", _text(tree, AUTOGRADER))
    modules = [name for name in named if name.suffix in SOURCES and name.parent == TOP]
    helpers = [name for name in modules if handed_in and name.name not in handed_in]
    for name in (
        *own,
        *data,
        *jars,
        *settings,
        *helpers,
        *(tree.under(solution) if solution else ()),
    ):
        draft.files[str(prefix / name)] = tree.read(name)
    keys: Keys = {
        "reference": solution and str(solution),
        "support": list(map(str, helpers)),
        "languages": jars and {"java": {"classpath": [str(prefix / name) for name in jars]}},
        "packages": OneLine((key, names) for key, names in _packages(tree).items() if names),
    }
    draft.keys |= {key: value for key, value in keys.items() if value}
    if doubtful := [name.name for name in modules if name not in helpers and not handed_in]:
        draft.remarks.append(
            f"The tests use {listing(doubtful)}, which students must now hand in. "
            "If a file is yours, copy it here and list it under support."
        )
    return prefix


def holder(name: Name) -> Name:
    """Return the outermost folder around a file that is named as one of tests, or else the file."""
    return next((at for at in reversed(name.parents) if is_test_path(at.name)), name)


def _module(name: Name) -> str:
    return name.stem if name.suffix in SOURCES else name.name


def _packages(tree: SourceTree) -> dict[str, list[str]]:
    script = _text(tree, Name("setup.sh")).replace("\\\n", " ")
    pip = _REQUIREMENT.findall(_text(tree, Name("requirements.txt")))
    pip = [name.replace(" ", "") for name in pip] + _arguments(_PIP.findall(script))
    found = {"pip": pip, "apt": _arguments(_APT.findall(script))}
    return {
        key: [name for name in dict.fromkeys(names) if not _PROVIDED.fullmatch(name)]
        for key, names in found.items()
    }


def _arguments(commands: Iterable[str]) -> list[str]:
    words = (word.strip("'\"") for command in commands for word in command.split())
    return [word for word in words if _REQUIREMENT.fullmatch(word) and not word.endswith(".txt")]


def _text(tree: SourceTree, name: Name) -> str:
    return decode(as_unix_text(tree.read(name, 1 << 20))) if tree.is_file(name) else ""
