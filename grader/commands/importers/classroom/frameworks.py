"""This module imports those of Classroom's tests that run pytest, unittest, doctest or JUnit."""

import re
from collections import defaultdict
from copy import copy
from typing import NamedTuple

from grader.commands.importers import unit_tests
from grader.commands.importers.classroom.commands import NotUnderstood
from grader.commands.importers.classroom.workflow import EACH_TEST_COUNTS
from grader.commands.importers.draft import Draft
from grader.commands.importers.tree import Name, SourceTree
from grader.core.model import Case
from grader.core.results import round_points
from grader.core.text import count, escape, listing, quote
from grader.core.yaml_writer import Keys, OneLine
from grader.kinds.unit_tests.entry import entry_of

_PYTHON = re.compile(r"(?:python[\d.]* +-m +(?:pytest|unittest|doctest)|py\.?test)\b([^;&|<>$`]*)")
_SCRIPT = re.compile(r"python[\d.]* +(\S*test\S*\.py(?: [^;&|<>$`]*)?)")
_JAVA = re.compile(r"(?:\./)?(?:mvnw?|gradlew?)\b(.*\btest\b[^;&|<>$`]*)")
_ONE_NAME = re.compile(r"""(?:-k|-Dtest=|--tests) *(?:"([^"]*)"|'([^']*)'|(\S+))""")


class Step(NamedTuple):
    """A step is one of Classroom's tests that runs a framework."""

    name: str
    points: float
    is_divided: bool  # Each test earns its share. Otherwise they must all pass.
    entries: list[Keys]


def read_step(name: str, command: str, points: float, tree: SourceTree | None) -> Step | None:
    """Return the step if the command runs a framework, and None if it runs something else."""
    is_divided, command = command == EACH_TEST_COUNTS, command.partition("  #")[0].strip()
    python = _PYTHON.fullmatch(command) or _SCRIPT.fullmatch(command)
    if not (found := python or _JAVA.fullmatch(command)):
        return None
    files = unit_tests.test_files(tree) if tree else []
    files = [each for each in files if each.suffix == (".py" if python else ".java")]
    patterns = ["".join(each) for each in _ONE_NAME.findall(found[1])]
    if not all(re.fullmatch(r"[\w.#*]+", each) for each in patterns) or " -m " in found[1]:
        raise NotUnderstood("it picks its tests in a way that select cannot")
    select = [
        f"*{each}*" if python else re.sub(r"^([a-z]\w*\.)+(?=[A-Z])", "", each) for each in patterns
    ]
    targets = [word.strip("'\"") for word in _ONE_NAME.sub("", found[1]).split()] if python else []
    targets = [word for word in targets if word[0] != "-" and word not in ("discover", ".")]
    entries = [entry for word in targets for entry in _entries_for(word, files, tree)]
    entries = entries or [
        {"tests": str(each)} for each in dict.fromkeys(map(unit_tests.holder, files))
    ]
    if not entries:
        raise NotUnderstood("its tests were not found. Import the whole repository")
    entries = [{**({"select": select} if select else {}), **each} for each in entries]
    return Step(escape(name), points, is_divided, entries)


def _entries_for(word: str, files: list[Name], tree: SourceTree | None) -> list[Keys]:
    """Return the entry for a path, a pytest id such as a.py::b, or a unittest id such as a.B.c."""
    path, _, names = word.partition("::")
    if tree and (tree.is_file(Name(path)) or any(Name(path) in each.parents for each in files)):
        return [{"tests": str(Name(path)), **({"select": [names]} if names else {})}]
    for file in files:
        module = ".".join(file.with_suffix("").parts)
        if word == module or word.startswith(f"{module}."):
            names = word[len(module) + 1 :]
            return [{"tests": str(file), **({"select": [names]} if names else {})}]
    raise NotUnderstood(f"its tests, {quote(word)}, were not found")


def add_steps(draft: Draft, steps: list[Step], tree: SourceTree) -> None:
    """Add a group for each step, whose points are shared among its tests."""
    named = {Name(str(entry["tests"])) for step in steps for entry in step.entries}
    unit_tests.add_files(draft, tree, [file for name in sorted(named) for file in tree.under(name)])
    groups: dict[str, Step] = {}
    for step in steps:
        groups[f"{step.name} ({len(groups) + 1})" if step.name in groups else step.name] = step
    entries = [
        {"group": group, **entry, "limits": unit_tests.LIMITS}
        for group, step in groups.items()
        for entry in step.entries
    ]
    wanted = {group: _tests_of(draft, step) for group, step in groups.items()}
    draft.cases += entries
    listed: defaultdict[str | None, list[Case]] = defaultdict(list)
    for case in draft.listed_cases():
        listed[case.group].append(case)
    owned = {group: {entry_of(case).id for case in listed[group]} for group in groups}
    draft.keys["groups"] = {
        group: _settings(draft, group, step, wanted[group], owned) for group, step in groups.items()
    }
    for group, step in groups.items():
        if not (cases := listed[group]):
            worth = count(step.points, "point")
            draft.omit(f"{quote(group)}, worth {worth}: each of its tests is in another group.")
            continue
        share = round_points(step.points * 100 // len(cases) / 100)
        own = [entry for entry in entries if entry["group"] == group]
        for entry in own:
            entry["points"] = share
        _add_remainder(draft, own[0], cases, round_points(step.points - share * len(cases)))


def _tests_of(draft: Draft, step: Step) -> set[str]:
    """Return the ids of the tests that a step runs, whether or not other steps run them too."""
    alone = copy(draft)
    alone.cases = step.entries
    return {entry_of(case).id for case in alone.listed_cases()}


def _settings(
    draft: Draft, group: str, step: Step, wanted: set[str], owned: dict[str, set[str]]
) -> Keys:
    """Return a group's keys. A test is one case, so a group needs those that have its tests."""
    sharing = [other for other, ids in owned.items() if other != group and ids & wanted]
    needs = [other for other in sharing if owned[other] <= wanted and not step.is_divided]
    if lost := [quote(other) for other in sharing if other not in needs]:
        draft.omit(f"{quote(group)} also ran tests of {listing(lost)}. They now count only there.")
    keys = {"all_or_nothing": not step.is_divided, "needs": needs}
    return OneLine((key, value) for key, value in keys.items() if value)


def _add_remainder(draft: Draft, entry: Keys, cases: list[Case], remainder: float) -> None:
    """Give one test what rounding has left over, so that the group's total stays the same."""
    ids = [entry_of(case).id for case in cases]
    if remainder and (id := next((id for id in ids if "::" in id and id[-1] != "]"), None)):
        file, _, name = id.partition("::")
        points = round_points(float(str(entry["points"])) + remainder)
        draft.cases.append({**entry, "tests": file, "select": [name], "points": points})
