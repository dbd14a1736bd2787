"""This module tests that a failed build names its first error, with the file and line."""

import pytest
from harness import need

pytestmark = pytest.mark.slow

BUILDS = {
    "a.c": ("int main() { f();\n return 0 }\nint g() { x; }", "a.c, line 2: expected"),
    "link.c": ("int f(void);\nint main() { return f(); }", "compile: undefined reference to `f'"),
    "a.cpp": (
        "#include <algorithm>\nstruct S {};\nint main() { S s[2];\n std::sort(s, s + 2); }",
        "a.cpp, line 4: no match for",
    ),
    "A.java": ("class A {\n int x = y; }", "A.java, line 2: cannot find symbol"),
    "a.py": ("x = 1\nprint(x", "a.py, line 2: '(' was never closed"),
    "a.js": ("\nlet x = (;", "a.js, line 2: Unexpected token"),
    "a.go": ("package main\nfunc main() { y }", "a.go, line 2: undefined: y"),
    "a.rs": ('fn main() {\n let _x: i32 = "a"; }', "a.rs, line 2: mismatched types"),
    "a.rb": ("x = 1\nx = )", "a.rb, line 2: syntax error"),
    "a.pl": ("1;\nmy $x = ;", "a.pl, line 2: syntax error"),
    "a.sh": ("true\nif then", "a.sh, line 2: syntax error"),
}


@pytest.mark.parametrize("file", BUILDS)
def test_a_failed_build_names_its_first_error(work, file):
    need("gcc", "g++", "javac", "node", "go", "rustc", "ruby", "perl")
    code, words = BUILDS[file]
    grade = work.grade({file: code})
    assert words in grade.cases[0].findings[0].message
    assert "/tmp" not in grade.build_log
    assert "grader-" not in grade.build_log


def test_the_first_error_comes_before_a_flood_of_warnings(work):
    need("gcc")
    warnings = "".join(f"int *p{n} = {n + 1};\n" for n in range(60))
    log = work.grade({"a.c": f"{warnings}int main() {{ return oops; }}"}).build_log
    assert "oops" in "".join(log.split("\n")[:2])
    assert "warning" in log
