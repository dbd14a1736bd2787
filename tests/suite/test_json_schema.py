"""This module tests that the JSON schema for editors agrees with the suite loader."""

import json
import re

import jsonschema
import pytest
import yaml
from harness import ROOT

from grader.core import bundled
from grader.core.errors import UserError
from grader.suite.json_schema import json_schema

VALIDATOR = jsonschema.Draft7Validator(json.loads(json_schema()))
DOCS = "".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/**/*.md")))


def test_the_published_schema_is_that_of_the_loader():
    VALIDATOR.check_schema(VALIDATOR.schema)
    published = (ROOT / "docs/suite.schema.json").read_text("utf-8")
    assert published == json_schema(), "copy it from a folder that `grader init` has written"


def test_the_schema_accepts_every_suite_that_we_show():
    paths = [*bundled.suites().values(), *bundled.STARTER.glob("*/suite.yaml")]
    examples = re.findall(r"```yaml\n(.*?)```", DOCS, re.DOTALL)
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
