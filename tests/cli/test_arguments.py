"""This module tests that a wrong command line is refused before anything is written."""

import shlex

import pytest
from harness import EXPECTS_OK, OK

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def started_afresh(work):
    work.forks = False


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("", "required"),
        ("check", "this folder has no suite.yaml"),
        ("check bridge-hand", 'Did you mean "bridge-hands"'),
        ("check class hw", "Name the suite first"),
        ("check class/a/a.py", "is a program, not a suite"),
        ("check hw nothing.py", "nothing.py: there is no such file"),
        ("check hw class/a --case onee", 'Did you mean "one"'),
        ("check hw class/a -j 0", "whole number"),
        ("check hw ''", "empty"),
        ("check bad.yaml class/a", 'bad.yaml:2: unknown key "stdot".\n  2 | - stdot: a\n  Fix: '),
        ("grade hw nothing", "no such file"),
        ("grade hw empty", "no submissions"),
        ("grade hw class/a/a.py", "use grader check"),
        ("grade hw class -o bad.yaml/out", "this is not a folder"),
        ("grade hw class -o class", "among the submissions"),
        ("grade hw class -o class/a", "among the submissions"),
        ("grade hw class -o class/a/a.py", "this is not a folder"),
    ],
)
def test_a_wrong_command_line_exits_2_and_writes_nothing(work, call, words):
    work.suite(EXPECTS_OK)
    work.write({"class/a/a.py": OK, "bad.yaml": "cases:\n- stdot: a\n", "empty/.DS_Store": ""})
    before = sorted(work.folder.rglob("*"))
    done = work.cli(*shlex.split(call))
    assert done.returncode == 2
    assert words in done.stderr
    assert sorted(work.folder.rglob("*")) == before
