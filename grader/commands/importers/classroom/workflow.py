"""This module reads the tests in Classroom's workflow file, in the form of an autograding.json."""

import re

from grader.core.yaml_reader.nodes import List, Map, Node, Scalar, compose
from grader.core.yaml_reader.source import Source

EACH_TEST_COUNTS = "pytest  # each test counts"
_ACTION = re.compile(r"[\w-]+/autograding-(io|command|python)-grader@")
_KEYS = {
    "test-name": "name",
    "setup-command": "setup",
    "command": "run",
    "input": "input",
    "expected-output": "output",
    "comparison-method": "comparison",
    "timeout": "timeout",
    "max-score": "points",
}


def graded_steps(source: Source) -> list[tuple[dict[str, object], Node]]:
    """Return the settings and the node of each step that uses one of Classroom's graders."""
    found: list[tuple[dict[str, object], Node]] = []
    for job in _entries(_entries(compose(source)).get("jobs")).values():
        steps = _entries(job).get("steps")
        for step in steps.items if isinstance(steps, List) else ():
            texts, given = _texts(step), _texts(_entries(step).get("with"))
            if action := _ACTION.match(texts.get("uses", "")):
                test: dict[str, object] = {"name": texts.get("name", ""), "timeout": 10}
                test |= {_KEYS[key]: text.strip() for key, text in given.items() if key in _KEYS}
                test |= {"run": EACH_TEST_COUNTS} if action[1] == "python" else {}
                found.append((test, step))
    if not found:
        fix = "Name the workflow whose steps use Classroom's autograding-…-grader actions."
        raise source.error(0, "no step of this workflow grades anything.", fix)
    return found


def _entries(node: Node | None) -> dict[str, Node]:
    return node.values if isinstance(node, Map) else {}


def _texts(node: Node | None) -> dict[str, str]:
    return {key: each.text for key, each in _entries(node).items() if isinstance(each, Scalar)}
