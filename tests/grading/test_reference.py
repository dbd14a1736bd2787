"""This module tests how the reference solution fills in expected output."""

import pytest
from harness import ECHO, OK

from grader.core.errors import UserError


@pytest.fixture
def work(on_each_runner):
    return on_each_runner


def test_the_reference_supplies_only_what_is_not_stated(work):
    work.write({"solution.py": "print(input().upper())"}, "hw")
    cases = [{"stdin": "a"}, {"stdin": "B"}, {"stdin": "c", "stdout": "c"}]
    grade = work.grade({"main.py": ECHO}, {"reference": "solution.py", "cases": cases})
    assert [case.verdict for case in grade.cases] == ["wrong_output", "passed", "passed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "line"), [("print(1 / 0)", 4), ("while True: abs(1)", 4), ("def (", 1)]
)
def test_a_reference_that_fails_is_the_suites_fault(work, code, line):
    work.write({"solution.py": code}, "hw")
    with pytest.raises(UserError, match=f"suite.yaml:{line}: the reference"):
        work.grade({"a.py": OK}, "reference: solution.py\nlimits: {time: 0.3}\ncases:\n- stdin: a")
