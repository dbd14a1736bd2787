"""This module tests the server of `grader review`, without a browser."""

import json
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from harness import eventually, snapshot, zipped
from marked import CLASS, designs, serving, suite_with

from grader.commands.review.folder import ReviewFolder


@pytest.fixture
def graded(work, verdicts_only):
    work.suite(suite_with(name="hw"))
    work.write({"roster.csv": "id,hw\nann,\nbob,\ncy,\n"})
    work.write(CLASS, "class")
    assert work.grade_here("class", "--roster", "roster.csv").returncode == 0
    return work


def test_only_the_printed_address_works(graded):
    with serving(graded) as server:
        root = server.url.rsplit("/", 2)[0]
        for url in (f"{root}/", f"{root}/state", server.url[:-2] + "/", f"{root}/%C3%A9/"):
            assert server.request(url)[0] == 403
        assert server.request(f"{root}/x/edits", b"{}")[0] == 403
        assert server.request(server.url, Host="rebound.example:80")[0] == 403
        assert server.request(server.url + "reports/staff/ann.html")[0] == 200
        for path in ("reports/marks.json", "reports/%2e%2e/hw/a.html", "student?id=nobody"):
            assert server.request(server.url + path)[0] == 404
        assert server.request(server.url + "edits", b"nonsense")[0] == 400
        assert server.request(server.url + "edits", b'{"key": "other", "edits": []}')[0] == 409
        connections = (each for each in psutil.net_connections() if each.pid == server.process.pid)
        assert {each.laddr.ip for each in connections} == {"127.0.0.1"}


def test_a_rubric_value_reaches_everyone_with_nothing_run_again(graded):
    for name in ("class", "hw"):
        shutil.rmtree(graded.folder / name)
    (graded.folder / "roster.csv").unlink()
    with serving(graded) as server:
        for student in ("ann", "bob"):
            server.edit("Tick", student, item="Unclear names", on=True)
        server.edit("SetPoints", "bob", points=3.5)
        server.edit("FullMarks", "cy")
        assert eventually(lambda: designs(graded) == {"ann": 4, "bob": 3.5, "cy": 5})
        server.edit("SetItem", item="Unclear names", points=-3)
        assert "cannot get 6 points" in server.edit("SetPoints", "ann", points=6)[0]
        assert "0 points" in server.edit("SetItem", item="Unclear names", points=None)[0]
    assert graded.read("out/gradebook.csv") == "id,hw\nann,4\nbob,1.5\ncy,5\n"
    assert "Unclear names (-3)" in graded.read("out/students/ann.html")
    assert not list(graded.folder.glob("out/**/*.edited-*"))


def test_the_later_of_the_suites_value_and_the_markers_counts(graded):
    def regrade(rubric):
        graded.suite(suite_with(rubric, name="hw"))
        graded.grade_here("class")
        return designs(graded)["ann"]

    with serving(graded) as server:
        server.edit("Tick", "ann", item="Unclear names", on=True)
        server.edit("SetItem", item="Unclear names", points=-3)
        assert regrade({"Unclear names": -1}) == 2
        assert regrade({"Unclear names": -0.5}) == 4.5
        assert regrade({"Other": -1}) == 4.5
        server.edit("Tick", "ann", item="Unclear names", on=False)
        regrade({"Tested": 2, "Tidy": 3})
        server.edit("Tick", "bob", item="Tidy", on=True)
        server.edit("FullMarks", "cy")
    assert designs(graded) == {"ann": None, "bob": 3, "cy": 5}


def test_a_killed_server_loses_nothing(graded):
    with serving(graded) as server:
        server.edit("SetPoints", "ann", points=1)
        server.stop(signal.SIGKILL)
    with serving(graded):
        pass
    assert designs(graded)["ann"] == 1


def test_two_servers_do_not_undo_each_other(graded):
    with serving(graded) as one, serving(graded) as other, ThreadPoolExecutor(4) as pool:

        def comment(number):
            server = (one, other)[number % 2]
            return server.edit("WriteComment", "ann", id=str(number), comment={"text": str(number)})

        assert not any(pool.map(comment, range(20)))
    assert len(graded.submissions()["ann"]["comments"]) == 20


def test_a_regrade_while_serving_is_not_undone_and_comments_follow_their_lines(graded):
    def on(line, quote):
        return {"text": f"On {quote}", "file": "ann.py", "line": line, "quote": quote}

    with serving(graded) as server:
        server.edit("FullMarks", "ann")
        server.edit("WriteComment", "ann", id="1", comment=on(2, "word = 'ok'"))
        server.edit("WriteComment", "ann", id="2", comment=on(3, "print(word)"))
        graded.write({"ann.py": "\n\n\nword = 'ok'\nprint('no')\n"}, "class")
        graded.grade_here("class")
        state = server.get("state?student=ann")
        assert "have changed" in state["students"][0]["doubts"][0]
        assert [each["line"] for each in state["comments"]] == ["file-1-line-4", ""]
        server.edit("Confirm", "ann")
    ann = graded.submissions()["ann"]
    assert (ann["score"], "check_marks" in ann) == (5, False)
    assert "line 3 (it has changed since): On print(word)" in graded.read("out/students/ann.html")


def test_the_same_table_does_not_undo_a_later_mark(graded):
    graded.write({"marks.csv": "id,design\nann,1\n"})
    graded.grade_here("class", "--marks", "marks.csv")
    with serving(graded) as server:
        server.edit("SetPoints", "ann", points=3)
    assert "the later mark" in graded.grade_here("class", "--marks", "marks.csv").stdout
    assert designs(graded)["ann"] == 3


def test_the_saved_class_gives_the_same_reports_as_the_grading(work):
    """It has a deadline across a change of the clocks, stray bytes, a call and an adjustment."""
    late = {"due": "2026-03-28 12:00", "timezone": "Europe/Berlin", "per_day": 1}
    cases = [{"stdout": "ok\n", "points": 3}, {"call": "f()", "returns": 1}]
    work.suite({"name": "hw", "late": late, "cases": cases})
    code = "import sys; sys.stdout.buffer.write(b'\\xff')\ndef f(): return 2"
    metadata = "submission_1:\n  :submitters:\n  - :name: Sample A\n    :sid: '1'\n"
    metadata += "  :created_at: 2026-03-29 10:30:00.000000000 Z\n"
    files = {"submission_metadata.yml": metadata, "submission_1/main.py": code}
    work.write({"class.zip": zipped(files), "roster.csv": "id;hw\n1;\n", "a.csv": "id,points\n1,2"})
    work.grade_here("class.zip", "--roster", "roster.csv", "--adjustments", "a.csv")
    assert "2 days late" in work.read("out/results.json")
    before = snapshot(work.folder / "out")
    record = json.loads(work.read("out/.grader.json")) | {"marks": ""}
    work.write({"out/.grader.json": json.dumps(record)})
    (work.folder / "out/results.json").unlink()
    ReviewFolder(work.folder / "out", pytest.fail).update_reports()
    assert snapshot(work.folder / "out") == before


@pytest.mark.parametrize(
    ("folder", "said"),
    [("nowhere", "no report on a class"), ("hw", "no report on a class"), ("out", "grade again")],
)
def test_a_folder_that_cannot_be_marked_is_explained(graded, folder, said):
    graded.write({"out/.grader-class.zip": "damaged"})
    done = graded.cli("review", folder)
    assert (done.returncode, said in done.stderr) == (2, True)


def test_unticking_leaves_no_points_beyond_the_maximum(graded):
    with serving(graded) as server:
        server.edit("Tick", "ann", item="Repeated code", on=True)
        server.edit("SetPoints", "ann", points=5)
        server.edit("Tick", "ann", item="Repeated code", on=False)
    graded.suite(suite_with(name="hw", points=10))
    graded.grade_here("class")
    assert designs(graded)["ann"] == 5
