"""This module tests that the grader says on Windows what it says on Linux. It uses Wine.

Wine starts slowly, so each test runs the grader once, on many cases.
"""

import re

import pytest
import wine
from harness import EXPECTS_OK, need, snapshot, unavailable, zipped

pytestmark = pytest.mark.slow

ROOMY = {"time": "30s"}  # Under Wine, pytest takes seconds to start.
GREETING = [{"expect": "Name? "}, {"send": "Zoë"}, {"expect": "Hello, Zoë!\n"}]
WRONG = "wrong_output"
# Each case with its verdict on the wrong program. The first argument names the function to run.
CASES = [
    ({"args": ["shout"], "stdin": "é\n世\n", "stdout": "É\n世\n", "compare": "exact"}, WRONG),
    (
        {
            "args": ["files", "data/in.txt", 'a "b" & c'],
            "files": {"data/in.txt": "1\n"},
            "output_files": {"a.txt": '1\na "b" & c\n', "a.csv": "1,2\r\n", "a.bin": "\0\r\n"},
            "compare": "exact",
        },
        WRONG,
    ),
    ({"args": ["factor"], "stdin": "12", "compare": {"checker": "checker.py"}}, WRONG),
    ({"args": ["crash"], "stdout": "2"}, "crashed"),
    ({"args": ["loop"], "stdout": "1", "limits": {"time": "1s", "wall": "60s"}}, "timeout"),
    ({"args": ["flood"], "stdout": "1", "limits": {"output": "10KB"}}, "output_limit"),
    ({"args": ["greet"], "dialogue": GREETING, "limits": {"time": "3s"}}, WRONG),
    ({"args": ["listen"], "dialogue": GREETING[:2]}, WRONG),
    ({"args": ["guess"], "stdin": "3", "interactor": {"program": "j.py", "terminal": True}}, WRONG),
    ({"call": "top([3, 4, 5])", "returns": 5, "stdout": "é\n", "compare": "exact"}, WRONG),
    ({"call": "top([])", "raises": "ValueError"}, "crashed"),
    ({"source": {"in": "top", "forbid": ["loops"]}}, WRONG),
    ({"command": "no_todo.py {sources}"}, WRONG),
    ({"manual": True}, "unmarked"),
]
UNIT_TEST_VERDICTS = [WRONG, "crashed", WRONG, WRONG]
START = """
import csv, sys, time
from parts.pick import pick
"""
RIGHT_PROGRAM = """
def shout(): print(input().upper(), input(), sep="\\n")
def files(name, text):
    with open("a.txt", "w") as out: print(open(name).read() + text, file=out)
    with open("a.csv", "w", newline="") as out: csv.writer(out).writerow([1, 2])
    with open("a.bin", "wb") as out: out.write(b"\\0\\r\\n")
def factor(): print(3, 4)
def crash(): print(pick([1, 2], 1))
def loop(): print(1)
def flood(): print(1)
def greet(): print("Welcome"); print(f"Hello, {input('Name? ')}!")
def listen(): input("Name? ")
def guess():
    for n in range(9):
        print(n)
        if input() == "yes": break
def top(xs):
    if not xs: raise ValueError
    if xs[0] == 3: print("é")
    return xs[-1]
"""
WRONG_PROGRAM = """
def shout(): print(input(), input(), sep="\\n")
def files(name, text):
    with open("a.txt", "w") as out: print(1, 3, sep="\\n", file=out)
    with open("a.bin", "wb") as out: out.write(b"\\0\\n")
def factor(): print(3, 5)
def crash(): print(pick([1, 2], 2))
def loop():
    while True: pass
def flood():
    while True: print("x" * 99)
def greet():
    print("Welcome")
    while input("Name? ") != "Sam": pass
def listen(): print("Name? "); time.sleep(0.3)
def guess():
    while True: print(9); input()
def top(xs):  # TODO
    for x in xs: pass
    return xs[1]
"""
END = """
if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
"""
SUITE_FILES = {
    "checker.py": "import math, pathlib, sys\n"
    "pathlib.Path(sys.argv[3] + 'teammessage.txt').write_text('Wrong product.\\nTry again.\\n')\n"
    "product = math.prod(map(int, sys.stdin.read().split()))\n"
    "sys.exit(42 if product == int(open(sys.argv[1]).read()) else 43)\n",
    "j.py": "import sys\nfor _ in range(5):\n"
    "    if input() == open(sys.argv[1]).read().strip():\n"
    "        print('yes')\n        sys.exit(42)\n    print('no')\nsys.exit(43)\n",
    "no_todo.py": "import sys\nfor name in sys.argv[1:]:\n"
    "    if 'TODO' in open(name).read():\n        sys.exit(f'{name}: a TODO is left')\n",
    "tests/test_top.py": "import unittest\nfrom main import top\n"
    "def test_three():\n    assert top([1, 2, 3]) == 3\n"
    "def test_one():\n    assert top([1]) == 1\n"
    "class TestTop(unittest.TestCase):\n"
    "    def test_text(self):\n        self.assertEqual(top('abc'), 'c')\n",
    "tests/top.txt": ">>> from main import top\n>>> top([4, 5, 6])\n6\n",
}
HELPER = {"parts/pick.py": "def pick(xs, n):\n    return xs[n]\n"}


@pytest.fixture(autouse=True)
def installed():
    need("wine")
    if not (wine.TOP / "installed.txt").exists():
        unavailable("Python for Windows is missing; .ci/windows installs it")


def write_class(work):
    """Write a suite and three students, as an editor on Windows saves them."""
    cases = [*(case for case, _ in CASES), {"tests": "tests"}]
    work.suite({"languages": ["python"], "advice": False, "limits": ROOMY, "cases": cases})
    folders = {
        "hw": SUITE_FILES,
        "class/right": {"main.py": START + RIGHT_PROGRAM + END} | HELPER,
        "class/Zoë W": {"main.py": START + WRONG_PROGRAM + END} | HELPER,
        "class/typo": {"main.py": "x = 1\nprint(x\n"},
    }
    for folder, files in folders.items():
        work.write({name: text.replace("\n", "\r\n") for name, text in files.items()}, folder)


def comparable(output):
    """Return the lines of a command's output, without what may rightly differ on Windows."""
    output = re.sub(r'(?<=File ").*(?=", line)', lambda path: path[0].replace("\\", "/"), output)
    output = re.sub(r"(?m)^ +(?:grader|\S*python\S*) .*", "a command for this shell", output)
    return output.split("\n")


def outcomes(work, folder):
    def of(case):
        return case["verdict"], case["score"], [each["message"] for each in case["findings"]]

    return {
        (student, case["name"]): of(case)
        for student, submission in work.submissions(folder).items()
        for case in submission["cases"]
    }


def test_grade_and_check_say_what_they_say_on_linux_for_each_kind_of_case(work):
    write_class(work)
    done = wine.grader("grade", "hw", "class", "-o", "win", "--no-isolation", cwd=work.folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert work.cli("grade", "hw", "class", "-o", "linux").returncode == 0
    assert outcomes(work, "win") == outcomes(work, "linux")
    graded = work.submissions("win")
    assert {case["verdict"] for case in graded["right"]["cases"]} == {"passed", "unmarked"}
    verdicts = [verdict for _, verdict in CASES] + UNIT_TEST_VERDICTS
    assert [case["verdict"] for case in graded["Zoë W"]["cases"]] == verdicts
    assert "line 2: '(' was never closed" in graded["typo"]["cases"][0]["findings"][0]["message"]

    reports = [snapshot(work.folder / name) for name in ("win", "linux")]
    assert sorted(path.name for path in reports[0]) == sorted(path.name for path in reports[1])
    assert work.read("win/grades.csv") == work.read("linux/grades.csv")
    assert re.search(r'href="staff/Zo[^"\\]*\.html', work.read("win/index.html"))
    assert "Name? <kbd>Zoë</kbd>" in work.read("win/students/Zoë W.html")

    arguments = "check", "hw", "class/Zoë W", "--all"
    done, linux = wine.grader(*arguments, cwd=work.folder), work.cli(*arguments)
    assert (done.returncode, comparable(done.stdout)) == (1, comparable(linux.stdout))
    assert 'it asks "Name?" again' in done.stdout


def test_advice_names_the_lines_that_it_names_on_linux(work):
    sums = {"1": "1\n", "3": "6\n", "5": "15\n"}
    cases = [{"program": "total", "stdin": n, "stdout": total} for n, total in sums.items()]
    cases.append({"program": "crash", "stdin": "2", "stdout": "1"})
    work.suite({"advice": True, "compare": "exact", "limits": ROOMY, "cases": cases})
    total = "total = 0\r\nfor i in range(int(input())):\r\n    total += i\r\nprint(total)\r\n"
    crash = "from parts.pick import pick\r\nprint(pick([1, 2], int(input())))\r\n"
    work.write({"total.py": total, "crash.py": crash} | HELPER, "sample")
    arguments = "check", "hw", "sample", "--all"
    done = wine.grader(*arguments, cwd=work.folder)
    assert comparable(done.stdout) == comparable(work.cli(*arguments).stdout)
    assert "of total.py. One small change there" in done.stdout
    assert "xs = [1, 2], n = 2" in done.stdout


def test_forbidden_names_lose_no_student_and_read_only_files_are_cleared(work):
    code = "import os\nopen('kept', 'w').close()\nos.chmod('kept', 0o444)\nprint('ok')\n"
    names = ("who?/a.py", "con/a.py", "jr./aux.py", "D:/week 1: loops/a.py")
    work.write({"class.zip": zipped(dict.fromkeys(names, code))})
    work.suite(EXPECTS_OK | {"advice": False, "limits": ROOMY})
    done = wine.grader("grade", "hw", "class.zip", "-o", "out", "--no-isolation", cwd=work.folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert work.scores() == {"who_": 1, "con_": 1, "jr_": 1, "D_": 1}
    assert list((work.folder / wine.TEMP).iterdir()) == []


def test_doctor_finds_python_and_the_limits_and_does_not_alarm_a_student(work):
    done = wine.grader("doctor", cwd=work.folder)
    assert done.returncode == 0, done.stderr
    assert re.search("Python +✓ works", done.stdout)
    assert (done.stdout.count("✓ enforced"), done.stdout.count("not enforced")) == (6, 0)
    assert "You do not need one to check your own program" in done.stdout
