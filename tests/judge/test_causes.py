"""This module tests that a class is counted by mistake."""

import pytest
from harness import judged, need
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import FileLocation
from grader.core.model import Case
from grader.core.results import Grade
from grader.judge.explain.common_mistakes import find_causes
from grader.kinds.stdio.kind import Stdio

LISTS = ["3 9 4", "-4 -1 -7", "-20 -30", "5"]
FROM_ZERO = "best = max([0, *numbers])"


def program(finding_best="best = max(numbers)", printing="print('Largest:', best)", prompt=""):
    return f"numbers = [int(n) for n in input({prompt!r}).split()]\n{finding_best}\n{printing}\n"


def causes(work, files, cases=None):
    largest = (max(map(int, each.split())) for each in LISTS)
    usual = [{"stdin": a, "stdout": f"Largest: {b}"} for a, b in zip(LISTS, largest, strict=True)]
    work.suite({"cases": cases or usual})
    work.write(files, "class")
    work.grade_here("class")
    return [(each["summary"], each["submissions"]) for each in work.results()["causes"]]


def test_a_second_slip_does_not_hide_the_first(work, verdicts_only):
    zeros = {
        "a.py": program(FROM_ZERO),
        "b.py": program(FROM_ZERO, "print('largest:', best)"),
        "c.py": program(FROM_ZERO, prompt="Enter 3 numbers: "),
        "d.py": program(FROM_ZERO, "print(numbers); print('Largest:', best)"),
        "e.py": program(FROM_ZERO, "print('The biggest is', float(best))"),
        "f.py": program("best = max([0, *numbers[1:]])"),
        "g.py": program(FROM_ZERO + "; numbers[1]"),
    }
    others = {"h.py": program(prompt="Numbers? "), "i.py": program("best = min(numbers)")}
    found = causes(work, zeros | others | {"right.py": program()})
    assert found[0] == ("0 instead of -1", list("abcdefg"))
    assert [who for _, who in found if len(who) > 1] == [list("abcdefg"), ["c", "h"]]
    assert [summary for summary, who in found if who == ["i"]] == ["3 instead of 9"]
    assert ("a crash (IndexError)", ["g"]) in found
    assert sum("a" in who for _, who in found) == 1


@pytest.mark.slow
def test_a_compile_error_is_shared_whatever_its_file_line_and_names(work):
    need("gcc")
    files = {
        f"{name}.c": "\n" * n + f"int main(void) {{ return {name}_total; }}"
        for n, name in enumerate("abc")
    }
    found = causes(
        work, files | {"d.c": "int main(void) { return 0 }", "e.c": "int a = 1\nint main() {}"}
    )
    assert [who for _, who in found] == [["a", "b", "c"], ["d", "e"]]
    assert "undeclared" in found[0][0]


def test_two_mistakes_of_nearly_the_same_students_stay_two(work, verdicts_only):
    cases = [{"stdout": "Sum: 3\nMean: 1.5"}]
    files = {f"{name}.sh": "echo Sum: 2; echo Mean: 1" for name in "abcd"}
    found = causes(work, files | {"e.sh": "echo Sum: 3; echo Mean: 1"}, cases)
    assert found == [("1 instead of 1.5", list("abcde")), ("2 instead of 3", list("abcd"))]


def test_wrong_words_and_return_values_are_named(work, verdicts_only):
    cases = [{"call": "is_leap(1900)", "returns": False}, {"stdout": "common"}]
    code = "def is_leap(year): return year % 4 == 0\nif __name__ == '__main__': print('{}')"
    found = causes(work, {"a.py": code.format("leap"), "b.py": code.format("common")}, cases)
    assert found[0] == ("The call returns True, but False is expected", ["a", "b"])
    assert found[1:] == [("leap instead of common", ["a"])]


@pytest.mark.slow
def test_a_missing_import_is_not_a_misspelt_variable(work):
    need("javac")
    java = "class Main {{ public static void main(String[] a) {{ {} }} }}"
    bodies = {"a": "Scanner in;", "b": "Scanner s;", "c": "int n = totl;", "d": "int n = cuont;"}
    found = causes(work, {f"{name}/Main.java": java.format(text) for name, text in bodies.items()})
    assert [who for _, who in found] == [["a", "b"], ["c", "d"]]
    assert found[0][0].endswith("cannot find symbol: class Scanner")


WORDS = st.sampled_from(["a:", "B", "1", "-2", "2.50", "1e999999999", "9" * 400, "(", "\n"])
OUTPUTS = st.lists(WORDS, max_size=5).map(" ".join)


@given(OUTPUTS, st.lists(OUTPUTS, min_size=1, max_size=4))
def test_everyone_who_fails_is_counted_and_nobody_else(expected, outputs):
    case = Case(name="one", location=FileLocation("suite.yaml"), kind=Stdio())
    results = [judged(expected, output) for output in outputs]
    found = find_causes([case], [Grade("a", "a", "a", "c", (each,)) for each in results])
    failing = {member for member, each in enumerate(results) if each.verdict != "passed"}
    assert {member for cause in found for member in cause.members} == failing
    sizes = [len(cause.members) for cause in found]
    assert sizes == sorted(sizes, reverse=True)
    assert all(cause.summary and cause.example in cause.members for cause in found)
