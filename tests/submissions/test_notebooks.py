"""This module tests notebooks as submissions and as the reference."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import prepare, said, zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.explain.locations import student_location
from grader.submissions.notebooks.magics import as_python
from grader.submissions.notebooks.module import as_module, authors_code, joined

pytestmark = pytest.mark.usefixtures("confinable")
DOUBLE = "def double(n):\n    return 2 * n"
PROGRAM = "print(2 * int(input()))"
DOUBLES = {"cases": [{"name": "one", "stdin": "4", "stdout": "8"}]}


def notebook(*cells, language="python", output=""):
    """Return a notebook with a text cell and an empty cell before each of these."""
    entries = []
    for cell in cells:
        outputs = [{"output_type": "stream", "name": "stdout", "text": output}]
        entries += [
            {"cell_type": "markdown", "source": ["# Task"]},
            {"cell_type": "code", "source": []},
            {"cell_type": "code", "source": cell.splitlines(True), "outputs": outputs},
        ]
    metadata = {"kernelspec": {"name": "kernel", "language": language}}
    return json.dumps({"cells": entries, "metadata": metadata, "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%pip install otter\n!ls -l (\nx = 1", "pass\npass\nx = 1"),
        ("if a:\n    !echo it's \\\n       more\n    b", "if a:\n    pass\n\n    b"),
        ("files = !ls\nhere = %pwd", "files = []\nhere = []"),
        ("%time x = f()\ny = %time f()\n%timeit -n 5 f()", "x = f()\ny = f()\npass"),
        ("len?\n?len\nnp.sum??\npip install numpy", "pass\npass\npass\npass"),
        ("\n%%time\n!ls\nx = 1", "\n# %%time\npass\nx = 1"),
        ("%%bash\nls (", "# %%bash"),
        ("  a = 1\r\n  if a:\r\n    !ls", "a = 1\nif a:\n  pass"),
        ("x = (7\n%y)\nz = 7 \\\n%y\nw = (a\n!= b)", None),
        ("s = '''\n!ls\n%d\nwhy?\n'''\nt = 'a = !b'  # why?", None),
        ("a %= b\nc = d != e\nf = '''''' + '\\''", None),
        ("s = '(' # (\n!ls", "s = '(' # (\npass"),
    ],
)
def test_only_ipythons_own_lines_are_rewritten(cell, python):
    assert as_python(cell) == (python or cell)


_TEXT = st.text("%!?=\\'\"#([ a\n", max_size=12)


@given(st.lists(st.tuples(_TEXT, st.sampled_from(['"""', "'''"]), st.booleans()), max_size=4))
def test_strings_and_continued_lines_survive_between_magics(parts):
    plain, mixed = [], []
    for text, quote, has_magic in parts:
        escaped = text.replace("\\", "\\\\").replace(quote[0], "\\" + quote[0])
        statement = f"x = ({quote}{escaped}{quote}\n%y)"
        plain += [statement, "pass"] if has_magic else [statement]
        mixed += [statement, "!echo '("] if has_magic else [statement]
    ast.parse("\n".join(plain))
    assert as_python("\n".join(mixed)) == "\n".join(plain)


@given(st.lists(st.text(), min_size=1, max_size=3))
def test_any_cells_give_a_module_that_compiles_and_gives_their_code_back(cells):
    code = joined("hw.ipynb", map(as_python, cells))
    assert authors_code(as_module(code)) == code
    ast.parse(as_module(code))


def test_a_class_hands_in_notebooks_in_every_shape(work):
    right, wrong = notebook("%matplotlib inline", PROGRAM), notebook("print(0)")
    old = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": [PROGRAM]}]}]}
    helper = f"{DOUBLE}\nif __name__ == '__main__':\n    print(double(1))"
    uses_helper = "from helper import double\nprint(double(int(input())))"
    full = {
        "plain.ipynb": right,
        "bom.ipynb": b"\xef\xbb\xbf" + right.replace("\n", "\r\n").encode(),
        "old.ipynb": json.dumps(old),
        "huge.ipynb": notebook(PROGRAM, output="x" * 20_000_000),
        "zipped.zip": zipped({"a/hw.zip": zipped({"hw.ipynb": right, "hw.pdf": "%PDF"})}),
        "exported/HW 1.ipynb": right,
        "exported/hw_1.py": "# In[1]:\nget_ipython().system('ls')",
        "checkpoint/hw.ipynb": right,
        "checkpoint/.ipynb_checkpoints/hw-checkpoint.ipynb": wrong,
        "helper/Copy of hw.ipynb": notebook(uses_helper),
        "helper/helper.py": helper,
        "writes.ipynb": notebook(f"%%writefile helper.py\n{helper}", uses_helper),
        "random.ipynb": notebook("import random\nrandom.seed(1)", PROGRAM),
        "scratch/sum.py": PROGRAM,
        "scratch/Untitled.ipynb": notebook("import sum\nprint(0)"),
        "namesake/hw.py": PROGRAM,
        "namesake/hw.ipynb": wrong,
    }
    refused = {
        "cut.ipynb": (right[:100], "The notebook cut.ipynb is damaged"),
        "list.ipynb": ("[1]", "is damaged"),
        "merge.ipynb": ("{\n<<<<<<< HEAD\n", "unfinished Git merge"),
        "r.ipynb": (notebook("x <- 1", language="R"), "is written in R"),
        "empty.ipynb": (notebook(), "has no code"),
        "two.zip": (zipped({"a.ipynb": right, "b.ipynb": wrong}), "a.ipynb or b.ipynb"),
    }
    work.write({"solution.ipynb": right}, "hw")
    work.suite({"reference": "solution.ipynb", "cases": [{"stdin": "4"}]})
    work.write(full | {name: text for name, (text, _) in refused.items()}, "class")
    work.grade_here("class")
    ids = {name: re.split("[./]", name)[0] for name in (*full, *refused)}
    assert work.scores() == {ids[name]: int(name in full) for name in ids}
    found = work.submissions()
    for name, (_, reason) in refused.items():
        assert reason in json.dumps(found[ids[name]])
    assert "Used the notebook, and not its copy hw_1.py." in found["exported"]["notes"]
    assert "Used hw.py, and not the notebook of the same name." in found["namesake"]["notes"]


def test_a_platforms_download_keeps_the_notebooks_name(work):
    work.suite(DOUBLES)
    files = {
        "leeann_101_9001_hw1-1.ipynb": notebook(PROGRAM),
        "kimbo_102_9002_hw1.ipynb": notebook("x = 0", "1 / x"),
    }
    work.write({"class.zip": zipped(files)})
    work.grade_here("class.zip")
    assert work.scores() == {"101": 1, "102": 0}
    assert "at hw1.ipynb, cell 2, line 1" in json.dumps(work.submissions()["102"])


def test_as_a_program_it_stops_at_the_first_error_and_names_the_cell(work):
    start = (
        "from IPython.display import HTML, display\nimport asyncio, os\ndisplay(HTML('x'))\n"
        "get_ipython().system('ls')\nawait asyncio.sleep(0)\nprint(os.environ['MPLBACKEND'])\n5"
    )
    cells = start, "%%capture\nprint('no')", "!ls\ndef f(n):\n    return 1 / n", "f(int(input()))"
    suite = {"cases": [{"stdin": "0", "stdout": "x"}, {"stdin": "1", "stdout": "x"}]}
    files = {"hw1.ipynb": notebook(*cells, "print('end')", "x = 1\nif x", "print('never')")}
    crash, typo = work.grade(files, suite).cases
    assert "at hw1.ipynb, cell 3, line 3: it divided by zero" in said(crash)
    assert '"hw1.ipynb, cell 3", line 3, in f\n    return 1 / n' in crash.evidence.stderr
    assert "hw1.py" not in crash.evidence.stderr
    assert "<notebook>" not in crash.evidence.stderr
    assert (crash.evidence.actual, typo.evidence.actual) == ("Agg\n", "Agg\nend\n")
    assert "at hw1.ipynb, cell 6, line 2: SyntaxError" in said(typo)


FAILING_CELLS = (
    "import no_otter\nimport math\ngrader = no_otter.Notebook()",
    "def half(n)\n    return n / 2",
    "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        pass",
    "exit()",
    f"grader.check('q1')\n{DOUBLE}\ndef root(n): return math.isqrt(n)\ndef ask(): return input()",
    "table = open('gone.csv').read()",
)


def test_a_cell_that_fails_on_import_loses_only_its_own_names(work):
    cases = [
        {"call": "double(root(9))", "returns": 6},
        {"call": "ask()", "stdin": "typed", "returns": "'typed'"},
        {"call": "half(4)", "returns": 2},
        {"call": "table", "returns": "'a'"},
    ]
    grade = work.grade({"hw1.ipynb": notebook(*FAILING_CELLS)}, {"cases": cases})
    assert [case.score for case in grade.cases] == [1, 1, 0, 0]
    assert "at hw1.ipynb, cell 2, line 1" in said(grade.cases[2])
    assert "half is not defined, because of this line: SyntaxError" in said(grade.cases[2])
    assert "at hw1.ipynb, cell 6, line 1" in said(grade.cases[3])
    found = re.findall(r"cell (\d), line (\d) while .*?: ([\w ]+)", " ".join(grade.notes))
    assert found == [
        ("1", "1", "ModuleNotFoundError"),
        ("2", "1", "SyntaxError"),
        ("3", "3", "it asks for input"),
        ("4", "1", "it ends the program"),
        ("6", "1", "FileNotFoundError"),
    ]


def test_skipped_cells_are_reported_when_all_cases_pass_and_hold_no_hidden_data(work):
    cells = DOUBLE, "open('public.txt')", "raise ValueError(open('secret.txt').read())"
    case = {"call": "double(1)", "returns": 2}
    hidden = case | {"hidden": True, "files": {"secret.txt": "987654"}}
    suite = {"cases": [hidden, case | {"files": {"public.txt": ""}}]}
    grade = work.grade({"hw1.ipynb": notebook(*cells)}, suite)
    assert grade.score == 2
    assert grade.notes[0].startswith("Skipped hw1.ipynb, cell 3, line 1")
    assert "987654" not in str(grade.notes)


def test_pytest_can_import_the_notebook_and_its_frames_give_the_cell(work):
    tests = (
        "import pytest\nfrom hw1 import *\n"
        "def test_double(): assert double(2) == 4\n"
        "def test_half(): pytest.raises(Exception, half, None)\n"
    )
    module = as_module(joined("hw1.ipynb", map(as_python, FAILING_CELLS)))
    work.write({"hw1.py": module, "test_hw1.py": tests})
    command = [sys.executable, "-m", "pytest", "-q", "--tb=native", "-p", "no:cacheprovider"]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=work.folder, env=env, capture_output=True, text=True)
    assert "1 failed, 1 passed" in done.stdout
    frames = re.findall(r'File "(.*)", line (\d+)', done.stdout)
    located = [student_location(file, line, [Path("hw1.py")]) for file, line in frames]
    assert list(filter(None, located)) == ["hw1.ipynb, cell 2, line 1"]


def test_verify_mutates_a_reference_notebook_and_names_the_cell(work):
    work.write({"solution.ipynb": notebook("!ls", "def f(n):\n    return n * 2")}, "hw")
    work.suite({"reference": "solution.ipynb", "cases": [{"call": "f(2)"}]})
    assert "solution.ipynb, cell 2, line 2" in work.cli("verify", "hw", "--mutate").stdout


def test_a_suite_without_python_takes_no_notebook(work):
    prepared = prepare(work.load(DOUBLES | {"languages": ["shell"]}), work.session)
    grade = work.grade_prepared(work.write({"hw.ipynb": notebook(PROGRAM)}, "sample"), prepared)
    assert "holds only hw.ipynb. Hand in source code (.sh)." in grade.problem


def test_notebooks_serve_as_named_programs_and_as_starter_files(work):
    stub, right = "def double(n):\n    pass", notebook(DOUBLE)
    work.write({"one.ipynb": notebook(stub), "two.py": stub}, "hw/start")
    case = {"call": "double(2)", "returns": 4}
    cases = [case | {"program": "one.ipynb"}, case | {"program": "two", "points": 2}]
    work.suite({"starter": "start", "cases": cases})
    files = {
        "both/one.ipynb": notebook("import no_otter", DOUBLE),
        "both/two.ipynb": right,
        "beside/one.ipynb": notebook(stub),
        "beside/one (1).ipynb": right,
        "beside/two.py": stub,
        "beside/two.ipynb": right,
        "packed/one.ipynb": right,
        "packed/more.zip": zipped({"two.ipynb": right}),
        "damaged/one.ipynb": right[:50],
        "damaged/two.py": DOUBLE,
    }
    work.write(files, "class")
    work.grade_here("class")
    assert work.scores() == {"both": 3, "beside": 3, "packed": 3, "damaged": 2}
    notes = {name: " ".join(each["notes"]) for name, each in work.submissions().items()}
    assert "Skipped one.ipynb, cell 1, line 1" in notes["both"]
    assert "The notebook one.ipynb is damaged" in notes["damaged"]


def test_a_notebook_as_the_reference_says_what_students_must_define_and_raise(work):
    own = "def gcd(a, b): return 6\ndef sum(xs): return 3"
    raises = "def f():\n    raise ValueError"
    work.write({"solution.ipynb": notebook(own, raises)}, "hw")
    calls = [{"call": each} for each in ("gcd(12, 18)", "sum([gcd(1, 1)])", "f()")]
    suite = {"reference": "solution.ipynb", "cases": calls}
    assert work.grade({"a.py": f"{own}\n{raises}"}, suite).score == 3
    borrowed = work.grade({"a.py": "from math import *\ndef f(): ..."}, suite)
    assert borrowed.score == 0 and "has no gcd to call" in said(borrowed.cases[0])


def test_a_notebook_is_known_by_its_own_name_among_several_programs(work):
    cases = [{"program": name, "call": "double(2)", "returns": 4} for name in ("one", "two")]
    files = {"Copy of one.ipynb": notebook(DOUBLE), "other.ipynb": notebook("x = 1")}
    grade = work.grade(files, {"cases": cases})
    assert [case.verdict for case in grade.cases] == ["passed", "build_failed"]
    assert "has Copy of one.ipynb and other.ipynb." in said(grade.cases[1])
    assert "other.ipynb might be it" in grade.check_by_hand[0]
