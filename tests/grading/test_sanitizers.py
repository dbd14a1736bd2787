"""This module tests what a second build, with sanitizers, adds to a failure in C or C++."""

import pytest
from harness import kinds, need, said, shown

from grader.core.results import Verdict

pytestmark = pytest.mark.slow

C = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
CPP = "#include <iostream>\n#include <vector>\nusing namespace std;\n"


def test_sanitizers_find_the_line_of_a_wrong_output_and_change_no_verdict(work):
    need("gcc")
    code = 'int t[2][3];\nint main(int n, char **v) {\n printf("%d", t[0][n + 2]); }'
    cases = [{"stdout": "1"}, {"stdout": "0"}]
    grade = work.grade({"a.c": C + code}, {"cases": cases})
    assert [case.verdict for case in grade.cases] == ["wrong_output", "passed"]
    assert (kinds(grade.cases[0]), grade.builds) == (["undefined_behaviour", "wrong_value"], 2)
    assert "a.c, line 6, the program used index 3 of an array of 3" in shown(grade.cases[0])


def test_an_index_past_a_vector_is_found(work):
    need("g++")
    code = "int main() { vector<int> v(2); v.reserve(9);\n cout << v[5] * 0; }"
    case = work.case(CPP + code, "a.cpp", stdout="1")
    assert "a.cpp, line 5, the program used an index past the end" in case.findings[0].message


def test_a_formatting_mistake_or_a_leak_gets_no_sanitizer_finding(work):
    need("gcc")
    code = C + 'int main() { malloc(9); puts("Ok"); }'
    assert work.grade({"a.c": code}).builds == 1
    assert kinds(work.case(code, "a.c", stdout="7")) == ["wrong_value"]


def test_a_toolchain_without_sanitizers_still_names_the_signal(work):
    need("gcc")
    suite = {"languages": {"c": {"flags": "-static"}}, "cases": [{"stdout": ""}]}
    (case,) = work.grade({"a.c": "int main() { return *(int *)0; }"}, suite).cases
    assert case.verdict == "crashed"
    assert "segmentation fault" in case.findings[0].message


def failing_alike(count):
    """Return a suite of ever longer inputs, on which printing only "a b" has the same cause."""
    sizes = range(1, count + 1)
    return {"cases": [{"stdin": "x\n" * size, "stdout": "a b\nc d\ne f\n"} for size in sizes]}


def test_more_failures_of_one_cause_cost_no_more_sanitizer_runs_if_nothing_is_found(work):
    need("gcc")
    extra_runs = []
    for count in (6, 12):
        code = f'int main() {{ puts("a b"); }} // {count}, so that it is built afresh'
        grade = work.grade({"main.c": C + code}, failing_alike(count))
        assert {each.verdict for each in grade.cases} == {Verdict.WRONG_OUTPUT}
        assert kinds(grade.cases[5]) == ["missing_lines"]
        assert "ends too soon" in said(grade.cases[5])
        assert grade.builds > 1  # The sanitizers were tried.
        extra_runs.append(grade.runs - count)
    assert extra_runs[0] == extra_runs[1]


def test_every_failure_of_a_cause_is_checked_if_the_largest_shows_something(work):
    need("gcc")
    code = """int seen[2][10], n;
        int main() { while (getchar() != EOF) seen[0][n++] = 1; puts("a b"); }"""
    grade = work.grade({"main.c": C + code}, failing_alike(8))
    found = ["undefined_behaviour" in kinds(case) for case in grade.cases]
    assert found == [False] * 5 + [True] * 3
