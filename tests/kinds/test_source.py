"""A `source` case from the suite file to the student's message."""

import json

import pytest
from harness import said, shown

from grader.core.results import Verdict

RECURSIVE = {"in": "count", "require": ["recursion"], "forbid": ["loops"]}
NO_LOOPS = {"cases": [{"source": {"forbid": ["loops"]}}]}
LOOP = "def count(n):\n    total = 0\n    while n:\n        n //= 10\n"


def verdict(work, files, suite=NO_LOOPS):
    return work.grade(files, suite).cases[0].verdict


def test_a_failure_names_the_file_and_the_line_and_shows_it(work):
    result = work.case(LOOP, source=RECURSIVE, hint="Think of n // 10.")
    assert (result.verdict, result.label, result.score) == (Verdict.WRONG_OUTPUT, "rule broken", 0)
    assert [finding.message for finding in result.findings] == [
        "In main.py, line 3 uses a while loop. This task asks for recursion.",
        "In main.py, count never calls itself, and calls no function that does. "
        "This task asks for recursion.",
        "Think of n // 10.",
    ]
    assert result.findings[0].location == "main.py, line 3"
    assert "| main.py, line 3:  while n:" in shown(result)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + LOOP.replace("\n", "\r\n").encode(),
        LOOP.replace("\n", "\r").encode(),
        LOOP.encode("utf-16"),
        LOOP.replace("= 0", "= 0  # größe").encode("cp1252"),
        LOOP.replace("= 0", "= 0  # 🙂\f\u2028").encode(),
    ],
)
def test_the_line_is_the_same_however_the_file_was_saved(work, saved):
    assert "main.py, line 3:  while n:" in shown(work.case(saved, source=RECURSIVE))


def test_a_notebook_is_located_by_its_cell(work):
    cells = [{"cell_type": "code", "source": text} for text in ("%time x = 1", LOOP)]
    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
    result = work.case(notebook, "hw.ipynb", source=RECURSIVE)
    assert said(result).startswith("In hw.ipynb, cell 2, line 3 uses a while loop.")


def test_an_alias_is_named(work):
    code = "from heapq import heappush as push\npush([], 1)"
    assert said(work.case(code, source={"forbid": [{"call": "heappush()"}]})) == (
        "In main.py, line 2 calls heappush under the name push. This task does not allow that."
    )


def test_a_misspelt_function_fails_even_a_rule_that_only_forbids(work):
    result = work.case("def Count(n): pass", source={"in": "count", "forbid": "loops"})
    assert said(result) == (
        "The grader found no function named count in main.py. Check the spelling of Count."
    )


def test_a_students_own_function_may_have_a_forbidden_name(work):
    rules = {"forbid": [{"call": "sort"}]}
    assert work.case("def sort(a): return a\nsort([])", source=rules).verdict is Verdict.PASSED
    assert "line 1 calls sort" in said(work.case("def sort(a): a.sort()\nsort([])", source=rules))


def test_one_function_of_the_task_can_be_kept_from_calling_another(work):
    cases = [
        {"source": {"in": "fast", "forbid": [{"call": "slow"}]}},
        {"call": "slow(1)", "returns": 1},
    ]
    code = "def slow(n): return n\ndef fast(n): return slow(n)"
    assert verdict(work, {"main.py": code}, {"cases": cases}) is Verdict.WRONG_OUTPUT


@pytest.mark.slow
def test_rules_are_checked_when_the_build_fails(work):
    cases = [{"stdout": "1"}, {"source": {"require": "recursion"}}, *NO_LOOPS["cases"]]
    grade = work.grade({"a.c": "int f(int n) { while (n) return f(n - 1) }"}, {"cases": cases})
    assert [case.verdict for case in grade.cases] == ["build_failed", "passed", "wrong_output"]


def test_only_the_students_own_program_is_looked_at(work):
    loop = "for i in range(3): pass"
    work.write(
        {"given.py": loop, "starter/tools.py": f"{loop} # given", "starter/main.py": "pass"}, "hw"
    )
    suite = {"support": ["given.py"], "starter": "starter", **NO_LOOPS}
    files = {"main.py": "import given, tools\nprint(1)", "test_main.py": loop, "old/main.py": loop}
    assert verdict(work, files, suite) is Verdict.PASSED
    assert verdict(work, {"main.py": "import test_main\nprint(1)"}, suite) is Verdict.WRONG_OUTPUT


@pytest.mark.parametrize("code", ["def count(n):\n    pass\n", "# to do\n"])
def test_no_work_earns_nothing(work, code):
    work.write({"starter/main.py": "def count(n):\n    pass\n"}, "hw")
    assert work.grade({"main.py": code}, {"starter": "starter", **NO_LOOPS}).score == 0


def test_a_class_of_the_suites_counts_as_the_programs(work):
    work.write({"Expr.java": "interface Expr { int value(); }"}, "hw")
    suite = {"support": ["Expr.java"], "cases": [{"source": {"require": ["recursion"]}}]}
    code = "class Neg implements Expr { Expr e; public int value() { return -e.value(); } }"
    assert verdict(work, {"Neg.java": code}, suite) is Verdict.PASSED


def test_a_makefiles_sources_and_headers_are_checked(work):
    files = {
        "Makefile": "a: a.cpp\n\tfor f in a.cpp; do g++ -o a $$f; done",
        "a.cpp": '#include "a.h"\nint main() { f(); }',
        "a.h": "void f() {\n  for (auto x : {1}) {}\n}",
    }
    assert said(work.grade(files, NO_LOOPS).cases[0]).startswith("In a.h, line 2 uses a for loop.")


def test_code_past_the_size_limit_is_not_graded(work):
    (result,) = work.grade({"main.py": "x = 1\n" * 60_000}, NO_LOOPS).cases
    assert result.verdict is Verdict.ERROR
    assert "at most 300 KB" in said(result)


def test_deeply_nested_code_is_checked(work):
    code = "x = " + "f(" * 3000 + "[i for i in y]" + ")" * 3000 + "\ny = a" + ".b" * 3000
    rules = {"require": ["loops"], "forbid": ["recursion", "globals", {"call": "sorted"}]}
    assert work.case(code, source=rules).verdict is Verdict.PASSED


def test_a_language_that_no_rule_can_check_is_never_a_pass(work):
    assert "but not in Perl" in work.refusal({"languages": ["python", "perl"], **NO_LOOPS})
    (result,) = work.grade({"a.pl": "print 1;"}, NO_LOOPS).cases
    assert result.verdict is Verdict.ERROR
    assert work.load({"languages": ["python", "perl"], "program": "a.py", **NO_LOOPS})


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("{}", "source has no rule"),
        ("{require: [recursive]}", 'Did you mean "recursion"?'),
        ("{forbid: [sorted]}", "write {call: sorted}"),
        ("{forbid: [call]}", "as in {call: …}"),
        ("{forbid: [{calls: a}]}", 'Did you mean "call"?'),
        ("{forbid: [{call: a, import: b}]}", "exactly one rule"),
        ("{forbid: [{call: a b}]}", "is not a name"),
        ("{forbid: [{import: ''}]}", "is not a module's name"),
        ("{require: [loops], forbid: [loops]}", "both requires and forbids a loop"),
        ("{forbid: [{pattern: 'f('}]}", "is not one whole expression or statement of Python"),
        ("{forbid: [{pattern: ''}]}", "is not one whole expression"),
        ("{forbid: [{pattern: 'lambda: 1'}]}", "statement of Java"),
    ],
)
def test_a_faulty_rule_is_an_error_in_the_suite(work, source, error):
    assert error in work.refusal(f"languages: [python, java]\ncases:\n  - source: {source}\n")


def test_a_rule_that_most_of_a_class_breaks_is_not_taken_for_a_wrong_expected_output(work):
    work.suite(NO_LOOPS)
    work.write({f"{name}.py": f"{LOOP}# {name}" for name in "abc"}, "class")
    assert "it uses a loop" in work.grade_here("class").stdout
    assert work.results()["suspect_cases"] == []


def test_a_file_with_only_carriage_returns_is_checked(work):
    case = work.case("# sorts\rprint(sorted([]))\r", source={"forbid": [{"call": "sorted"}]})
    assert case.findings[0].location == "main.py, line 2"
