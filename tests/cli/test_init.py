"""This module tests the starter assignment that `grader init` writes."""

import re
import shlex

import pytest
from harness import ROOT, need, snapshot

from grader.cli.arguments import EXAMPLES
from grader.core.bundled import STARTER


@pytest.mark.slow
def test_the_starter_works_as_it_says(work):
    done = work.cli("init", "my course/hw 1")
    commands = [shlex.split(line) for line in re.findall(r"(?m)^  grader (.*)", done.stdout)]
    verified, checked, graded = (work.cli(*command) for command in commands)
    assert [each.returncode for each in (done, verified, checked, graded)] == [0, 0, 1, 0]
    assert "Hint: What does your program do" in checked.stdout
    assert "1 with full marks" in graded.stdout


@pytest.mark.parametrize("name", ["suite.yaml", "suite.yml", "solution.py", "samples/mine.c"])
def test_nothing_is_overwritten(work, name):
    before = snapshot(work.write({name: "mine"}, "hw"))
    done = work.cli("init", "hw")
    assert done.returncode == 2
    assert name.partition("/")[0] in done.stderr
    assert snapshot(work.folder) == before


def test_init_refuses_a_path_that_is_a_file(work):
    work.write({"hw": "mine"})
    assert work.cli("init", "hw").returncode == 2
    assert work.read("hw") == "mine"


def test_every_example_can_be_named():
    assert set(EXAMPLES) == {path.parent.name for path in STARTER.glob("*/suite.yaml")}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "output"])
def test_each_example_tells_its_samples_apart_and_is_the_manuals_recipe(work, name):
    need(
        *{"junit": ["javac"], "sql": ["sqlite3"], "starter": ["make"], "linked-list": ["gcc"]}.get(
            name, []
        )
    )
    assert "samples/partly_right" in work.cli("init", "hw", "--example", name).stdout
    assert work.grade_here("hw/samples").returncode == 0
    scores = work.scores()
    assert scores["broken"] < scores["partly_right"] < scores["right"]
    assert scores["right"] == work.submissions()["right"]["max_score"]
    suite = work.read("hw/suite.yaml").split("\n", 3)[3]
    recipe = f"--example {name}` writes this suite:\n\n```yaml\n{suite}```"
    assert recipe in (ROOT / "docs/instructors/recipes.md").read_text("utf-8")
