"""This module tests cases that give a program files, or compare the files that it writes."""

import pytest
from harness import kinds, said, shown

from grader.core.results import Verdict

KEYS = {"files": {"data/in.txt": "one two"}, "output_files": {"out.txt": "ONE TWO\n"}}
SHOUT = "text = open('data/in.txt').read().upper()\n"


def test_files_are_given_and_compared_like_output(on_each_runner):
    case = on_each_runner.case(f"{SHOUT}open('out.txt', 'w').write(text + ' \\r\\n')", **KEYS)
    assert case.verdict is Verdict.PASSED


@pytest.mark.parametrize(
    ("code", "verdict", "expected"),
    [
        ("pass", "wrong_output", ["missing_file"]),
        ("print(text)", "wrong_output", ["missing_file", "wrong_stream"]),
        ("open('out.txt', 'w')", "wrong_output", ["no_output"]),
        ("open('out.txt', 'w').write(text.lower())", "wrong_output", ["letter_case"]),
        ("import os; os.mkdir('out.txt')", "wrong_output", ["missing_file"]),
        ("import os; os.mkfifo('out.txt')", "wrong_output", ["missing_file"]),
        ("open('out.txt', 'w').write('x' * 200_000)", "output_limit", ["output_limit"]),
    ],
)
def test_each_problem_with_an_output_file_is_explained(work, code, verdict, expected):
    case = work.case(SHOUT + code, **KEYS, limits={"output": "100KB"})
    assert (case.verdict, kinds(case)) == (verdict, expected)
    assert "Input file data/in.txt" in shown(case)
    assert "Your file out.txt" in shown(case)


def test_a_link_to_the_answer_is_not_followed(on_each_runner):
    folder = on_each_runner.write({"out.txt": "SECRET"}, "answers")
    code = f"import os; os.symlink('{folder}/out.txt', 'out.txt'); os.symlink('{folder}', 'sub')"
    case = on_each_runner.case(code, output_files={"out.txt": "SECRET", "sub/out.txt": "SECRET"})
    assert kinds(case) == ["missing_file"] * 2


def test_submitted_files_do_not_stand_in_for_a_cases_files(work):
    files = {"main.py": "print(open('in.txt').read())", "in.txt": "theirs", "out.txt": "right"}
    keys = {"files": {"in.txt": "ours"}, "stdout": "ours", "output_files": {"out.txt": "right"}}
    assert kinds(work.grade(files, {"cases": [keys]}).cases[0]) == ["missing_file"]


def test_no_case_sees_the_files_of_another(work):
    cases = [{"files": {f"{n}.txt": ""}, "stdout": f"{n}.txt"} for n in range(4)]
    code = "import glob; print(*glob.glob('*.txt')); open('left.txt', 'w')"
    assert work.grade({"main.py": code}, {"cases": cases}).passed == 4


def test_a_file_can_be_changed_in_place_as_the_reference_does(work):
    work.write({"solution.py": "open('log', 'a').write('two\\n')"}, "hw")
    case = {"files": {"log": "one\n"}, "output_files": ["log"]}
    suite = {"reference": "solution.py", "cases": [case]}
    assert work.grade({"main.py": "open('log', 'w').write('one\\ntwo')"}, suite).passed == 1
    assert "just as it was given" in said(work.grade({"main.py": "pass"}, suite).cases[0])


def test_each_wrong_file_and_the_output_are_explained(work):
    code = "print('x'); open('a', 'w').write('1'); open('b', 'w').write('2')"
    words = said(work.case(code, output_files={"a": "3", "b": "4"}, stdout="y"))
    assert "In the file a" in words
    assert "In the file b" in words
    assert '"x" where "y"' in words


def test_hidden_files_reach_no_student(work):
    case = {"files": {"SECRET-A": "SECRET-B"}, "output_files": {"SECRET-C": "SECRET-D"}}
    work.grade_class({"sample.py": "pass"}, {"cases": [case | {"hidden": True}]})
    assert "SECRET" not in work.read("out/students/sample.html")
    evidence = work.submissions()["sample"]["cases"][0]["evidence"]
    assert evidence["output_files"] == {"SECRET-C": {"expected": "SECRET-D", "actual": None}}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        *(
            (f"files: {{'{name}': a}}", "inside the working")
            for name in ("/a", "../a", "C:\\a", ".")
        ),
        ("files: {a: x, a/b: y}", "cannot both be files"),
        ("files: {a: x, y}", "comma"),
        ("files:\n      a: x #1", "as a comment"),
        ("output_files: [a]", "nothing says what"),
        ("output_files:\n      a:", "has no text"),
    ],
)
def test_faulty_files_are_refused(work, keys, words):
    assert words in work.refusal(f"cases:\n  - stdout: a\n    {keys}\n")
