"""This module tests importing unit tests, Gradescope autograders and Classroom's workflow."""

import json

import pytest
from harness import zipped

from grader.suite.load import load_suite

pytestmark = pytest.mark.slow
CALC = "def add(a, b): return abs(a) + b\nif __name__ == '__main__': print(input())"
TESTS = """\
from calc import add
def test_one(): assert add(1, 1) == 2
def test_two(): assert add(2, 1) == 3
def test_sign(): assert add(-1, 1) == 0
"""
WORKFLOW = """\
on: [push]
jobs:
  grade:
    steps:
    - uses: actions/checkout@v4
    - uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: echoes, command: python3 calc.py, input: '007', expected-output: '007',
             comparison-method: exact, timeout: 1, max-score: 2}
    - name: Sums
      uses: classroom-resources/autograding-python-grader@v1
      with: {max-score: '10'}
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: more, command: 'pytest -q tests/test_more.py -k sign', max-score: 3}
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: lint, command: flake8, max-score: 1}
"""


def imported(work, files, source):
    work.write(files)
    done = work.cli("import", source, "-o", "hw")
    assert done.returncode == 0, done.stderr
    grade = work.grade({"calc.py": CALC}, work.read("hw/suite.yaml"))
    return " ".join(done.stdout.split()), grade


def test_a_folder_of_tests_is_imported_without_the_solution_beside_them(work):
    files = {"test_calc.py": TESTS, "test_secret.py": "def test_x(): open('n.txt')", "n.txt": ""}
    files["calc.py"] = "def add(a, b): return a + b"
    output, grade = imported(work, {f"old/{name}": text for name, text in files.items()}, "old")
    assert [(case.score, case.hidden) for case in grade.cases] == [
        *[(1, False), (1, False), (0, False)],
        (1, True),
    ]
    assert "The tests use calc.py, which students must now hand in" in output
    assert not (work.folder / "hw/calc.py").exists()


def test_a_gradescope_autograder_keeps_its_points_helpers_and_packages(work):
    head = "from gradescope_utils.autograder_utils.decorators import weight\nimport helper\n"
    files = {
        "run_autograder": "cp /autograder/submission/calc.py /autograder/source/calc.py",
        "setup.sh": "apt-get install -y python3 python3-pip make\npip3 install -r requirements.txt",
        "requirements.txt": "gradescope-utils>=0.3.1\r\npluggy >= 1\r\n",
        "helper.py": "",
        "calc.py": "def add(a, b): return a + b",
        "tests/test_calc.py": head + TESTS.replace("def test_one", "@weight(4)\ndef test_one"),
    }
    work.write({"autograder.zip": zipped(files)})
    assert work.cli("import", "autograder.zip", "-o", "hw").returncode == 0
    text = work.read("hw/suite.yaml")
    assert "pluggy>=1" in text and "apt: [make]" in text
    assert [path.name for path in load_suite(work.folder / "hw/suite.yaml").support] == [
        "helper.py"
    ]
    cases = work.load(text.replace("pip: [pluggy>=1], ", "")).cases
    assert [case.points for case in cases] == [4, 0, 0]


def test_classrooms_workflow_keeps_each_steps_points(work):
    files = {".github/workflows/classroom.yml": WORKFLOW, "tests/test_calc.py": TESTS}
    files["tests/test_more.py"] = "def test_sign_a(): ...\ndef test_sign_b(): assert 0"
    output, grade = imported(work, {f"repo/{name}": text for name, text in files.items()}, "repo")
    assert grade.group_scores() == {None: (2, 2), "Sums": (6.67, 10), "more": (0, 3)}
    assert '"lint", worth 1 point' in output and '"Sums" also ran tests of "more"' in output


def test_a_step_that_runs_every_test_still_needs_those_of_the_other_steps(work):
    steps = [
        {"name": "sign", "run": "pytest -k sign", "points": 3},
        {"run": "pytest", "points": 20},
    ]
    files = {".github/classroom/autograding.json": json.dumps({"tests": steps}), "test_c.py": TESTS}
    _, grade = imported(work, {f"repo/{name}": text for name, text in files.items()}, "repo")
    assert (grade.score, grade.max_score) == (0, 23)


@pytest.mark.parametrize(
    ("text", "words"),
    [("on: push", "no step of this"), (WORKFLOW.replace("'10'", "ten"), ":9: test 2 has a faulty")],
)
def test_a_faulty_workflow_is_refused(work, text, words):
    work.write({"classroom.yml": text})
    done = work.cli("import", "classroom.yml", "-o", "hw")
    assert done.returncode == 2 and words in done.stderr
