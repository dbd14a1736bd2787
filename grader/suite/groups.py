"""This module reads the `groups` key."""

from graphlib import CycleError, TopologicalSorter

from grader.core.errors import suggest
from grader.core.model import Group
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.suite.schema import SuiteSpec


def read_groups(suite: SuiteSpec, root: Node) -> tuple[Group, ...]:
    """Return the groups in an order in which each comes after those that it needs."""
    used = dict.fromkeys(case.group for case in suite.cases if case.group)
    if not suite.groups:
        return tuple(map(Group, used))
    for index, case in enumerate(suite.cases):
        if case.group and case.group not in suite.groups:
            fix = f"{suggest(case.group, suite.groups)} Or add it under groups."
            raise root.at("cases", index, "group").error(f"unknown group {quote(case.group)}.", fix)
    for name, spec in suite.groups.items():
        for index, needed in enumerate(spec.needs):
            node = root.at("groups", name, "needs", index)
            if needed not in suite.groups:
                raise node.error(f"unknown group {quote(needed)}.", suggest(needed, suite.groups))
    needs = {name: tuple(spec.needs) for name, spec in suite.groups.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise root.at("groups", cycle[0], "needs").error(
            f"these groups wait for each other: {' needs '.join(cycle)}.",
            "Remove one of them from needs.",
        ) from None
    return tuple(Group(name, needs[name], suite.groups[name].all_or_nothing) for name in order)
