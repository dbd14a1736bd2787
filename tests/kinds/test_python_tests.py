"""pytest's and unittest's tests, and doctests, as cases."""

import json
import subprocess
import sys

import pytest
from harness import said, shown, snapshot

from grader.core.errors import UserError

pytestmark = pytest.mark.slow
SUITE = {"cases": [{"tests": "tests"}]}
RIGHT = "def add(a, b):\n    return a + b\n"
ADDS = "from calc import add\ndef test_add():\n    assert add(1, 2) == 3\n"


def verdicts(grade):
    return {case.name: case.verdict for case in grade.cases}


def refusal(work, suite):
    with pytest.raises(UserError) as caught:
        work.load(suite)
    assert caught.value.location.line
    return str(caught.value)


def test_each_test_is_a_case_and_a_failure_is_explained(work):
    tests = """\
import unittest, pytest
from calc import add, first
from helpers import TWO

@pytest.mark.parametrize("a, expected", [(1, 3), (-1, 1)])
def test_add(a, expected, two):
    assert expected == add(a, two), "mind the sign"

def test_data():
    assert add(int(open("tests/data/n.txt").read()), TWO) == 7

def test_crash():
    first([])

@pytest.mark.skip
def test_later(): ...

def test_skips_itself():
    pytest.importorskip("no_such_module")

class Old(unittest.TestCase):
    def setUp(self):
        self.n = -3
    def test_data(self):
        self.assertEqual(0, add(self.n, 3))
    def test_parts(self):
        for n in (1, -1):
            with self.subTest(n=n):
                self.assertEqual(add(n, 0), n)
"""
    fixture = "import pytest\n@pytest.fixture\ndef two(): return 2\n"
    files = {"test_calc.py": tests, "helpers.py": "TWO = 2", "data/n.txt": "5"}
    work.write({**files, "conftest.py": fixture}, "hw/tests")
    code = "def add(a, b):\n    print('debug')\n    return abs(a) + b\n"
    code += "def first(xs):\n    return xs[0]\n"
    grade = work.grade({"calc.py": code}, {"cases": [{"tests": "tests/test_calc.py", "points": 2}]})
    assert verdicts(grade) == {
        "test_add[1-3]": "passed",
        "test_add[-1-1]": "wrong_output",
        "test_calc.test_data": "passed",
        "test_crash": "crashed",
        "test_skips_itself": "wrong_output",
        "Old.test_data": "wrong_output",
        "test_parts": "wrong_output",
    }
    assert (grade.score, grade.max_score, grade.runs) == (4, 14, 1)
    _, signs, _, crash, _, old, _ = grade.cases
    assert said(signs) == "The test expects 1, but your code gives 3."
    assert said(old) == "The test expects 0, but your code gives 6."
    for part in ("mind the sign", "at calc.py, line 3", "return abs(a) + b", "debug"):
        assert part in shown(signs)
    assert "crashed at calc.py, line 5: it used an index that is out of range" in said(crash)


def test_a_test_that_hangs_crashes_or_exits_loses_only_itself(work):
    ways = {
        "spin": ("while True: pass", "timeout"),
        "sleep": ("time.sleep(60)", "timeout"),
        "exit": ("sys.exit(0)", "crashed"),
        "quit": ("os._exit(0)", "crashed"),
        "abort": ("os.abort()", "crashed"),
        "interrupt": ("raise KeyboardInterrupt", "crashed"),
        "grow": ("b = b'x' * (400 << 20); time.sleep(5)", "memory_limit"),
        "ask": ("input()", "crashed"),
        "chatter": ("print('x' * 10_000_000)", "passed"),
    }
    code = "import os, sys, time\n" + "".join(
        f"def {n}():\n    {c}\n" for n, (c, _) in ways.items()
    )
    tests = "".join(f"def test_{n}(): calc.{n}()\ndef test_after_{n}(): ...\n" for n in ways)
    work.write({"test_calc.py": f"import calc\n{tests}"}, "hw/tests")
    grade = work.grade({"calc.py": code}, {"limits": {"time": "0.4s", "wall": "1s"}, **SUITE})
    assert [case.verdict for case in grade.cases] == [
        each for _, verdict in ways.values() for each in (verdict, "passed")
    ]
    assert "It was stopped at calc.py, line 3." in said(grade.cases[0])
    assert "asks for input at calc.py, line 17" in said(grade.cases[14])


@pytest.mark.parametrize(
    ("files", "verdict", "words"),
    [
        ({"calc.py": "import sys; sys.exit()"}, "crashed", "as soon as your file was imported"),
        ({"calc.py": "import os; os._exit(0)"}, "crashed", "as soon as your file was imported"),
        ({"calc.py": "def add(a, b)\n"}, "build_failed", "does not compile at calc.py, line 1"),
        ({"calc.py": "def plus(): ..."}, "crashed", "import add, which your calc does not define"),
        ({"a.py": RIGHT, "b.py": RIGHT}, "build_failed", "has no calc.py. It has a.py and b.py"),
        ({"s123.py": RIGHT}, "passed", ""),
        (
            {"hw/src/calc/__init__.py": "from .json import add", "hw/src/calc/json.py": RIGHT},
            "passed",
            "",
        ),
        ({"src/Calc-1.py": RIGHT, "run.py": "print()", "try.py": "print(1)"}, "passed", ""),
    ],
)
def test_a_file_that_cannot_be_loaded_loses_only_the_tests_that_import_it(
    work, files, verdict, words
):
    work.write(
        {"test_a.py": ADDS.replace("\n", "\r"), "test_b.py": "def test_other(): ..."}, "hw/tests"
    )
    needs_it, other = work.grade(files, SUITE).cases
    assert (needs_it.verdict, other.verdict) == (verdict, "passed")
    assert words in said(needs_it)


def test_a_notebook_is_imported_and_its_cell_is_named(work):
    work.write({"test_calc.py": ADDS}, "hw/tests")
    cells = [{"cell_type": "code", "source": each} for each in ("1 / 0", RIGHT.replace("+", "-"))]
    (case,) = work.grade({"calc.ipynb": json.dumps({"cells": cells, "nbformat": 4})}, SUITE).cases
    assert "at calc.ipynb, cell 2, line 2" in shown(case) and "return a - b" in shown(case)


def test_the_students_own_tests_and_settings_have_no_effect(work):
    work.write({"test_calc.py": ADDS}, "hw/tests")
    passes_all = (
        "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True\n"
    )
    files = dict.fromkeys(("conftest.py", "tests/conftest.py", "cheat.py"), passes_all)
    files |= dict.fromkeys(("pytest.py", "sitecustomize.py", "tests/__init__.py"), "exit(0)")
    files |= {"pytest.ini": "[pytest]\naddopts = -p cheat", "tests/calc.py": RIGHT}
    files |= {"tests/test_calc.py": "def test_add(): ...", "test_more.py": "def test_more(): ..."}
    grade = work.grade({**files, "calc.py": "def add(a, b): return 0"}, SUITE)
    assert verdicts(grade) == {"test_add": "wrong_output"}


@pytest.mark.parametrize("name", ["test_calc.py", "checks.py"])
def test_a_students_file_is_not_blamed_for_a_test_file_of_the_same_name(work, name):
    test = "from calc import add\nfrom .checks import same\n"
    test += "def test_direct(): assert add(1, 2) == 3\ndef test_helped(): same(add(1, 2), 3)\n"
    checks = "def same(got, expected): assert got == expected\n"
    work.write({"test_calc.py": test, "checks.py": checks, "__init__.py": ""}, "hw/tests")
    grade = work.grade({name: "x = 1", "calc.py": "def add(a, b): return 0"}, SUITE)
    assert verdicts(grade) == {"test_direct": "wrong_output", "test_helped": "wrong_output"}
    assert {case.findings[0].location for case in grade.cases} == {"calc.py, line 1"}


def test_gradescopes_decorators_are_honoured(work):
    tests = """\
import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files

class Tests(unittest.TestCase):
    @number("1.10")
    @weight(2.5)
    def test_a(self):
        self.assertEqual(check_submitted_files(["calc.py", "b.py"]), ["b.py"])
    @number("1.9")
    @visibility("after_due_date")
    def test_b(self): ...
    @partial_credit(4)
    def test_c(self, set_score=None):
        set_score(3)
    @hide_errors("Try again")
    def test_d(self):
        self.fail("zebra")
    @leaderboard("speed")
    def test_e(self, set_leaderboard_value=None): ...
"""
    work.write({"test_calc.py": tests}, "hw/tests")
    cases = work.grade({"calc.py": RIGHT}, SUITE).cases
    assert [(each.name, each.hidden, each.score, each.max_score) for each in cases] == [
        ("1.9) test_b", True, 1, 1),
        ("1.10) test_a", False, 2.5, 2.5),
        ("test_c", False, 3, 4),
        ("test_d", False, 0, 1),
    ]
    assert said(cases[3]) == "Try again" and "zebra" not in shown(cases[3])


def test_doctests_come_from_the_instructors_docstrings_and_text_files(work):
    solution = '''\
import math
def add(a, b):
    """
    >>> add(1, math.floor(2.5))
    3\x20
    """
    return "the answer" and a + b
def max(a):
    """>>> max(1)
    Traceback (most recent call last):
    ValueError: no
    """
def show(xs):
    """
    >>> show([1])
    1
    >>> show([])
    """
'''
    notes = "\ufeffSome words.\r\n\r\n>>> from lab import add\r\n>>> add(2, 2)\r\n4\r\n"
    work.write({"lab.py": solution, "notes.txt": notes}, "hw")
    code = """\
def add(a, b):
    '''
    >>> 1
    1
    '''
    print("debug")
    return 3
def max(a): raise ValueError("no")
def show(xs): print(1)
"""
    suite = {"cases": [{"tests": "lab.py"}, {"tests": "notes.txt"}]}
    grade = work.grade({"lab.py": code}, suite)
    passed = {"add": "passed", "max": "passed"}
    assert verdicts(grade) == {**passed, "show": "wrong_output", "notes": "wrong_output"}
    assert ">>> add(2, 2)" in shown(grade.cases[3]) and "lab.py, line 7" in shown(grade.cases[3])
    assert b"the answer" not in repr(work.load(suite).cases).encode()


def test_hidden_tests_and_their_data_reach_no_student(work):
    tests = """\
import os, pytest
from calc import add

SHARED, BIG = 2, 0
CASES = [("zebra", "s")]

def test_small():
    texts = [open(f"{at}/{name}", "rb").read() for at, _, names in os.walk(".") for name in names]
    assert os.path.join("tests", "data")
    assert add(1, SHARED) == 3 and not any(b"ZEBRA".lower() in text for text in texts)

# The zebra is here too.
@pytest.mark.parametrize("a, b", CASES)
def test_big_text(a, b):
    assert add(a, b) + str(SHARED) == open("tests/data/answer.txt").read()

class TestMore:
    word = "zebra"
    def test_big_word(self):
        assert add(self.word, 1)
"""
    work.write({"tests/test_calc.py": tests, "tests/data/answer.txt": "zebras2"}, "hw")
    hidden = {"tests": "tests/test_calc.py", "select": "test_big*", "hidden": True}
    done = work.grade_class({"ann/calc.py": RIGHT}, {"cases": [hidden, {"tests": "tests"}]})
    assert done.returncode == 0
    assert [(each["name"], each["verdict"]) for each in work.submissions()["ann"]["cases"]] == [
        ("test_big_text[1]", "passed"),
        ("test_big_word", "crashed"),
        ("test_small", "passed"),
    ]
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    seen = snapshot(work.folder / "out/students") | snapshot(work.folder / "pack")
    assert [path for path, text in seen.items() if b"zebra" in text and path.suffix != ".whl"] == []
    assert "1 of 1" in work.cli("check", "pack", "class/ann").stdout


def test_pytest_is_lent_to_a_python_without_it_unless_the_suite_chose_that_python(work):
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", work.folder / "bare"], check=True
    )
    work.write({"hw/tests/test_calc.py": ADDS, "calc.py": RIGHT})
    work.suite(SUITE)
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    bare = work.folder / "bare/bin"
    assert work.cli("check", "pack", "calc.py", env={"PATH": f"{bare}:/usr/bin"}).returncode == 0
    text = work.read("pack/suite.yaml").replace(
        "[python]", f"{{python: {{run: '{bare}/python {{main}}'}}}}"
    )
    work.write({"pack/suite.yaml": text})
    done = work.cli("check", "pack", "calc.py")
    assert done.returncode == 3 and "The tests need pytest" in done.stdout + done.stderr


@pytest.fixture(params=["pytest", "unheard-of"])
def lacking(request, work):
    """Return a suite whose tests cannot be listed here, and the name of what is missing."""
    work.write({"hw/tests/test_calc.py": ADDS, "calc.py": RIGHT})
    suite = {"cases": [{"tests": "tests"}, {"call": "add(1, 2)", "returns": 3}]}
    if request.param != "pytest":
        work.write({"hw/tests/test_calc.py": f"import unheard_of\n{ADDS}"})
        return suite | {"packages": {"pip": [request.param]}}, request.param
    bare = work.folder / "bare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    return suite | {"languages": {"python": {"run": f"{bare}/bin/python {{main}}"}}}, "pytest"


def test_tests_that_cannot_be_listed_are_an_error_in_a_whole_report(work, lacking):
    suite, missing = lacking
    assert work.grade_class({"ann/calc.py": RIGHT}, suite).returncode == 3
    tests, call = work.submissions()["ann"]["cases"]
    assert tests["verdict"] == "error" and missing in str(tests["findings"])
    assert call["verdict"] == ("passed" if missing == "pytest" else "error")
    assert not work.submissions()["ann"]["complete"]
    assert "<error" in work.read("out/junit.xml")


@pytest.mark.parametrize(
    "command", ["verify hw", "export student hw -o pack", "check hw calc.py --case test_add"]
)
def test_a_command_that_needs_the_list_of_tests_says_what_is_missing(work, lacking, command):
    suite, missing = lacking
    work.suite(suite)
    done = work.cli(*command.split())
    assert done.returncode == 3 and missing in done.stderr
    assert not (work.folder / "pack").exists()


def test_a_test_file_that_cannot_be_listed_is_kept_from_other_cases(work, lacking):
    suite = work.load(lacking[0] | {"support": ["tests"]})
    assert "test_calc.py" in {path.name for path in suite.withheld}


def test_a_pack_never_has_a_copy_of_the_reference(work):
    files = {"solution/calc.py": RIGHT, "tests/model.py": RIGHT}
    work.write({**files, "tests/test_calc.py": f"import model\n{ADDS}"}, "hw")
    work.suite({"reference": "solution", **SUITE})
    done = work.cli("export", "student", "hw", "-o", "pack")
    assert done.returncode == 2 and "tests/model.py must be in the pack" in done.stderr


def test_a_missing_fixture_is_not_the_students_fault(work):
    work.write({"test_calc.py": "def test_add(unheard_of): ..."}, "hw/tests")
    (case,) = work.grade({"calc.py": RIGHT}, SUITE).cases
    assert case.verdict == "error" and '"unheard_of"' in said(case)


BOTH = "import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_n(n): ...\n"


@pytest.mark.parametrize(
    ("files", "entries", "words"),
    [
        ({"test_a.py": "import check50"}, [{}], "No module named 'check50'"),
        ({"test_a.py": "x = 1"}, [{}], "there are no tests here"),
        ({"a.txt": "x"}, [{}], "this folder has no test files"),
        ({"test_a.py": ADDS}, [{"select": "test_ad"}], 'Did you mean "test_add"?'),
        (
            {"test_a.py": ADDS, "calc.py": RIGHT},
            [{}],
            "pass with no submission, by using tests/calc",
        ),
        ({"test_a.py": BOTH}, [{}, {"select": "test_n[2]", "hidden": True}], "cannot be cut apart"),
    ],
)
def test_faulty_tests_are_refused(work, files, entries, words):
    work.write(files, "hw/tests")
    assert words in refusal(work, {"cases": [{"tests": "tests", **each} for each in entries]})


def test_a_module_gets_its_own_neighbour_and_not_an_old_folders(work):
    work.write({"test_bank.py": "import bank\ndef test_rate(): assert bank.RATE == 2"}, "hw")
    files = {"src/bank.py": "from util import *", "src/util.py": "RATE = 2", "old/util.py": "A = 1"}
    assert work.grade(files, {"cases": [{"tests": "test_bank.py"}]}).score == 1
