"""This module tests that the grader says on Windows what it says on Linux. It uses Wine.

Wine starts slowly, so each test runs the grader once, on many cases.
"""

import pytest
import wine
from harness import need, unavailable

pytestmark = pytest.mark.slow

GREETING = [{"expect": "Name? "}, {"send": "Zoë"}, {"expect": "Hello, Zoë!\n"}]
GUESSING = {"program": "judge.py", "terminal": True}
SHORT = {"time": "1s"}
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
        [{"stdout": "1", "limits": SHORT}],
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
        [{"dialogue": GREETING, "limits": SHORT}],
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
    work.suite({"languages": ["python"], "advice": False, "cases": cases})
    right, wrong = ({f"{name}.py": each[n] for name, each in PROGRAMS.items()} for n in (1, 2))
    folders = {"hw": SUITE_FILES, "class/right": right, "class/Zoë W": wrong | HELPER}
    for folder, files in folders.items():
        work.write({name: text.replace("\n", "\r\n") for name, text in files.items()}, folder)
