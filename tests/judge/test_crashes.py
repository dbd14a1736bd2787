"""This module tests that a crash is explained in words, with the student's own file and line."""

import pytest
from harness import kinds, need, shown

from grader.core.languages import built_in
from grader.judge.explain.crashes import CAUSE_IDS, CRASH_CAUSES

C = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
CPP = "#include <iostream>\n#include <vector>\nusing namespace std;\n"
JAVA = "public class A {\n  static int f(String s) {\n    return Integer.parseInt(s);\n  }\n"
CRASHES = {
    "python": (
        {"main.py": "import lib.tool\nlib.tool.f()", "lib/tool.py": "def f():\n    return [][3]"},
        "lib/tool.py, line 2: it used an index that is out of range (IndexError",
    ),
    "python in a library": (
        {"random_.py": "import random\n\nrandom.choice([])"},
        "random_.py, line 3",
    ),
    "python recursion": ({"a.py": "def f():\n    f()\nf()"}, "a.py, line 2: it made calls nested"),
    "python, its own exception": (
        {"a.py": "class Oops(Exception): pass\nraise Oops('two\\nlines')"},
        "a.py, line 2: Oops: two.",
    ),
    "java": (
        {"A.java": JAVA + 'public static void main(String[] a) { f("x"); } }'},
        "A.java, line 3: it tried to convert text to a number, but the text is not a number "
        "(NumberFormat",
    ),
    "javascript": (
        {"a.js": "const x = {};\nx.y.z;"},
        "a.js, line 2: it used a null value",
    ),
    "go": (
        {"a.go": "package main\nfunc main() {\n\tvar a []int\n\tprintln(a[3])\n}"},
        "a.go, line 4: it used an index",
    ),
    "rust": (
        {"a.rs": 'fn main() {\n let v = vec![1];\n println!("{}", v[v.len()]); }'},
        "a.rs, line 3: it used an index",
    ),
    "ruby": ({"a.rb": "x = 0\n1 / x"}, "a.rb, line 2: it divided by zero"),
    "perl": ({"a.pl": "my $x = 0;\nprint 1 / $x;"}, "a.pl, line 2: it divided by zero"),
    "shell": ({"a.sh": "true\nno-such-thing"}, "a.sh, line 2: it used a name"),
    "c null": (
        {"my work.c": C + "int main() { int *p = 0;\n return *p; }"},
        "segmentation fault (SIGSEGV) at my work.c, line 5: it used a null pointer",
    ),
    "c division": (
        {"a.c": C + 'int main(int n, char **v) {\n printf("%d", 7 / (n - 1)); }'},
        "a.c, line 5: it divided by zero",
    ),
    "c recursion": (
        {"a.c": "int f(int n) {\n return f(n + 1) + 1; }\nint main() { return f(0); }"},
        "a.c, line 2: it made calls nested too deeply",
    ),
    "c assertion": ({"a.c": C + "int main() { assert(1 == 2); }"}, "a.c, line 4: it failed one of"),
    "c double free": (
        {"a.c": C + "int main() { char *p = malloc(9); free(p);\n free(p); }"},
        "a.c, line 5: it freed the same memory twice",
    ),
    "c++ exception": (
        {"a.cpp": CPP + "int main() { vector<int> v(2);\n return v.at(5); }"},
        "a.cpp, line 5: it used an index that is out of range (std::out_of_range",
    ),
    "make": (
        {
            "Makefile": "a: a.c\n\t$(CC) -o a a.c\n",
            "a.c": "int main() { int *p = 0;\n return *p; }",
        },
        "a.c, line 2: it used a null pointer",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("files", "words"), CRASHES.values(), ids=CRASHES)
def test_a_crash_is_explained_with_its_line(work, files, words):
    need("gcc", "g++", "make", "javac", "node", "go", "rustc", "ruby", "perl")
    (case,) = work.grade(files).cases
    assert (case.verdict, kinds(case)[0]) == ("crashed", "crash")
    assert words in case.findings[0].message
    assert not any(path in shown(case) for path in ("grader-", "/tmp", "/home", "Sanitizer"))


def test_a_crash_in_a_support_file_is_placed_at_the_students_call(work):
    work.write({"given.py": "def f():\n    return 1 / 0"}, "hw")
    suite = {"support": ["given.py"], "cases": [{"stdout": "ok"}]}
    (case,) = work.grade({"a.py": "import given\n\ngiven.f()"}, suite).cases
    assert "at a.py, line 3" in case.findings[0].message


def test_an_exception_explains_a_wrong_output_where_any_status_will_do(work):
    assert kinds(work.case("1 / 0", stdout="ok", exit="any")) == ["crash", "no_output"]


def test_a_wrong_status_and_a_wrong_output_are_both_reported(work):
    assert kinds(work.case("print('OK'); exit(2)", stdout="ok")) == ["crash", "letter_case"]


def test_every_crash_cause_of_a_language_has_a_description_and_an_id():
    used = {key for each in built_in().values() for key in each.symptoms.meanings}
    used |= {"login" for each in built_in().values() if each.symptoms.no_login}
    assert used == set(CRASH_CAUSES)
    assert CAUSE_IDS.keys() == CRASH_CAUSES.keys()
