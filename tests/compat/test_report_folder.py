"""A report folder that the release wrote can be graded into again."""

import shutil

import pytest
from recorded import STORED, assert_facts, assert_wording, read_json, run, wording_of

OLD = STORED / "course/report"
ADDED = {".grader-class.zip"}


@pytest.fixture
def course(tmp_path):
    """Return a copy of the stored course, with its suite, class, tables and report folder."""
    return shutil.copytree(STORED / "course", tmp_path / "course")


def regrade(course):
    """Grade again without naming the adjustments, which the folder must remember."""
    run(course, "grade", "hw", "class", "-o", "report", "--roster", "roster.csv")
    return read_json(course / "report/results.json")


def names_in(folder):
    """Return the paths of all files in a folder, from that folder."""
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_regrade_keeps_the_adjustments_and_changes_nothing(course):
    results = regrade(course)
    assert [each["score"] for each in results["submissions"]] == [6, 3.5, 4]
    assert results["changes"] == []
    assert_facts("course-unchanged", results)
    assert names_in(course / "report") == names_in(OLD) | ADDED
    for name in ("grades.csv", "gradebook.csv"):
        assert (course / "report" / name).read_bytes() == (OLD / name).read_bytes()


def test_the_record_keeps_its_keys(course):
    regrade(course)
    ours, theirs = (read_json(each / ".grader.json") for each in (course / "report", OLD))
    for key in ("format", "suite", "adjustments"):
        assert ours[key] == theirs[key]
    assert ours["files"].keys() == theirs["files"].keys() | ADDED
    assert ours["files"]["grades.csv"] == theirs["files"]["grades.csv"]


def test_a_regrade_reports_who_changed_came_and_went(course):
    (course / "class/sample_a.sh").rename(course / "class/sample_d.sh")
    shutil.copy(course / "class/sample_d.sh", course / "class/sample_b.sh")
    table = course / "adjustments.csv"
    table.write_text(table.read_text().replace("sample_c,,4", "sample_c,,5"))
    results = regrade(course)
    changes = {
        each["id"]: (each["kind"], each["before"], each["after"]) for each in results["changes"]
    }
    assert changes == {
        "sample_a": ("gone", 6, None),
        "sample_b": ("score", 3.5, 7.5),
        "sample_c": ("score", 4, 5),
        "sample_d": ("new", None, 6),
    }
    assert_facts("course-changed", results)
    assert not (course / "report/students/sample_a.html").exists()
    assert not (course / "report/staff/sample_a.html").exists()
    assert not list(course.glob("report/**/*.edited-*"))


def test_a_stored_file_that_was_edited_is_kept(course):
    (course / "report/grades.csv").write_text("id,name,score,max_score\nsample_a,,1,6\n")
    regrade(course)
    (kept,) = course.glob("report/**/*.edited-*")
    assert kept.read_text().endswith("sample_a,,1,6\n")


def test_the_wording_of_the_findings_and_adjustments(course):
    assert_wording("course", wording_of(regrade(course)))
