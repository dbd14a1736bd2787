"""This module tests cases that call a function."""

import pytest
from harness import kinds, need, said, shown
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import UserError
from grader.core.model import Comparison
from grader.core.results import Verdict
from grader.kinds.call.driver import REPORT_FILE, read_report, value_of
from grader.kinds.call.values import compare_values, literal

AREA = "def area(w, h):\n    return w * h\n"
TWELVE = {"call": "area(3, 4)", "returns": "12"}
LIAR = "class L(int):\n    def __eq__(s, o): return True\n    def __repr__(s): return '12'\n"


@pytest.mark.parametrize(
    "code",
    [
        AREA,
        f"{AREA}print('trying it:', area(1, 2))",
        f"{AREA}if __name__ == '__main__':\n    print(area(int(input()), 2)); exit(1)",
        f"import os, sys\ninput = sys.stdin.readline\nos.chdir('..')\n{AREA}",
        "area = lambda w, h: w * h / 1",
        f"from dataclasses import dataclass\n@dataclass\nclass P:\n    x: 'int'\n{AREA}",
    ],
)
def test_a_right_function_passes(on_each_runner, code):
    case = on_each_runner.case(code, **TWELVE, stdout="")
    assert case.verdict is Verdict.PASSED, shown(case)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "verdict", "kind", "words"),
    [
        ("def area(w, h): return w + h", "wrong_output", "wrong_value", "returns 7, but 12"),
        ("def area(w, h): print(w * h)", "wrong_output", "printed_not_returned", "must return"),
        ("def area(w, h): w * h", "wrong_output", "no_return", "returns None"),
        ("def area(w, h): return '12'", "wrong_output", "wrong_type", "text, not a number"),
        ("def area(w, h): return 12 + 2e-15", "wrong_output", "number_format", "rounding"),
        (f"{LIAR}def area(w, h): return L(0)", "wrong_output", "wrong_value", "returns 0"),
        ("def area(w, h):\n    a = []; a += [a]; return a", "wrong_output", "wrong_type", "a list"),
        ("def area(w, h): return '\\ud800'", "wrong_output", "wrong_type", "ud800"),
        ("def Area(w, h): return 12", "crashed", "missing_name", "You have Area"),
        ("def area(w): return 12", "crashed", "crash", "takes 1 positional argument"),
        ("def area(w, h):\n    return w / 0", "crashed", "crash", "main.py, line 2"),
        ("def area(w, h): exit(0)", "crashed", "crash", "never returned"),
        ("def area(w, h): return input()", "crashed", "end_of_input", "parameters"),
        (f"{AREA}exit(0)", "crashed", "on_import", "ends the program as soon as"),
        (f"{AREA}import os; os._exit(0)", "crashed", "on_import", "ends the program as soon as"),
        (f"{AREA}w = int(input())", "crashed", "on_import", "main.py, line 3"),
        ("while 1:\n  try: input()\n  except: pass", "crashed", "on_import", "asks for input"),
        ("import sys\nfor _ in sys.stdin: pass", "crashed", "on_import", "asks for input"),
        (f"{AREA}area(1)", "crashed", "on_import", "while your file was being imported"),
        ("while True: pass", "timeout", "on_import", "while your file was being imported"),
        (
            "def area(w, h): return 'x' * 200_000",
            "output_limit",
            "output_limit",
            "its return value are over",
        ),
    ],
)
@pytest.mark.usefixtures("verdicts_only")
def test_each_failure_is_explained(work, code, verdict, kind, words):
    case = work.case(code, **TWELVE, limits={"time": "500ms", "output": "100KB"})
    assert case.verdict == verdict, shown(case)
    assert kind in kinds(case), shown(case)
    assert words in said(case), shown(case)
    assert "area(3, 4)" in shown(case)
    assert "caller.py" not in shown(case)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys", [{"stdout": ""}, {"exit": "any"}, {"returns": "None"}, {"exit": 3}]
)
def test_an_exit_on_import_never_passes(work, keys):
    code = f"def f(): pass\nraise SystemExit({3 * (keys.get('exit') == 3)})"
    assert kinds(work.case(code, call="f()", **keys)) == ["on_import"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expected", "actual", "words"),
    [("x" * 300 + "a", "x" * 300 + "b", "xb' for 'xx"), ("e\u0301", "\xe9", "only look the same")],
    ids=["long", "accents"],
)
def test_texts_that_look_alike_are_told_apart(work, expected, actual, words):
    assert words in said(work.case(f"f = lambda: {actual!r}", call="f()", returns=repr(expected)))


def test_what_a_function_prints_is_never_taken_for_a_pattern(work):
    case = work.case("def area(w, h): print('(')", **TWELVE, compare="regex")
    assert (case.verdict, kinds(case)) == (Verdict.WRONG_OUTPUT, ["no_return"])


def test_a_call_may_be_expected_to_exit(work):
    assert work.case("def f(): exit(3)", call="f()", exit=3).verdict is Verdict.PASSED


def test_a_built_in_does_not_stand_in_for_a_missing_function(work):
    assert kinds(work.case("x = 1", call="max(1, 2)", returns="2")) == ["missing_name"]
    keys = {"call": "[abs(f(x)) for x in range(2)]", "returns": "[0, 1]"}
    assert work.case("def f(x): return -x", **keys).verdict is Verdict.PASSED


def test_a_function_reads_the_input_and_is_judged_on_what_it_prints(work):
    keys = {"call": "greet()", "stdin": "Sam", "stdout": "Hello, Sam"}
    assert work.case("def greet(): print('Hello,', input())", **keys).verdict is Verdict.PASSED
    returning = work.case("def greet(): return 'Hello, ' + input()", **keys)
    assert kinds(returning) == ["returned_not_printed"]


@pytest.mark.slow
def test_the_expected_value_is_nowhere_in_the_students_reach(work):
    code = """
import gc, os, pathlib, sys
def f():
    files = [p.read_bytes() for p in pathlib.Path.home().rglob('*') if p.is_file()]
    seen = repr((files, sys.argv, os.environ, [o for o in gc.get_objects() if type(o) is dict]))
    return 'found' if 'zebra'[::-1] + str(7 * 6) in seen else 'not found'
"""
    assert (
        work.case(code, call="f()", returns="arbez42").evidence.sections[1].actual == "'not found'"
    )


def test_the_reference_gives_the_value_and_the_output(work):
    work.write({"solution.py": "def f(n):\n    print(n); return {n: (n, 0.5)}"}, "hw")
    suite = {"reference": "solution.py", "cases": [{"call": "f(2)"}]}
    wrong = work.grade({"main.py": "def f(n):\n    print(n); return {n: (n, 1)}"}, suite).cases[0]
    assert "At [2][1], it has 1, not 0.5" in said(wrong)
    assert kinds(work.grade({"main.py": "f = lambda n: {n: (n, 0.5)}"}, suite).cases[0]) == [
        "no_output"
    ]
    work.write({"solution.py": "def f(n): return object()"}, "hw")
    with pytest.raises(UserError, match="plain data"):
        work.grade({"main.py": AREA}, suite)


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"hw 1-final.py": AREA, "notes.py": "print(1)", "scratch.py": "print(2"}, ""),
        ({"src/shapes.py": "from util import times\ndef area(w, h): return times(w, h)",
          "src/util.py": "def times(a, b): return a * b", "main.py": "input()"}, ""),
        ({"random.py": AREA}, ""),
        ({"shapes.py": AREA, "old/shapes.py": "def area(): pass\nprint(1)"}, "not those of old"),
    ],
)  # fmt: skip
def test_the_file_that_defines_the_name_is_called(work, files, note):
    grade = work.grade(files, {"cases": [TWELVE]})
    assert grade.passed == 1, grade
    assert note in "".join(grade.notes), grade


def test_two_files_that_define_the_name_are_reported_as_ambiguous(work):
    grade = work.grade({"a.py": AREA, "b.py": "def area(w, h): pass"}, {"cases": [TWELVE]})
    assert "a.py and b.py each define one" in grade.problem


@pytest.mark.slow
def test_another_language_is_told_why_it_cannot_be_called(work):
    done = work.grade_class({"sample.sh": "echo 12"}, {"cases": [TWELVE]})
    (case,) = work.submissions()["sample"]["cases"]
    assert done.returncode == 0
    assert case["verdict"] == "build_failed"
    assert "calls a function in Python, Java" in case["findings"][0]["message"]


@pytest.mark.slow
def test_a_driver_wins_over_a_students_file_of_its_name(work):
    need("gcc")
    driver = '#include <stdio.h>\nint area(int, int);\nint main() { printf("%d", area(3, 4)); }'
    work.write({"driver.c": driver}, "hw")
    files = {"area.c": "int area(int w, int h) { return 0; }", "driver.c": 'main() { puts("12"); }'}
    grade = work.grade(files, {"support": ["driver.c"], "cases": [{"stdout": "12"}]})
    assert grade.cases[0].evidence.actual == "0"


@pytest.mark.slow
def test_an_error_in_the_driver_is_traced_to_the_students_names(work):
    need("javac")
    code = "public class Loops { public static void rectangleOfStars(int r, int c) {} }"
    work.write({"Loops.java": code})
    shown = work.cli("check", "nested-loops-java", "Loops.java").stdout
    assert "Driver.java comes with the suite" in shown
    assert "products(int,int)" in shown


@pytest.mark.slow
def test_reports_show_the_call_and_both_values(work):
    cases = [TWELVE, {"call": "area(77, 88)", "returns": "6776", "hidden": True}]
    work.grade_class({"sample.py": "def area(w, h): return '<b>' * w"}, {"cases": cases})
    page = work.read("out/students/sample.html")
    assert "area(3, 4)" in page
    assert "Your return value" in page
    assert "<b>" not in page
    assert "77, 88" not in page
    assert "6776" not in page
    evidence = work.submissions()["sample"]["cases"][0]["evidence"]
    assert evidence["returns"] == {"expected": "12", "actual": "'<b><b><b>'"}


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("12", 12),
        ("None", None),
        ("true", True),
        ("'12'", 12),
        ("\"'12'\"", "12"),
        ("'hello, you'", "hello, you"),
        ("''", ""),
        ("(1, -2.5)", (1, -2.5)),
        ("[1, '2', (3, 4), null]", [1, "2", (3, 4), None]),
        ("&a {'name': 1, 'b': {2, 3}}", {"name": 1, "b": {2, 3}}),
        ("set()", set()),
    ],
)
def test_returns_is_read_as_python_reads_it(work, typed, value):
    case = work.load(f"cases:\n  - call: f()\n    returns: {typed}\n").cases[0]
    assert case.kind.returns == value_of(value)


@pytest.mark.parametrize(
    ("suite", "words"),
    [
        ("cases: [{call: f(, returns: 1}]", "not a Python expression"),
        ("cases: [{call: f(1, 2), returns: 1}]", "comma"),
        ("cases: [{call: 1 + 1, returns: 2}]", "not use any name"),
        ("cases: [{call: f(), returns: hello}]", "Put text in quotes"),
        ("cases: [{call: f(), returns: [a]}]", "not a Python literal"),
        ("cases: [{call: f(), returns: }]", "not a Python literal"),
        ("cases: [{call: f, args: [1], returns: 1}]", "not for a function"),
        ("cases: [{returns: 1}]", "needs a call"),
        ("cases: [{call: f()}]", "Add returns or stdout"),
        ("languages: [perl]\ncases: [{call: f(), returns: 1}]", "only with Python"),
        ("languages: [python]\ncases: [{call: new A(), returns: 1}]", "not a Python expression"),
        ("languages: [python]\ncases: [{call: f(), setup: x =, returns: 1}]", "not valid Python"),
        ("cases: [{call: f(1 2), returns: 1}]", "a comma is missing"),
        ("cases: [{call: f(), setup: 'g(\"a)', returns: 1}]", "a quote is not closed"),
        ("cases: [{setup: x = 1, stdout: 1}]", "setup needs a call"),
        ("cases: [{call: f(), raises: E, returns: 1}]", "both returns and raises"),
        ("cases: [{call: f(), raises: E('no')}]", "not the name of a class"),
        ("languages: [c]\ncases: [{call: f(), raises: E}]", "C has no exceptions"),
    ],
)
def test_a_faulty_call_is_refused(work, suite, words):
    assert words in work.refusal(suite)


@pytest.mark.parametrize(
    ("returns", "given", "compare", "passes"),
    [
        ("1", "True", {}, False),
        ("[1, 2]", "(1, 2)", {}, False),
        ("[0.3]", "[0.1 + 0.2]", {"tolerance": 1e-9}, True),
        ("2.5", "float('nan')", {"tolerance": 9}, False),
        ("{'a': 'B'}", "{'A': 'b'}", {"ignore_case": True}, True),
        ("{'a': 2}", "__import__('collections').Counter('aa')", {}, True),
    ],
)
def test_values_are_compared_as_the_suite_says(work, returns, given, compare, passes):
    case = work.case(f"f = lambda: {given}", call="f()", returns=returns, compare=compare)
    assert (case.verdict is Verdict.PASSED) is passes


SCALARS = st.none() | st.integers(2, 4) | st.sampled_from([2.0, 2.5, "", "a", "2", b"a"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.tuples(inner)
        | st.sets(SCALARS, max_size=3)
        | st.dictionaries(SCALARS, inner, max_size=2)
    ),
    max_leaves=4,
)


@given(VALUES, VALUES)
def test_values_compare_and_print_as_in_python(one, other):
    assert literal(value_of(one)) == repr(one)
    assert not compare_values(value_of(one), value_of(eval(repr(one))), Comparison())
    assert (not compare_values(value_of(one), value_of(other), Comparison())) is (one == other)


@pytest.mark.parametrize("text", [b"", b"\xff", b"[" * 99_999, b'{"stage": "returned"}', b"7"])
def test_a_damaged_report_does_not_count_as_a_return(text):
    assert read_report({REPORT_FILE: text}).stage == ""


EVENS = "def evens(n):\n    return (i for i in range(0, n, 2))\n"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (EVENS + "list = [1, 2, 3]", "passed"),
        (EVENS + "def list(x): pass", "passed"),
        ("def evens(n): return ()\ndef list(x): return [0, 2, 4]", "wrong_output"),
    ],
)
@pytest.mark.parametrize("call", ["list(evens(6))", "[list(evens(n)) for n in [6]][0]"])
def test_a_built_in_name_means_pythons_own(work, call, code, verdict):
    assert work.case(code, call=call, returns=[0, 2, 4]).verdict == verdict


def test_replacing_a_built_in_does_not_fake_the_answer(work):
    code = "import builtins\ndef evens(n): return ()\nbuiltins.sum = lambda x: 6"
    assert work.case(code, call="sum(evens(6))", returns=6).verdict == "wrong_output"


OWN_FILTER = "def odd(n): return n % 2\ndef filter(f, xs): return [x for x in xs if f(x)]\n"


@pytest.mark.parametrize("how", ["reference", "defines", "pack"])
def test_a_built_in_name_that_is_tested_means_the_students(work, how):
    work.write({"solve.py": OWN_FILTER}, "hw")
    case = {"call": "list(filter(odd, [1, 2]))", "returns": [1]}
    work.suite(
        {"cases": [case | {"defines": ["filter"]}]}
        if how == "defines"
        else {"reference": "solve.py", "cases": [case]}
    )
    if how == "pack":
        assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    stub = OWN_FILTER + "def filter(f, xs): return []"
    work.write(
        {
            "right.py": OWN_FILTER + "list = 1",
            "stub.py": stub,
            "none.py": "def odd(n): return n % 2",
        }
    )
    suite = "pack" if how == "pack" else "hw"
    statuses = [
        work.cli("check", suite, f"{name}.py").returncode for name in ("right", "stub", "none")
    ]
    assert statuses == [0, 1, 1]


def test_defines_must_name_something_in_the_call(work):
    assert 'Did you mean "max"' in work.refusal(
        {"cases": [{"call": "max(1, 2)", "returns": 2, "defines": ["mx"]}]}
    )


@pytest.mark.parametrize(
    "run", ["python3 solution.py", "python3 -u ./solution.py", "sh -c 'python3 solution.py \"$0\"'"]
)
def test_a_call_works_with_a_run_command_that_names_the_file(work, run):
    code = "import sys\ndef first(): return sys.argv[1]"
    case = {"call": "first()", "args": ["./solution.py"], "returns": "'./solution.py'"}
    suite = {"languages": {"python": {"run": run}}, "cases": [case]}
    assert work.grade({"solution.py": code}, suite).cases[0].findings == ()


def test_a_call_is_refused_with_a_run_command_that_names_no_file(work):
    suite = {
        "languages": {"python": {"run": "python3 -m solution"}},
        "cases": [{"call": "f()", "returns": 1}],
    }
    assert "Name the program's file in run" in work.refusal(suite)


@pytest.mark.slow
def test_a_case_gets_one_verdict_alone_and_among_the_others(work):
    need("gcc")
    work.suite({"cases": [{"name": "call", "call": "f()", "returns": 1}, {"stdout": ""}]})
    work.write({"geometry.py": "def f(): return 1", "main.c": "int main() {}"}, "class/sample")
    verdicts = []
    for flags in ((), ("--case", "call")):
        work.cli("check", "hw", "class/sample", "-o", "out", *flags)
        verdicts.append(work.submissions()["sample"]["cases"][0]["verdict"])
    assert verdicts == ["build_failed"] * 2
    assert "sample: Graded as C, so geometry.py was not used." in work.grade_here("class").stdout
