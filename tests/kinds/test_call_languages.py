"""This module tests that calls keep the same promises in all five languages."""

import sys
from typing import NamedTuple

import pytest
from harness import kinds, need, prepare, said, shown
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import UserError
from grader.core.languages import built_in
from grader.core.results import Verdict
from grader.kinds.call.code import CallCode, blank, outline, syntax_fault, with_names
from grader.kinds.call.compiled import first_errors

pytestmark = pytest.mark.slow

GCD = {"call": "gcd(12, 18)", "returns": 6}
STRICT = "-Wall -Wextra -Werror -pedantic"


class Example(NamedTuple):
    tool: str
    file: str
    code: str  # Line 2 crashes.
    sorting: str  # a setup that prints, and leaves xs as [1, 3]
    values: dict
    none: str
    exception: str = ""  # a base class of what check(-1) raises
    flags: str = ""


EXAMPLES = {
    "python": Example(
        "python3",
        "maths.py",
        """class Negative(ValueError): pass
def crash(n): return [][n]
def gcd(a, b): return gcd(b, a % b) if b else a
def half(n): return n / 2
def nothing(): return None
def greet(name): print("Hi", name)
def order(xs): print("sorting"); xs.sort()
def check(n):
    if n < 0: raise Negative("negative")
    return n
print("loading")
""",
        "xs = [3, 1]\nfor _ in range(2):\n    order(xs)\nassert xs",
        {"[half(1), true, null]": "[0.5, True, None]"},
        "None",
        "ValueError",
    ),
    "java": Example(
        "javac",
        "Maths.java",
        """package school.hw; public final class Maths {
    static int crash(int n) { return (new int[0])[n]; }
    static class Negative extends IllegalArgumentException {}
    static { System.out.println("loading"); }
    private static final int TEN = 10;
    private static int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
    static double half(int n) { return n / 2.0; }
    static String nothing() { return null; }
    static void greet(String name) { System.out.println("Hi " + name); }
    static void order(int[] xs) { System.out.println("sorting"); java.util.Arrays.sort(xs); }
    static int check(int n) { if (n < 0) throw new Negative(); return n; }
    static <T> T same(T value) { return value; }
    public static void main(String[] args) { System.exit(3); }
}""",
        "int[] xs = null; xs = new int[] {3, 1}; order(xs)",
        {
            "same(new Object[] {0.1f, 'x', 2L, true, new int[][] {{TEN}}, \"\\u00e9\\n\"})": (
                "[0.1, 'x', 2, True, [[10]], 'é\\n']"
            ),
            'same(Map.of("a", List.of(1e20), "b", Set.of(1, 2)))': "{'a': [1e20], 'b': {1, 2}}",
        },
        "null",
        "java.lang.RuntimeException",
        "-Xlint:all,-serial -Werror",
    ),
    "c": Example(
        "gcc",
        "maths.c",
        """#include <stdio.h>
int crash(int n) { int *p = NULL; return p[n]; }
static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
double half(int n) { return n / 2.0; }
char *nothing(void) { return NULL; }
void greet(const char *name) { printf("Hi %s\\n", name); }
void order(int *xs) { int t = xs[0]; puts("sorting"); xs[0] = xs[1]; xs[1] = t; }
int lcm(int a, int b);
int main(void) { printf("%d", lcm(gcd(1, 2), 3)); }
""",
        "int xs[] = {3, 1}; order(xs)",
        {
            "(float)half(1) / 5": "0.1",
            "gcd(4, 2)": "true",
            "(bool)gcd(0, 0)": "false",
            "(char)gcd(65, 0)": "'A'",
            "(long[2][1]){{gcd(1, 0)}, {-2}}": "[[1], [-2]]",
            '(const char *[]){"é\\"", nothing()}': "['é\"', None]",
            "(char[4]){'a', gcd(0, 0), 'b'}": "'a'",
        },
        "NULL",
        flags=f"{STRICT} -std=c99",
    ),
    "cpp": Example(
        "g++",
        "maths.cpp",
        """#include <iostream>
int crash(int n) { int *p = nullptr; return p[n]; }
using namespace std;
struct Negative : invalid_argument { Negative() : invalid_argument("negative") {} };
long gcd(long a, long b) { return b ? gcd(b, a % b) : a; }
double half(int n) { return n / 2.0; }
int *nothing() { return nullptr; }
void greet(string name) { cout << "Hi " << name << endl; }
template <class T> void order(T &xs) { cout << "sorting"; swap(xs[0], xs[1]); }
int check(int n) { if (n < 0) throw Negative(); return n; }
template <class T> T same(T value) { return value; }
int main() { cout << gcd(1, 2); }
""",
        "vector<int> xs{3, 1}; order(xs)",
        {
            'same(map<string, pair<float, char>>{{"a", {0.1f, 65}}})': "{'a': [0.1, 'A']}",
            "same(array<optional<set<int>>, 2>{set<int>{2, 1}, nullopt})": "[{1, 2}, None]",
            "same(vector<bool>{true})": "[True]",
        },
        "nullptr",
        "std::logic_error",
        STRICT,
    ),
    "javascript": Example(
        "node",
        "maths.js",
        """class Negative extends RangeError {}
function crash(n) { return [][n].x; }
const gcd = (a, b) => (b ? gcd(b, a % b) : a);
async function half(n) { return n / 2; }
function nothing() { return null; }
function greet(name) { console.log("Hi", name); }
function order(xs) { console.log("sorting"); xs.sort(); }
function check(n) { if (n < 0) throw new Negative("negative"); return n; }
console.log("loading");
if (require.main === module) process.exit(3);
""",
        "const xs = [3, 1]; order(xs)",
        {
            "[gcd(2n ** 70n, 0n), undefined, new Float32Array([0.1])]": f"[{2**70}, None, [0.1]]",
            "({1: new Set([gcd(1, 0)]), a: new Map([[2, true]])})": "{1: {1}, 'a': {2: True}}",
        },
        "null",
        "RangeError",
    ),
}


def by_name(grade):
    return {case.name: case for case in grade.cases}


def assert_all_pass(grade):
    assert grade.passed == len(grade.cases), [shown(c) for c in grade.cases if c.findings]


@pytest.mark.parametrize("language", EXAMPLES)
@pytest.mark.usefixtures("verdicts_only")
def test_every_language_keeps_the_contract(work, language):
    example = EXAMPLES[language]
    need(example.tool)
    right = [
        GCD | {"stdout": ""},
        {"call": "half(3)", "returns": 1.5},
        {"call": "nothing()", "returns": "null"},
        {"call": 'greet("Sam")', "stdout": "Hi Sam"},
        {"setup": example.sorting, "call": "xs", "returns": "[1, 3]", "stdout": ""},
        *({"call": call, "returns": value} for call, value in example.values.items()),
    ]
    wrong = {
        "value": {"call": "nothing()", "returns": 1},
        "printed": {"call": 'greet("Sam")', "returns": "'Hi Sam'"},
        "crash": {"call": "crash(1)", "returns": 1},
        "setup": {"setup": "crash(1)", "call": "half(2)", "returns": 1},
    }
    if raises := example.exception:
        right += [{"call": "check(-1)", "raises": n} for n in (raises, "Negative", "ValueError")]
        wrong |= {
            "none": {"call": "check(2)", "raises": raises},
            "other": {"call": "check(-1)", "raises": "EmptyStack"},
            "early": {"setup": "check(-1)", "call": "check(-1)", "raises": raises},
        }
    cases = right + [keys | {"name": name} for name, keys in wrong.items()]
    settings = {"flags": example.flags} if example.flags else {}
    suite = {"languages": {language: settings}, "cases": cases}
    grade = work.grade({example.file: example.code}, suite)
    assert [shown(case) for case in grade.cases[: len(right)] if case.findings] == []
    assert (grade.passed, grade.builds, grade.check_by_hand) == (len(right), 1, ())
    results = by_name(grade)
    assert f"returns {example.none}, but 1" in said(results["value"])
    assert kinds(results["printed"]) == ["printed_not_returned"]
    assert results["crash"].verdict is Verdict.CRASHED
    if language not in ("c", "cpp"):  # These get their line from the sanitizers.
        assert f"{example.file}, line 2" in said(results["crash"])
    assert "in_setup" in kinds(results["setup"])
    if raises:
        assert "returns 2, but it must" in said(results["none"])
        assert "s Negative, but it must" in results["other"].findings[0].message
        assert "in_setup" in kinds(results["early"])
    assert "caller" not in "".join(map(shown, grade.cases)).lower()


@pytest.mark.parametrize("language", EXAMPLES)
@pytest.mark.usefixtures("verdicts_only")
def test_a_missing_or_unfit_function_loses_only_its_own_cases(work, language):
    example = EXAMPLES[language]
    need(example.tool)
    cases = [
        GCD,
        {"name": "missing", "call": "halve(4)", "returns": 2},
        {"name": "again", "call": "halve(6)", "returns": 3},
        {"name": "declared", "call": "lcm(4, 6)", "returns": 12},
        {"name": "unfit", "call": "gcd(5)", "returns": 1},
        {"name": "library", "call": "abs(-1)", "returns": 1},
    ]
    grade = work.grade({example.file: example.code}, {"cases": cases})
    results = by_name(grade)
    assert [case.score for case in grade.cases] == [1, 0, 0, 0, 0, 0]
    assert grade.builds <= 3
    for name in ("missing", "again"):
        assert "no halve to call. You have half" in said(results[name])
    assert "no lcm to call" in said(results["declared"])
    assert "no abs to call" in said(results["library"])
    assert language == "javascript" or "gcd" in said(results["unfit"])


@pytest.mark.usefixtures("verdicts_only")
def test_hidden_calls_stay_out_of_the_visible_build_and_of_messages(work):
    need("gcc")
    code = """#include <stdlib.h>
int gcd(int a, int b) { return 6; }
int look(void) { return system("grep -rq 'zebr[a]' .") / 256; }"""
    hidden = [GCD | {"call": call, "hidden": True} for call in ('gcd("zebra"[0], 1)', "zebra(1)")]
    suite = {"cases": [{"call": "look()", "returns": 1}, *hidden]}
    grade = work.grade({"a.c": code}, suite)
    assert [case.score for case in grade.cases] == [1, 1, 0]
    assert "zebra" not in repr(grade)
    alone = prepare(work.load(suite).select(["case 2"]), work.session)
    assert work.grade_prepared(work.folder / "sample", alone).passed == 1
    broken = work.grade({"a.c": code.rstrip("}")}, suite)
    assert all("does not compile at a.c, line 3" in said(case) for case in broken.cases)
    assert "zebra" not in repr(broken)


SEVERAL_FILES = {
    "point.h": "typedef struct { int x; } Point;\n",
    "a.c": '#include "point.h"\nstatic int one(void) { return 1; }\nint two(void);\n'
    "Point make(int x) { Point p = {x * one() * two()}; return p; }",
    "lib/b.c": '#include "point.h"\nstatic int one(void) { return ONE; }\n'
    "double half(Point p) { return p.x / 4.0 * one(); }\nint crash(int *p) {\nreturn *p; }",
    "main.c": '#include <stdio.h>\nint two(void) { return 2; }\nint main(void) { puts("ok"); }',
    "Makefile": "CFLAGS = -DONE=1 -I.\nmain: main.c a.c lib/b.c\n\t$(CC) $(CFLAGS) -o $@ $^",
}


def test_calls_mix_with_other_cases_a_makefile_and_support_files(work):
    need("gcc", "make")
    work.write({"three.c": "double three(void) { return 3; }"}, "hw")
    cases = [
        {"stdout": "ok"},
        {"setup": "Point p = make(three())", "call": "half(p)", "returns": 1.5},
        {"call": "crash(NULL)", "returns": 1},
    ]
    grade = work.grade(SEVERAL_FILES, {"support": ["three.c"], "cases": cases})
    assert [case.score for case in grade.cases] == [1, 1, 0], list(map(shown, grade.cases))
    assert "at lib/b.c, line 5: it used a null pointer" in said(grade.cases[2])


@pytest.mark.parametrize(
    ("tool", "files", "setup"),
    [
        ("g++", {"g.hpp": "template <class T> T gcd(T a, T b) { return b - a; }"}, ""),
        ("gcc", {"g.h": "int gcd(int a, int b) { return six; }", "hello.c": "int main() { oops }",
                 "g2.c": 'extern int six;\n#include "g.h"', "main.c": "int six = 6; main() {}"},
         ""),
        ("javac", {"A.java": "class A { static int gcd(int a, int b) { return B.SIX; } }",
                   "B.java": "class B { static int SIX; }", "Old.java": "class Old {"},
         "int n = 0; while (n < 6) n++; B.SIX = n"),
        ("node", {"g.mjs": "import {six} from './h.mjs'; const gcd = () => six; console.log(1)",
                  "h.mjs": "export const six = 6"}, ""),
        ("node", {"g.js": "'use strict'; module.exports = { gcd() { return 6; } }"}, ""),
    ],
)  # fmt: skip
def test_a_function_is_found_however_the_program_is_laid_out(work, tool, files, setup):
    need(tool)
    assert_all_pass(work.grade(files, {"cases": [GCD | {"setup": setup, "stdout": ""}]}))


def test_javascript_that_reads_while_it_loads_is_told_where(work):
    need("node")
    code = "function gcd() {}\nconst text = require('fs').readFileSync(0, 'utf8');"
    assert "At g.js, line 2, your file asks for input" in said(work.case(code, "g.js", **GCD))


@pytest.mark.parametrize("language", ["python", "c", "javascript"])
def test_a_syntax_error_in_a_call_costs_the_student_nothing(work, language):
    example = EXAMPLES[language]
    need(example.tool)
    suite = {"cases": [GCD, {"call": "gcd(1 +, 2)", "returns": 1}]}
    grade = work.grade({example.file: example.code}, suite)
    assert [case.verdict for case in grade.cases] == [Verdict.PASSED, Verdict.ERROR]
    work.write({example.file: example.code}, "hw")
    with pytest.raises(UserError, match=r"not (valid|a Python)"):
        work.grade({example.file: example.code}, suite | {"reference": example.file})


def test_the_reference_supplies_only_a_deliberate_exception(work):
    need("node")
    work.write(
        {"right.py": EXAMPLES["python"].code.replace("raise Negative", "raise ValueError")}, "hw"
    )
    work.write({"right.js": EXAMPLES["javascript"].code, "wrong.py": "def check(n): return n"})
    inputs = {
        "call": "check(int(input()))",
        "generate": {"inputs": [{"stdin": "-1"}, {"stdin": "1"}]},
    }
    work.suite({"reference": "right.py", "cases": [{"name": "one", "call": "check(-1)"}, inputs]})
    assert 'In "one", the reference raises ValueError' in work.cli("verify", "hw").stdout
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    assert work.read("pack/suite.yaml").count("raises: ValueError") == 2
    assert work.cli("check", "pack", "hw/right.py").returncode == 0
    assert work.cli("check", "pack", "right.js", "--case", "one").returncode == 0
    assert "must raise ValueError" in work.cli("check", "pack", "wrong.py").stdout
    with pytest.raises(UserError, match="the reference fails"):
        work.grade({"a.py": ""}, {"reference": "right.py", "cases": [{"call": "crash(1)"}]})


def test_a_wrong_signature_does_not_satisfy_raises(work):
    cases = [{"call": "f(1)", "raises": "TypeError"}, {"call": "f.x()", "raises": "Exception"}]
    assert work.grade({"a.py": "def f(): pass"}, {"cases": cases}).passed == 0


def test_calls_use_the_students_variables_and_imports_and_numpy_arrays(work):
    code = "import numpy as np\nprice = {'mint': 4.5}\ngrid = np.arange(4).reshape(2, 2)\nn = 1"
    cases = [
        {"call": 'np.isclose(price["mint"], 4.5)', "returns": True},
        {"call": "grid / 2", "returns": "[[0, 0.5], [1, 1.5]]"},
        {
            "setup": "n = n + 1\nfor row in grid:\n    assert len(row) == n",
            "call": "n",
            "returns": 2,
        },
        {"setup": "import a", "call": "len(a.price)", "returns": 1},
        {"setup": "x = 1\nassert n == 5", "call": "n", "returns": 1},
    ]
    languages = {"python": {"run": [sys.executable, "{main}"], "reads": [sys.prefix]}}
    grade = work.grade({"a.py": code}, {"languages": languages, "cases": cases})
    assert [case.score for case in grade.cases] == [1, 1, 1, 1, 0], list(map(shown, grade.cases))
    assert "The setup had reached: assert n == 5" in said(grade.cases[-1])


@pytest.mark.parametrize(
    ("keys", "languages"),
    [
        (GCD, "c cpp java javascript make python"),
        ({"call": "f('\\n', true)"}, "c cpp java javascript make python"),
        ({"call": "f(1)", "raises": "E"}, "cpp java javascript make python"),
        ({"call": "f([1, 2], 'ab')"}, "javascript python"),
        ({"call": "[f(x) for x in range(3)]"}, "python"),
        ({"call": "sorted(f())"}, "python"),
        ({"call": "f(new int[] {1}, List.of(2))"}, "java"),
        ({"setup": "std::vector<int> v = {1}", "call": "f(v)"}, "cpp make"),
        ({"setup": "int n = 1", "call": "f(&n)"}, "c cpp make"),
        ({"call": "f(x => x)"}, "javascript"),
    ],
)
def test_a_call_supports_the_languages_that_it_is_written_in(work, keys, languages):
    kind = work.load({"cases": [keys | {"stdout": ""}]}).cases[0].kind
    assert [name for name, each in built_in().items() if kind.supports(each)] == languages.split()


PIECES = [*"(){}[]\"'`\\/*,;=.\n a1", "//", "namespace a {", "f(", ":1:2: error: ", "grader_call_1"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_can_be_scanned_and_keeps_its_places(text):
    flat = outline(blank(text))
    assert list(map(len, flat.split("\n"))) == list(map(len, text.split("\n")))
    assert with_names(text, lambda name, _is_called: name) == text
    assert all(name in text for name in CallCode("", text).names)
    assert isinstance(syntax_fault(text), str)
    assert bool(first_errors(text)) <= ("error" in text)
