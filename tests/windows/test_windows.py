"""This module tests that the grader says on Windows what it says on Linux. It uses Wine.

Wine starts slowly, so each test runs the grader once, on many cases.
"""

import re

import pytest
import wine
from harness import EXPECTS_OK, need, snapshot, unavailable, zipped

pytestmark = pytest.mark.slow

GREETING = [{"expect": "Name? "}, {"send": "Zoë"}, {"expect": "Hello, Zoë!\n"}]
GUESSING = {"program": "judge.py", "terminal": True}
ROOMY = {"time": "30s"}  # Under Wine, pytest takes seconds to start.
# For each program: its cases, a right version, and a wrong version with the verdicts that it gets.
PROGRAMS = {
    "stdio": (
        [{"stdin": "é\n世\n", "stdout": "É\n世\n", "compare": "exact"}],
        "for _ in range(2):\n    print(input().upper())\n",
        "for _ in range(2):\n    print(input())\n",
        ["wrong_output"],
    ),
    "files": (
        [
            {
                "args": ["data/in.txt", 'a "b" & c'],
                "files": {"data/in.txt": "1\n2\n"},
                "output_files": {"out.txt": '1\n2\na "b" & c\n'},
                "compare": "exact",
            }
        ],
        "import sys\nwith open('out.txt', 'w') as out:\n"
        "    print(open(sys.argv[1]).read() + sys.argv[2], file=out)\n",
        "import sys\nwith open('out.txt', 'w') as out:\n    print(1, 3, sep='\\n', file=out)\n",
        ["wrong_output"],
    ),
    "table": (
        [{"output_files": {"a.csv": "1,2\r\n", "a.bin": "\0\r\n"}, "compare": "exact"}],
        "import csv\nwith open('a.csv', 'w', newline='') as out:\n"
        "    csv.writer(out).writerow([1, 2])\nopen('a.bin', 'wb').write(b'\\0\\r\\n')\n",
        "open('a.csv', 'wb').write(b'1,2\\r\\n')\nopen('a.bin', 'wb').write(b'\\0\\n')\n",
        ["wrong_output"],
    ),
    "checked": (
        [{"stdin": "12", "compare": {"checker": "checker.py"}}],
        "print(3, 4)\n",
        "print(3, 5)\n",
        ["wrong_output"],
    ),
    "syntax": ([{"stdout": "1"}], "print(1)\n", "x = 1\nprint(x\n", ["build_failed"]),
    "crash": (
        [{"stdin": "3", "stdout": "1"}],
        "print(1)\n",
        "from parts.pick import pick\nprint(pick([1, 2], int(input())))\n",
        ["crashed"],
    ),
    "loop": (
        [{"stdout": "1", "limits": {"time": "1s", "wall": "60s"}}],
        "print(1)\n",
        "n = 1\nwhile n > 0:\n    n += 1\n",
        ["timeout"],
    ),
    "flood": (
        [{"stdout": "1", "limits": {"output": "10KB"}}],
        "print(1)\n",
        "while True:\n    print('x' * 99)\n",
        ["output_limit"],
    ),
    "greet": (
        [{"dialogue": GREETING, "limits": {"time": "3s"}}],
        "print('Welcome')\nprint(f\"Hello, {input('Name? ')}!\")\n",
        "print('Welcome')\nwhile input('Name? ') != 'Sam':\n    pass\n",
        ["wrong_output"],
    ),
    "deaf": (
        [{"dialogue": GREETING[:2]}],
        "input('Name? ')\n",
        "import time\nprint('Name? ')\ntime.sleep(0.3)\n",
        ["wrong_output"],
    ),
    "guess": (
        [{"stdin": "3", "interactor": GUESSING}],
        "for n in range(9):\n    print(n)\n    if input() == 'yes':\n        break\n",
        "for n in range(9):\n    print(9)\n    input()\n",
        ["wrong_output"],
    ),
    "shapes": (
        [
            {"call": "area(3, 4)", "returns": 12},
            {"call": "area(-1, 4)", "raises": "ValueError"},
            {"call": "show('é')", "stdout": "<é>\n", "compare": "exact"},
            {"source": {"forbid": ["loops"]}},
            {"command": "no_todo.py {sources}"},
        ],
        "def area(a, b):\n    if a < 0:\n        raise ValueError\n    return a * b\n"
        "def show(text):\n    print(f'<{text}>')\n",
        "def area(a, b):  # TODO\n    return a + b\n"
        "def show(text):\n    for c in text:\n        print(c + 1)\n",
        ["wrong_output", "wrong_output", "crashed", "wrong_output", "wrong_output"],
    ),
    "stack": (
        [{"tests": "tests"}, {"manual": True}],
        "def top(xs):\n    return xs[-1]\n",
        "def top(xs):\n    print('debug')\n    return xs[1]\n",
        ["wrong_output", "wrong_output", "crashed", "wrong_output", "unmarked"],
    ),
}
SUITE_FILES = {
    "checker.py": "import math, pathlib, sys\n"
    "pathlib.Path(sys.argv[3] + 'teammessage.txt').write_text('Wrong product.\\nTry again.\\n')\n"
    "product = math.prod(map(int, sys.stdin.read().split()))\n"
    "sys.exit(42 if product == int(open(sys.argv[1]).read()) else 43)\n",
    "judge.py": "import sys\nfor _ in range(5):\n"
    "    if input() == open(sys.argv[1]).read().strip():\n"
    "        print('yes')\n        sys.exit(42)\n    print('no')\nsys.exit(43)\n",
    "no_todo.py": "import sys\nfor name in sys.argv[1:]:\n"
    "    if 'TODO' in open(name).read():\n        sys.exit(f'{name}: a TODO is left')\n",
    "tests/test_stack.py": "import unittest\nfrom stack import top\n"
    "def test_three():\n    assert top([1, 2, 3]) == 3\n"
    "def test_one():\n    assert top([1]) == 1\n"
    "class TestTop(unittest.TestCase):\n"
    "    def test_text(self):\n        self.assertEqual(top('abc'), 'c')\n",
    "tests/stack.txt": ">>> from stack import top\n>>> top([4, 5, 6])\n6\n",
}
HELPER = {"parts/pick.py": "def pick(xs, n):\n    return xs[n]\n"}


@pytest.fixture(autouse=True)
def installed():
    need("wine")
    if not (wine.TOP / "installed.txt").exists():
        unavailable("Python for Windows is missing; .ci/windows installs it")


def write_class(work):
    """Write a suite and two students, as an editor on Windows saves them."""
    cases = [
        {"program": name} | ({} if "tests" in case else {"name": f"{name} {n}"}) | case
        for name, (cases, *_) in PROGRAMS.items()
        for n, case in enumerate(cases)
    ]
    work.suite({"languages": ["python"], "advice": False, "limits": ROOMY, "cases": cases})
    right, wrong = ({f"{name}.py": each[n] for name, each in PROGRAMS.items()} for n in (1, 2))
    folders = {"hw": SUITE_FILES, "class/right": right, "class/Zoë W": wrong | HELPER}
    for folder, files in folders.items():
        work.write({name: text.replace("\n", "\r\n") for name, text in files.items()}, folder)


def comparable(output):
    """Return the lines of a command's output, without what may rightly differ on Windows."""
    output = re.sub(r'(?<=File ").*(?=", line)', lambda path: path[0].replace("\\", "/"), output)
    output = re.sub(r"(?m)^ +(?:grader|\S*python\S*) .*", "a command for this shell", output)
    return output.replace("1,2\\r", "1,2").split("\n")  # The table's CRLF is read as a newline.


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
    verdicts = [verdict for *_, verdicts in PROGRAMS.values() for verdict in verdicts]
    assert [case["verdict"] for case in graded["Zoë W"]["cases"]] == verdicts

    reports = [snapshot(work.folder / name) for name in ("win", "linux")]
    assert sorted(path.name for path in reports[0]) == sorted(path.name for path in reports[1])
    assert work.read("win/grades.csv") == work.read("linux/grades.csv")
    assert re.search(r'href="staff/Zo[^"\\]*\.html', work.read("win/index.html"))
    assert "Name? <kbd>Zoë</kbd>" in work.read("win/students/Zoë W.html")

    arguments = "check", "hw", "class/Zoë W", "--all"
    done, linux = wine.grader(*arguments, cwd=work.folder), work.cli(*arguments)
    assert (done.returncode, comparable(done.stdout)) == (1, comparable(linux.stdout))
    assert "syntax.py, line 2: '(' was never closed" in done.stdout
    assert 'it asks "Name?" again' in done.stdout


def test_advice_names_the_lines_that_it_names_on_linux(work):
    sums = {"1": "1\n", "3": "6\n", "5": "15\n"}
    cases = [{"program": "total", "stdin": n, "stdout": total} for n, total in sums.items()]
    cases.append({"program": "crash", "stdin": "2", "stdout": "1"})
    work.suite({"advice": True, "compare": "exact", "limits": ROOMY, "cases": cases})
    total = "total = 0\r\nfor i in range(int(input())):\r\n    total += i\r\nprint(total)\r\n"
    work.write({"total.py": total, "crash.py": PROGRAMS["crash"][2]} | HELPER, "sample")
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
