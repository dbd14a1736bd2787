"""This module tests which failures get the hint of a known mistake."""

import json

import pytest
from harness import need

NUMBERS = [5, -5, 0, -12, 7, 8]
SUITE = {
    "compare": "numbers",
    "cases": [
        {"name": f"case {number}", "stdin": str(number), "stdout": str(abs(number))}
        for number in NUMBERS
    ],
}
KEEPS_SIGN = "print scalar <STDIN>"
HINT = "Mind the sign."


def hints(case):
    return [each.message for each in case.known_mistakes]


def with_mistake(work, code, file="wrong.pl"):
    work.write({file: code}, "hw")
    return SUITE | {"mistakes": [{"program": file, "hint": HINT}]}


@pytest.mark.parametrize(
    ("code", "hinted"),
    [
        ("print(input())", [-5, -12]),
        ("n = int(input()); print(99 if n == 0 else n)", [-5, -12]),
        ("n = int(input()); print(n if n == -5 else abs(n))", []),
        ("n = int(input()); print(n if n == -5 else max(n, 0))", []),
        ("print(-abs(int(input())))", []),
    ],
    ids=["the same", "and one more", "only a part", "otherwise", "a likeness by chance"],
)
def test_a_hint_goes_to_those_who_fail_just_as_the_mistake_does(work, code, hinted):
    grade = work.grade({"a.py": code}, with_mistake(work, KEEPS_SIGN))
    given = {number: hints(case) for number, case in zip(NUMBERS, grade.cases, strict=True)}
    assert given == {number: [HINT] * (number in hinted) for number in NUMBERS}


@pytest.mark.slow
def test_a_crash_on_the_same_cases_is_the_same_mistake_in_any_language(work):
    need("gcc")
    suite = with_mistake(work, "n = int(input()); print(n * n // abs(n))", "wrong.py")
    code = 'int main() { int n; scanf("%d", &n); printf("%d", n * n / abs(n)); }'
    assert hints(work.grade({"a.c": code}, suite).cases[2]) == [HINT]


def test_programs_that_crash_everywhere_share_a_hint_only_if_they_crash_alike(work):
    suite = with_mistake(work, "print(abs(input()))", "wrong.py")
    assert hints(work.grade({"a.py": "print(-input())"}, suite).cases[0]) == [HINT]
    assert hints(work.grade({"a.py": "print(oops)"}, suite).cases[0]) == []


@pytest.mark.slow
def test_a_mistake_that_cannot_be_run_is_noted_and_changes_no_score(work):
    done = work.grade_class({"a.pl": KEEPS_SIGN}, with_mistake(work, "my $x = ;"))
    assert (done.returncode, work.scores()) == (0, {"a": 4})
    assert "its hint reaches nobody" in done.stdout


@pytest.mark.slow
def test_crashes_with_other_causes_share_neither_hint_nor_group(work):
    suite = with_mistake(work, "n = int(input()); print(n * n // abs(n))", "wrong.py")
    typo = "n = int(input()); print(abs(n)) if n else pritn(0)"
    done = work.grade_class(
        {"a.py": "n = int(input()); print(abs(n) * n // n)", "b.py": typo}, suite
    )
    assert [HINT in json.dumps(each) for each in work.submissions().values()] == [True, False]
    assert "1 failed: a crash (NameError)" in done.stdout
    assert "several" not in done.stdout


def test_a_placeholder_hint_reaches_nobody(work):
    suite = with_mistake(work, KEEPS_SIGN)
    assert hints(work.grade({"a.pl": KEEPS_SIGN}, suite).cases[1]) == [HINT]
    suite["mistakes"][0]["hint"] = "Say here what to look for."
    case = work.grade({"a.pl": KEEPS_SIGN}, suite).cases[1]
    assert case.verdict == "wrong_output"
    assert hints(case) == []
