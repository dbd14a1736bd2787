"""This module tests what a student is told about an input with no final newline."""

import pytest
from harness import need, said

SUITE = "cases: [{stdin_file: in.txt, stdout: 5}]"
WORDS = "The last line of this input does not end in a newline"
UNTIL_NEWLINE = """#include <stdio.h>
int main(void) { int sum = 0; for (int c; (c = getchar()) != 10;) sum += c == 32 ? 0 : c - 48;
printf("%d", sum); }"""


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("sum.sh", "while read a b; do echo $((a + b)); done"),
        ("sum.py", "import sys; print(sum(map(int, sys.stdin.readline()[:-1].split(' '))))"),
        ("sum.c", UNTIL_NEWLINE),
    ],
    ids=["drops the line", "crashes", "never ends"],
)
def test_the_student_is_told_and_the_grade_stands(work, file, code):
    need(*["gcc"] * file.endswith(".c"))
    work.write({"in.txt": "2 3"}, "hw")
    (case,) = work.grade({file: code}, f"limits: {{time: 0.5s}}\n{SUITE}").cases
    assert case.score == 0
    assert case.findings[0].message.startswith(WORDS)


def test_the_bytes_stay_as_they_are_and_another_mistake_is_not_blamed_on_them(work):
    work.write({"in.txt": "12345"}, "hw")
    assert work.grade({"a.sh": "wc -c"}, SUITE).score == 1
    (case,) = work.grade({"a.sh": "echo 6"}, SUITE).cases
    assert case.score == 0
    assert WORDS not in said(case)
