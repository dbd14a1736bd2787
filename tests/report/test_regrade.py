"""This module tests what a regrade reports, and which earlier files it keeps or removes."""

import json
import os
from unittest.mock import Mock

import pytest
from harness import failed_grade, results_of

from grader.core.errors import UserError
from grader.report.folder import write_class
from grader.report.previous import FolderRecord, read_earlier

OK, NO = "echo ok", "echo no"


def suite(expected="ok", **keys):
    return {"cases": [{"name": "word", "stdout": expected, "points": 2}, {"exit": 0}], **keys}


def test_a_regrade_says_whose_score_changed_and_through_which_case(work):
    work.write({"ann.sh": OK, "bo.sh": NO, "cy.sh": "echo", "di.sh": OK}, "class")
    work.suite(suite())
    assert "Since the last" not in work.grade_here("class").stdout
    assert "No score changed." in work.grade_here("class").stdout
    (work.folder / "class/di.sh").rename(work.folder / "class/ed.sh")
    work.suite(suite("no", name="Renamed"))
    output = work.grade_here("class").stdout.partition("Since the last grading: ")[2]
    assert output.split("\n")[:5] == [
        "2 scores changed.",
        '  ann: 3 to 1, because of "word" (2 to 0)',
        '  bo: 1 to 3, because of "word" (0 to 2)',
        "  ed: none to 1, a new submission",
        "  di: 3 to none, no longer in the class",
    ]
    assert work.results()["changes"][0]["cases"] == [{"name": "word", "before": 2, "after": 0}]
    assert "&#34;word&#34; (0 to 2)" in work.read("out/index.html")
    assert "Since the last" not in work.read("out/students/ann.html")


@pytest.mark.parametrize("has_record", [True, False], ids=["now", "from an older release"])
def test_only_the_pages_of_students_who_left_are_removed(work, has_record):
    work.suite(suite())
    work.write({"ann.sh": OK, "bo.sh": OK, "cy.sh": OK}, "class")
    work.grade_here("class")
    if not has_record:
        (work.folder / "out/.grader.json").unlink()
    users_files = {
        "students/cy.html": "Rewritten",
        "notes.txt": "Mine",
        "gradebook.csv": "An export",
    }
    work.write(users_files | {"students/copy.html": work.read("out/students/bo.html")}, "out")
    for name in ("bo.sh", "cy.sh"):
        (work.folder / "class" / name).unlink()
    assert "is kept as" not in work.grade_here("class").stdout
    assert sorted(os.listdir(work.folder / "out/students")) == ["ann.html", "copy.html", "cy.html"]
    assert os.listdir(work.folder / "out/staff") == ["ann.html"]
    assert all(work.read(f"out/{name}") == text for name, text in users_files.items())


def test_a_stale_gradebook_is_removed_and_an_edited_report_is_kept(work):
    work.suite(suite())
    work.write({"class/ann.sh": OK, "roster.csv": "id,score\nann,\n"})
    work.grade_here("class", "--roster", "roster.csv")
    with pytest.raises(UserError, match="overwrite this file"):
        work.grade_here("class", "--roster", "out/gradebook.csv")
    work.write({"out/grades.csv": "id,score\nann,8\n"})
    output = work.grade_here("class").stdout
    assert "Removed the earlier gradebook.csv" in output
    assert "is kept as grades.edited-" in output
    assert not (work.folder / "out/gradebook.csv").exists()
    assert next(work.folder.glob("out/grades.edited-*.csv")).read_text() == "id,score\nann,8\n"


def test_a_file_of_the_users_own_is_kept_when_a_report_takes_its_name(work):
    names = ("index.html", "grades.csv", "results.json", "students/ann.html")
    work.write({f"out/{name}": f"My {name}" for name in names} | {"class/ann.sh": OK})
    work.suite(suite())
    assert work.grade_here("class").stdout.count("is kept as") == 4
    kept = {path.read_text() for path in work.folder.glob("out/**/*.edited-*")}
    assert kept == {f"My {name}" for name in names}
    assert "is kept as" not in work.grade_here("class").stdout


@pytest.mark.parametrize("can_map", [True, False])
def test_earlier_results_are_read_in_any_layout_unless_damaged(tmp_path, monkeypatch, can_map):
    write_class(results_of([failed_grade("a", ["x"])]), tmp_path, FolderRecord())
    if not can_map:
        monkeypatch.setattr("mmap.mmap", Mock(side_effect=OSError))
    path, earlier = tmp_path / "results.json", read_earlier(tmp_path)
    assert [case.name for case in earlier.submissions[0].cases] == ["case 0"]
    document = json.loads(path.read_bytes())
    for indent in (None, 8):
        path.write_text(json.dumps(document, indent=indent))
        assert read_earlier(tmp_path) == earlier
    for damaged in (b"", b"[]", b'{"suite": "\xff"}', path.read_bytes()[:-20]):
        path.write_bytes(damaged)
        assert read_earlier(tmp_path) is None
