"""This module tests a manual case before anybody has marked it."""

import json

import pytest
from harness import OK, zipped
from marked import CLASS, designs, suite_with

import grader
from grader.report.gradescope import gradescope_results


def test_an_unmarked_class_has_no_scores_and_no_failure(work, junit_schema):
    work.suite(suite_with(name="hw"))
    work.write({**CLASS, "dee.pdf.zip": zipped({"essay.pdf": b"%PDF\0"})}, "class")
    work.write({"roster.csv": "id,hw\nann,\nbob,\n"})
    done = work.grade_here("class", "--roster", "roster.csv")
    assert done.returncode == 0
    assert "4 of 4 submissions are left to mark" in done.stdout
    assert "grader review out" in done.stdout
    assert set(designs(work).values()) == {None}
    assert {(each["complete"], each["max_score"]) for each in work.submissions().values()} == {
        (False, 7)
    }
    assert work.read("out/gradebook.csv") == "id,hw\nann,\nbob,\n"
    assert "ann,ann,,7" in work.read("out/grades.csv")
    assert work.read("out/junit.xml").count("<skipped") == 4
    junit_schema.validate(work.folder / "out/junit.xml")
    assert "no fault of yours" not in work.read("out/students/ann.html")
    assert not (work.folder / "out/marks.json").exists()


def test_check_passes_over_it(work):
    work.suite(suite_with())
    work.write(CLASS)
    right, wrong = (work.cli("check", "hw", name, "--all") for name in ("ann.py", "cy.py"))
    assert (right.returncode, wrong.returncode) == (0, 1)
    said = '1 of 1 case passed. Score so far: 2 of 2. Staff will mark "design", worth 5 points.'
    assert said in right.stdout
    assert "The build failed, so the program was not run" in wrong.stdout
    assert work.cli("check", "hw", "ann.py", "--case", "design").returncode == 0
    grade = grader.check(work.folder / "hw", work.folder / "ann.py")
    assert (grade.passed, grade.complete, grade.cases[1].verdict) == (True, False, "unmarked")


def test_a_suite_of_manual_cases_alone_takes_any_file(work):
    work.suite({"cases": [{"name": "essay", "manual": True}]})
    work.write({"ann/essay.txt": "My thoughts", "bob/main.py": OK}, "class")
    assert work.grade_here("class").returncode == 0
    assert "My thoughts" in work.read("out/staff/ann.html")
    assert [each.get("check_by_hand") for each in work.submissions().values()] == [None, None]
    assert work.cli("verify", "hw").returncode == 0


def test_it_is_no_program_among_several(work):
    cases = [{"program": name, "stdout": "ok\n"} for name in ("a.py", "b.py")]
    grade = work.grade({"a.py": OK, "b.py": OK}, {"cases": [{"manual": True}, *cases]})
    assert [case.verdict for case in grade.cases] == ["unmarked", "passed", "passed"]
    assert (grade.programs, grade.problems, grade.notes) == (("a.py", "b.py"), (), ())


@pytest.mark.slow
def test_verify_hints_and_exports_pass_over_it(work):
    mistakes = [{"program": "wrong.py", "hint": "Say ok."}]
    work.suite(suite_with(reference="right.py", mistakes=mistakes))
    work.write({"right.py": OK, "wrong.py": "print('no')"}, "hw")
    assert work.cli("verify", "hw", "--mutate").returncode == 0
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    assert "Unclear names: -1" in work.read("pack/suite.yaml")
    work.write({"mine.py": "print('no')"})
    for suite in ("hw", "pack"):
        assert "Say ok." in work.cli("check", suite, "mine.py").stdout


def test_gradescope_gets_no_number_for_it(work):
    results = json.loads(gradescope_results(work.grade({"a.py": OK}, suite_with()), 0))
    assert results["score"] == 2
    assert "NOT GRADED" not in results["output"]
    assert results["tests"][1].keys().isdisjoint({"score", "status"})


@pytest.mark.parametrize(
    ("suite", "said"),
    [
        ("cases: [{stdout: a, rubric: {a: -1}}]", "Add manual: true"),
        ("cases: [{manual: true, points: 2, rubric: {a: -3}}]", "more than the whole case"),
        ("cases: [{manual: true, rubric: {a: lots}}]", "such as -1"),
        ("cases: [{manual: true, rubric: [a, b]}]", "Unclear names: -1"),
        ("cases: [{manual: true, stdin: a}]", "cannot have stdin"),
        ("cases: [{manual: true, points: -1}]", "from 0 up"),
        ("groups: {g: {all_or_nothing: true}}\ncases: [{manual: true, group: g}]", "its own"),
    ],
)
def test_a_faulty_case_is_refused(work, suite, said):
    assert said in work.refusal(suite)
