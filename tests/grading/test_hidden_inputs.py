"""This module tests that no generated or shrunk input shows a student a hidden case."""

import io
import json
import zipfile

import pytest
from harness import ROOT, shown, snapshot

import grader
from grader.report.redact import student_view

# The answer to a lone 13 appears in no other case, so finding it anywhere is a leak.
ANSWER = "total=13;"
SUM = '$sum += $_ for map split, <STDIN>; print "total=", $sum + 0, ";"'
FILES = {
    "hw/sum.pl": SUM,
    "hw/valid.pl": "$_ = join '', <STDIN>; exit(/\\d/ && !/[^\\d\\s]/ ? 0 : 1)",
    "hw/gen.pl": 'print((13, "13 20", "20 30")[$ARGV[1] - 1], $/)',
    "hw/thirteen.pl": "print 13",
    "class/ann.pl": SUM.replace("map split", "grep $_ != 13, map split"),
    "class/bo.pl": SUM + '; print "!" if $sum == 13',
}
LISTED = {"name": "listed", "stdin": "4 5\n6 13 8\n9 10\n"}
RANDOM = {"name": "random", "generate": {"program": "gen.pl", "count": 3}}
SECRET = {"name": "secret", "hidden": True, "stdin": "13"}


@pytest.fixture
def work(work):
    work.write(FILES)
    return work


def suite(*cases):
    return {"reference": "sum.pl", "validator": "valid.pl", "cases": cases}


def smallest(work, *cases):
    grade = work.grade(work.folder / "class/ann.pl", suite(*cases))
    return grade.cases[0].counterexample.evidence.stdin.split()


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ({}, {"stdin": "13"}),
        ({}, {"stdin": " 13 \r\n\r\n", "binary": True}),
        ({}, {"dialogue": [{"send": "13"}, {"expect": "total"}]}),
        ({}, {"generate": {"program": "thirteen.pl", "count": 1}}),
        ({"args": ["-x"], "files": {"a.txt": "1"}}, {"stdin": "13"}),
    ],
)
def test_shrinking_stops_short_of_a_hidden_input(work, shared, own):
    words = smallest(work, LISTED | shared, {"hidden": True} | shared | own)
    assert len(words) == 2
    assert "13" in words


@pytest.mark.parametrize("other", [{"args": ["-x"]}, {"files": {"a": "1"}}, {"stdin": "1 3"}])
def test_a_hidden_case_with_another_input_does_not_limit_shrinking(work, other):
    assert smallest(work, LISTED, SECRET | other) == ["13"]


def test_an_input_that_a_visible_case_lists_is_no_secret(work):
    assert smallest(work, LISTED, SECRET, {"stdin": "13"}) == ["13"]


@pytest.mark.parametrize(("name", "is_shown"), [("ann", True), ("bo", False)])
def test_a_generated_input_that_is_hidden_counts_but_only_staff_see_it(work, name, is_shown):
    grade = work.grade(work.folder / f"class/{name}.pl", suite(RANDOM, SECRET))
    for_staff, for_student = grade.cases[0], student_view(grade).cases[0]
    assert (for_student.verdict, for_student.score) == ("wrong_output", 0)
    assert for_staff.evidence.stdin == ("13 20\n" if is_shown else "13\n")
    assert bool(for_student.evidence) is is_shown
    assert ANSWER not in shown(for_student)


@pytest.mark.slow
def test_nothing_that_a_student_gets_has_a_case_that_was_hidden_after_it_was_cached(work):
    for name in ("ann", "bo"):
        code = FILES[f"class/{name}.pl"]
        work.write({f"{name} Li_{len(name)}_assignsubmission_file_/a.pl": code}, "moodle")
    work.suite(suite(LISTED, RANDOM))
    work.grade_here("moodle")
    assert ANSWER in str(snapshot(work.folder / "out/students"))

    work.suite(suite(LISTED, RANDOM, SECRET))
    work.grade_here("moodle")
    assert ANSWER in str(snapshot(work.folder / "out/staff"))
    feedback = zipfile.ZipFile(io.BytesIO((work.folder / "out/feedback.zip").read_bytes()))
    given = [snapshot(work.folder / "out/students"), *map(feedback.read, feedback.namelist())]
    for program in (work.folder / "class").iterdir():
        for choice in ([], ["--case", "listed", "--case", "random"]):
            done = work.cli("check", "hw", program, "-o", "mine", *choice)
            assert done.returncode == 1
            given += [done.stdout, snapshot(work.folder / "mine")]
        grade = grader.check(work.folder / "hw", program, cases=["listed", "random"])
        given += [case.explanation for case in grade.cases]
    assert "A smaller input" in str(given)
    assert ANSWER not in str(given)


def test_a_hidden_generator_is_run_for_a_selection_that_leaves_it_out(work):
    work.suite(suite(LISTED, {"hidden": True, "generate": {"program": "thirteen.pl", "count": 1}}))
    (case,) = grader.check(work.folder / "hw", work.folder / "class/ann.pl", cases="listed").cases
    assert "A smaller input" in case.explanation
    assert ANSWER not in case.explanation


@pytest.mark.slow
def test_a_pack_leaves_out_the_generated_inputs_that_are_hidden(work):
    only_hidden = {"name": "same", "generate": {"program": "thirteen.pl", "count": 1}}
    work.suite(suite(RANDOM, only_hidden, SECRET))
    done = work.cli("export", "student", "hw", "-o", "pack")
    assert "with 1 case." in done.stdout
    assert "Left out 2 hidden cases" in done.stdout
    assert "total=33;" in work.read("pack/suite.yaml")
    assert ANSWER not in work.read("pack/suite.yaml")
    assert work.cli("export", "gradescope", "hw", "-o", "upload").returncode == 0


@pytest.mark.slow
def test_the_empty_input_of_exam_grades_can_be_hidden(work):
    folder = ROOT / "cases/exam-grades"
    text = (folder / "suite.yaml").read_text().replace('stdin: ""', 'stdin: "", hidden: true')
    work.write({path.name: path.read_bytes() for path in folder.glob("*.py")}, "hw")
    work.suite(text.replace("../..", str(ROOT)))
    sample = ROOT / "reference/exam-grades/samples/divides_by_zero.py"
    work.cli("check", "hw", sample, "-o", "out")
    (submission,) = json.loads(work.read("out/results.json"))["submissions"]
    found = [case["counterexample"] for case in submission["cases"] if "counterexample" in case]
    assert found
    assert all(each["stdin"].strip() for each in found)
