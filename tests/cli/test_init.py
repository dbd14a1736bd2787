"""`grader init`, the tutorial that starts from it, and the schema for editors."""

import json
import re
import shlex

import jsonschema
import pytest
import yaml
from harness import ROOT, snapshot

from grader.core import bundled
from grader.core.errors import UserError
from grader.suite.json_schema import json_schema

VALIDATOR = jsonschema.Draft7Validator(json.loads(json_schema()))
MANUAL = "".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/**/*.md")))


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
    assert done.returncode == 2 and name.partition("/")[0] in done.stderr
    assert snapshot(work.folder) == before


def test_a_file_is_no_folder(work):
    work.write({"hw": "mine"})
    assert work.cli("init", "hw").returncode == 2 and work.read("hw") == "mine"


def test_the_tutorial_leads_to_a_graded_class(work):
    """Its commands are run, and its files written, as they stand on the page."""
    page = (ROOT / "docs/instructors/tutorial.md").read_text("utf-8")
    outputs = []
    for before, kind, block in re.findall(r"([^\n]*)\n\n```(\w*)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            for line in block.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                if program == "grader":
                    outputs.append(work.cli(*arguments).stdout)
        elif kind:
            work.write({re.findall(r"`(\S+/\S+)`", before)[-1]: block})
        else:
            assert block in outputs[-1]
    assert sorted(each["score"] for each in work.submissions("reports/leap").values()) == [3, 5]


def test_the_published_schema_is_that_of_the_loader():
    VALIDATOR.check_schema(VALIDATOR.schema)
    published = (ROOT / "docs/suite.schema.json").read_text("utf-8")
    assert published == json_schema(), "copy it from a folder that `grader init` has written"


def test_the_schema_accepts_every_suite_that_we_show():
    paths = [*bundled.suites().values(), bundled.STARTER / "suite.yaml"]
    examples = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
    for text in (*(path.read_text("utf-8") for path in paths), *examples):
        VALIDATOR.validate({"cases": []} | yaml.safe_load(text))


@pytest.mark.parametrize(
    "keys",
    [
        "stdin: 010, hidden: yes, exit: any",
        "args: 5, compare: {tolerance: {absolute: 1}, ignore: x}",
        "limits: , call: f(), returns: [1, {2: 3}]",
        "stdinn: a",
        "points: many",
        "points: -1",
        "exit: some",
        "stdin: [a]",
        "compare: wrods",
        "dialogue: [say: a]",
        "files: [a]",
        "generate: {count: 3}",
    ],
)
def test_the_schema_and_the_loader_agree(work, keys):
    text = f"cases: [{{stdout: a, {keys}}}]"
    try:
        loads = bool(work.load(text))
    except UserError:
        loads = False
    assert VALIDATOR.is_valid(yaml.safe_load(text)) is loads
