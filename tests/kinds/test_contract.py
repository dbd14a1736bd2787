"""Every kind of case in the registry must keep the same promises. A new kind adds an example."""

import json
import pickle
import re
from typing import NamedTuple

import pytest
import student
from harness import snapshot

from grader.core.results import Verdict
from grader.kinds.base import kind_of
from grader.kinds.registry import KINDS
from grader.report.gradescope import gradescope_results
from grader.suite.load import load_suite

# Each example gives the program this word, and each wrong program repeats it with markup.
WORD = "zebra"
MARKED, ESCAPED = f"<i>{WORD}", f"&lt;i&gt;{WORD}"


class Example(NamedTuple):
    case: dict
    right: str
    wrong: str
    files: tuple = ()


ECHO = {"right": "print(input().upper())", "wrong": "print('<i>' + input())"}
SHOUTS = f"""\
import glob, runpy
def test_shout():
    program = [name for name in glob.glob("*.py") if name != "test_shout.py"][0]
    assert runpy.run_path(program)["shout"]("{WORD}") == "{WORD.upper()}"
"""
EXAMPLES = {
    "stdio": Example({"stdin": WORD}, **ECHO),
    "dialogue": Example({"dialogue": [{"send": WORD}, {"expect": WORD.upper()}]}, **ECHO),
    "call": Example(
        {"call": f"shout('{WORD}')"},
        right="def shout(word): return {word.upper(), 'a', 'b', 'c'}",
        wrong="def shout(word): return '<i>' + word",
    ),
    "tests": Example(
        {"tests": "test_shout.py"},
        right="def shout(word): return word.upper()",
        wrong="def shout(word): return '<i>' + word",
        files=(("test_shout.py", SHOUTS),),
    ),
    "source": Example(
        {"source": {"forbid": [{"call": WORD}]}},
        right=ECHO["right"],
        wrong=f"{ECHO['wrong']}\nif False: {WORD}('{MARKED}')",
    ),
    "command": Example(
        {"command": f"sh -c '! grep -h {WORD} \"$@\"' sh {{sources}}"},
        right=ECHO["right"],
        wrong=f"{ECHO['wrong']}  # {MARKED}",
    ),
    "interactor": Example(
        {"interactor": {"program": "ask.sh", "terminal": True}, "stdin": WORD},
        files=(
            ("ask.sh", 'cat "$1"; read w; [ "$w" = "$(tr a-z A-Z < "$1")" ] && exit 42; exit 43'),
        ),
        **ECHO,
    ),
}


@pytest.fixture(params=sorted(KINDS.keys() - {"manual"}))  # It judges nothing: see test_manual.py.
def name(request):
    return request.param


def suite_for(work, name, **keys):
    """Write the kind's example programs, and return its suite."""
    example = EXAMPLES[name]
    work.write({"right.py": example.right, **dict(example.files)}, "hw")
    work.write({"right.py": example.right, "wrong.py": example.wrong}, "class")
    return {"reference": "right.py", "cases": [{"name": "one", **example.case, **keys}]}


def test_the_example_loads_as_its_kind_and_can_be_pickled(work, name):
    (case,) = work.load(suite_for(work, name)).cases
    assert type(kind_of(case)) is KINDS[name]
    assert pickle.loads(pickle.dumps(case)) == case
    assert hash(pickle.loads(pickle.dumps(case))) == hash(case)


def test_a_right_program_passes_and_a_wrong_one_fails(work, name):
    suite = suite_for(work, name, points=3, hint="Use capitals.")
    right, wrong = (work.grade(work.folder / f"class/{n}.py", suite) for n in ("right", "wrong"))
    assert (right.cases[0].verdict, right.score) == (Verdict.PASSED, 3)
    assert (wrong.cases[0].verdict, wrong.score) == (Verdict.WRONG_OUTPUT, 0)
    assert wrong.cases[0].signature
    assert wrong.cases[0].findings[-1].message == "Use capitals."
    assert pickle.loads(pickle.dumps(wrong)) == wrong


@pytest.mark.slow
def test_an_export_reads_back_equal_and_grades_alike(work, name):
    work.suite(suite_for(work, name))
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    assert work.cli("export", "student", "pack", "-o", "again").returncode == 0
    assert work.read("again/suite.yaml") == work.read("pack/suite.yaml")
    assert type(kind_of(load_suite(work.folder / "pack/suite.yaml").cases[0])) is KINDS[name]
    assert work.cli("check", "pack", "class/right.py").returncode == 0
    assert work.cli("check", "pack", "class/wrong.py").returncode == 1


@pytest.mark.slow
def test_a_students_libraries_give_the_same_check(work, name, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "0")  # One example expects a set.
    advice = name == "stdio"  # Without advice, a pack has the fewest libraries.
    work.suite(suite_for(work, name) | {"advice": advice})
    work.cli("export", "student", "hw", "-o", "pack")
    arguments = "check", "../class/wrong.py", "--all", "-o", "out"
    done = student.run(work.folder / "pack", *arguments)
    assert (done.returncode, done.stderr) == (1, "")
    assert ("Advice:" in done.stdout) == advice
    work.forks = False
    assert done.stdout == work.cli(*arguments, cwd="pack").stdout
    required = student.required_by(work.folder / "pack")
    assert ("pytest" in required) == (name == "tests")
    assert ("ast-grep-py" in required) == (advice or name == "source")


@pytest.mark.slow
def test_a_failure_is_shown_as_text_in_every_format(work, name, junit_schema):
    suite = suite_for(work, name)
    work.suite(suite)
    summary = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(work.folder / "summary")}
    done = work.cli("check", "hw", "class/wrong.py", "-o", "out", env=summary)
    assert MARKED in done.stdout
    assert MARKED in json.dumps(work.submissions()["wrong"]["cases"][0]["evidence"])
    for file in ("out/index.html", "out/junit.xml", "summary"):
        assert ESCAPED in work.read(file), file
        assert MARKED not in work.read(file), file
    junit_schema.validate(work.folder / "out/junit.xml")
    grade = work.grade(work.folder / "class/wrong.py", suite)
    assert MARKED in json.loads(gradescope_results(grade, 0))["tests"][0]["output"]


@pytest.mark.slow
def test_a_hidden_case_shows_students_nothing(work, name):
    suite = suite_for(work, name, hidden=True)
    suite["cases"].append({"name": "visible", "stdin": "a"})
    work.suite(suite)
    done = work.cli("check", "hw", "class/wrong.py", "-o", "checked")
    assert work.grade_here("class").returncode == 0
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    assert WORD in work.read("out/staff/wrong.html")
    grade = work.grade(work.folder / "class/wrong.py", suite)
    seen = {"terminal": done.stdout.encode(), "Gradescope": gradescope_results(grade, 0).encode()}
    for folder in ("checked", "out/students", "pack"):
        seen |= snapshot(work.folder / folder)
    if WORD in EXAMPLES[name].wrong:  # The page shows students their own code.
        seen = {
            at: re.sub(rb"</span><code>.*</code></div>", b"", text) for at, text in seen.items()
        }
    assert [where for where, text in seen.items() if WORD.encode() in text.lower()] == []
