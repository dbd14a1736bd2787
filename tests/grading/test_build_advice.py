"""This module tests that the advice on a failed build fits the language and the error."""

import pytest
from harness import need, said

pytestmark = pytest.mark.slow

SCANF_S = '#include <stdio.h>\nint main() { int n; scanf_s("%d", &n); }'
DRIVER = '#include <stdio.h>\n#include "add.c"\nint main() { printf("%d", add(2, 3)); }'


@pytest.mark.parametrize(
    ("files", "name", "instead"),
    [
        ({"a.c": "#include <conio.h>\nint main() {}"}, "conio.h", "getchar()"),
        ({"a.cpp": "#include <Windows.h>\nint main() {}"}, "Windows.h", "standard library"),
        ({"a.c": SCANF_S}, "scanf_s", "Use scanf()"),
        ({"a.cpp": SCANF_S}, "scanf_s", "Use scanf()"),
        ({"a.c": SCANF_S, "Makefile": "a: a.c"}, "scanf_s", "Use scanf()"),
        ({"a.c": 'int main() { char s[9]; strcpy_s(s, 9, "a"); }'}, "strcpy_s", "Use strcpy()"),
        ({"a.c": "int main() { getch(); }"}, "getch", "Use getchar()"),
    ],
)
def test_a_name_that_only_windows_has(work, files, name, instead):
    need("gcc", "g++", "make")
    message = said(work.grade(files).cases[0])
    assert f"{name} exists only on Windows." in message
    assert instead in message


@pytest.mark.parametrize("code", ["#include <conio.h>\nint f() {}", "int f() { return getch(); }"])
def test_it_is_said_of_a_called_function_too(work, code):
    need("gcc")
    assert "exists only on Windows" in said(work.case(code, "f.c", call="f()", returns=1))


@pytest.mark.parametrize(
    "code", ["int getch(int);\nchar getch(void);\nint main() {}", "int getch;\nint x = getcx;"]
)
def test_a_students_own_name_is_not_put_down_to_windows(work, code):
    need("gcc")
    case = work.grade({"a.c": code}).cases[0]
    assert case.verdict == "build_failed"
    assert "Windows" not in said(case)


def test_javac_names_the_symbol(work):
    need("javac")
    code = "class A { public static void main(String[] a) { int x = totl; } }"
    assert "cannot find symbol: variable totl." in said(work.grade({"A.java": code}).cases[0])


def advice_with_a_driver(work, code):
    need("gcc")
    work.write({"driver.c": DRIVER}, "hw")
    languages = {"c": {"flags": ["-Wall", "-Werror"]}}
    suite = {"support": ["driver.c"], "languages": languages, "cases": [{"stdout": "5"}]}
    return said(work.grade({"add.c": f"#include <stdlib.h>\n{code}"}, suite).cases[0])


@pytest.mark.parametrize(
    "body", ["int *p = malloc(4); *p = a + b; free(p); return *p;", "return a + c;"]
)
def test_an_error_in_the_students_file_gets_no_advice_on_the_driver(work, body):
    message = advice_with_a_driver(work, f"int add(int a, int b) {{ {body} }}")
    assert "add.c, line 2" in message
    assert message.endswith("Fix the first error, then try again.")


def test_a_name_that_a_c_driver_misses_gets_no_advice_on_packages(work):
    message = advice_with_a_driver(work, "int plus(int a, int b) { return a + b; }")
    assert message.endswith("Spell and declare each name exactly as the task does.")
