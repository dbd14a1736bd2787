"""This module tests that newer compilers give the grades that older ones do."""

import os

import pytest
from harness import ROOT, need, unavailable

pytestmark = pytest.mark.slow

SAY = 'int main() { puts("ok"); }\n'
STDIO = "#include <stdio.h>\n"
OLD_C = {
    "no_value/a.c": STDIO + "int f(void) { return; }\n" + SAY,
    "a_value/a.c": STDIO + "void f(void) { return 0; }\n" + SAY,
    "no_types/a.c": STDIO + "int add(a, b);\n" + SAY,
    "implicit/a.c": SAY,
    "make/a.c": "typedef int bool;\n" + SAY,
    "make/Makefile": "a: a.c\n\tgcc -o a a.c",
    "make_by_rule/a.c": SAY,
    "make_by_rule/Makefile": "a: a.o",
}


def with_toolchain(name):
    """Return an environment whose PATH starts with a toolchain that .ci/run installs."""
    if not name:
        return {}
    if not (folder := ROOT / ".venv" / name / "bin").is_dir():
        unavailable(f"{folder} is missing; .ci/run installs it")
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.parametrize("toolchain", ["", "gcc15"])
@pytest.mark.parametrize(
    ("settings", "score"),
    [({}, 1), ({"flags": "-O1"}, 1), ({"flags": "-Wall -Werror"}, 0)],
    ids=["default", "own flags", "strict"],
)
def test_old_style_c_gets_one_grade(work, toolchain, settings, score):
    need("gcc", "make")
    suite = {"languages": {"c": settings, "make": {}}, "cases": [{"stdout": "ok"}]}
    work.grade_class(OLD_C, suite, env=with_toolchain(toolchain))
    expected = dict.fromkeys(("no_value", "a_value", "no_types", "implicit"), score)
    assert work.scores() == expected | {"make": 1, "make_by_rule": 1}


def test_a_java_file_with_no_class_may_have_any_name(work):
    code = 'void main() { IO.println("ok"); }'
    files = {
        "a/Sum-1.java": code,
        "b/1 (2).java": code,
        "c/Sum.java": code + " public class Sum {}",
        "d/Sum-1.java": f"public class Sum {{ {code} }}",
    }
    work.grade_class(files, env=with_toolchain("java25"))
    assert work.scores() == dict.fromkeys("abcd", 1)


@pytest.mark.parametrize("toolchain", ["", "gcc15"])
def test_cpp_that_relies_on_another_header_for_cstdint_gets_one_grade(work, toolchain):
    need("g++")
    code = '#include <string>\n#include <cstdio>\nint main() { uint32_t n = 0; puts("ok"); }'
    work.grade_class({"a.cpp": code}, env=with_toolchain(toolchain))
    assert work.scores() == {"a": 1}
