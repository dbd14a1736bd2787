"""This module tests that no report replaces another assignment's, or forgets its adjustments."""

import json
import os
import shutil
import subprocess

import pytest
from harness import snapshot

import grader
from grader.commands import grade as grade_command

SUITE = {"cases": [{"stdout": "ok", "points": 10}]}
OTHER = {"cases": [{"stdout": "two", "points": 10}]}
REPORT = "reports/tests"


@pytest.fixture
def work(work):
    work.write({"class/ann.sh": "echo ok", "a.csv": "id,score\nann,0\n"})
    return work


def write_suite(work, lab, suite):
    work.write({f"{lab}/tests/suite.yaml": json.dumps(suite)})


def grade(work, lab, *flags):
    return work.cli("grade", f"{lab}/tests", "class", *flags)


def score(work, folder=REPORT):
    return work.submissions(folder)["ann"]["score"]


def grade_lab1(work, suite=SUITE, by_release=False):
    """Grade lab 1 with its adjustments, and return the files of its report."""
    write_suite(work, "lab1", suite)
    assert grade(work, "lab1", "--adjustments", "a.csv").returncode == 0
    if by_release:
        record = json.loads(work.read(f"{REPORT}/.grader.json"))
        del record["suite_digest"]
        work.write({f"{REPORT}/.grader.json": json.dumps(record)})
    return snapshot(work.folder / REPORT)


@pytest.mark.parametrize("by_release", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SUITE, OTHER),
        (SUITE, SUITE),
        (SUITE | {"name": "Lab 1"}, OTHER | {"name": "Lab 2"}),
        (SUITE | {"name": "Lab 1"}, OTHER | {"name": "Lab 1"}),
    ],
    ids=["unnamed", "equal files", "named", "copied with its name"],
)
def test_two_labs_do_not_share_the_default_folder(work, first, second, by_release):
    report = grade_lab1(work, first, by_release)
    write_suite(work, "lab2", second)
    refused = grade(work, "lab2")
    assert refused.returncode == 2
    assert all(word in refused.stderr for word in (REPORT, "lab1/tests/suite.yaml", "-o"))
    assert snapshot(work.folder / REPORT) == report
    assert grade(work, "lab2", "-o", "reports/lab2").returncode == 0
    assert grade(work, "lab1").returncode == 0
    assert score(work) == 0


@pytest.mark.parametrize("command", ["grade", "check"])
def test_a_folder_that_is_named_keeps_the_other_assignments_report_aside(work, command):
    report, folder = grade_lab1(work), work.folder / REPORT
    write_suite(work, "lab2", OTHER)
    for _ in range(2):
        done = work.cli(command, "lab2/tests", "class", "-o", REPORT)
        assert done.returncode != 2
        assert f"{REPORT}/other-suites/" in done.stderr
        assert '"two' in work.read(f"{REPORT}/results.json")
        assert "Applied the adjustments" not in done.stdout
        kept = snapshot(folder / "other-suites").values()
        assert all(content in kept for content in report.values())
        assert "Applied the adjustments in a.csv" in grade(work, "lab1", "-o", REPORT).stdout
        assert score(work) == 0
        report = {p: data for p, data in snapshot(folder).items() if "other-suites" not in p.parts}


def test_the_demo_never_writes_over_a_real_report(work):
    report = grade_lab1(work)
    done = work.cli("demo", "-o", REPORT)
    assert (done.returncode, "another suite" in done.stderr) == (2, True)
    assert snapshot(work.folder / REPORT) == report


def test_a_report_that_appears_during_the_grading_is_not_replaced(work, monkeypatch):
    write_suite(work, "lab2", OTHER)
    grade_all = grade_command.grade_all_submissions
    monkeypatch.setattr(
        grade_command,
        "grade_all_submissions",
        lambda *given: grade_lab1(work) and grade_all(*given),
    )
    with pytest.raises(ValueError, match="another suite"):
        grader.grade(work.folder / "lab2/tests", work.folder / "class", output=work.folder / REPORT)
    assert score(work) == 0


def test_a_report_is_kept_after_its_suite_is_deleted(work):
    report = grade_lab1(work)
    shutil.rmtree(work.folder / "lab1")
    write_suite(work, "lab2", OTHER)
    assert grade(work, "lab2").returncode == 2
    assert snapshot(work.folder / REPORT) == report


def test_a_report_is_kept_when_another_assignment_takes_its_suites_place(work):
    report = grade_lab1(work, SUITE | {"name": "Lab 1"})
    write_suite(work, "lab1", {"name": "Lab 2", "cases": [{"name": "new", "stdout": "two"}]})
    assert grade(work, "lab1").returncode == 2
    assert snapshot(work.folder / REPORT) == report


@pytest.mark.parametrize("by_release", [False, True])
@pytest.mark.parametrize(
    ("keys", "move", "edit"),
    [
        ({}, shutil.move, {}),
        ({"name": "Lab 1"}, shutil.move, OTHER),
        ({"name": "Lab 1"}, shutil.copytree, {}),
    ],
    ids=["moved", "named, moved and edited", "named and copied"],
)
def test_a_suite_in_a_new_place_keeps_its_adjustments(work, keys, move, edit, by_release):
    grade_lab1(work, SUITE | keys, by_release)
    move(work.folder / "lab1", work.folder / "week1")
    write_suite(work, "week1", SUITE | keys | edit)
    done = grade(work, "week1")
    assert "The last grading used lab1/tests/suite.yaml" in done.stdout
    assert "Applied the adjustments in a.csv" in done.stdout
    assert score(work) == 0


@pytest.mark.parametrize("table", ["id,score\nann,0\n", "id,comment\nann,See me\n"])
def test_adjustments_are_asked_for_if_the_record_is_lost(work, table):
    work.write({"a.csv": table})
    grade_lab1(work)
    work.write({f"{REPORT}/.grader.json": "{"})
    refused = grade(work, "lab1")
    assert (refused.returncode, "--adjustments" in refused.stderr) == (2, True)
    assert grade(work, "lab1", "--adjustments", os.devnull).returncode == 0
    assert grade(work, "lab1").returncode == 0
    assert score(work) == 10


@pytest.mark.slow
def test_adjustments_from_a_pipe_are_asked_for_again(work):
    write_suite(work, "lab1", SUITE)
    command = work.command("grade", "lab1/tests", "class", "--adjustments", "/dev/stdin")
    table = b"id,extension_days\nann,2\n"
    subprocess.run(command, input=table, cwd=work.folder, capture_output=True, check=True)
    refused = grade(work, "lab1")
    assert (refused.returncode, "--adjustments" in refused.stderr) == (2, True)
