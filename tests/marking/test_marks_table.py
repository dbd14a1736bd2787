"""This module tests `grade --marks`, and what a regrade does with marks."""

import json

import pytest
from marked import CLASS, designs, suite_with

import grader
from grader.core.errors import UserError


@pytest.fixture
def grade(work, verdicts_only):
    work.suite(suite_with(name="hw"))
    work.write(CLASS, "class")

    def run(table=None, *flags):
        if table is not None:
            work.write({"marks.csv": table})
            flags += ("--marks", "marks.csv")
        return work.grade_here("class", *flags)

    return run


def test_marks_reach_every_report_and_stay(work, grade):
    work.write({"roster.csv": "id,hw\nann,\nbob,\ncy,\nabsent,\n"})
    table = "ID;Name;Design;Comments\nann;Ann;4,5;<b>Good</b>\nbob;;0;\ncy;;;Later\nabsent;;1;\n"
    done = grade(table.encode("utf-16"), "--roster", "roster.csv")
    assert "1 of 3 submissions is left to mark" in done.stdout
    assert "marks.csv:5 is not applied" in done.stdout
    assert work.read("out/gradebook.csv") == "id,hw\nann,6.5\nbob,0\ncy,\nabsent,\n"
    assert "&lt;b&gt;Good" in work.read("out/students/ann.html")
    assert work.submissions()["cy"]["comments"] == [{"text": "Later"}]
    grade()
    assert designs(work) == {"ann": 4.5, "bob": 0, "cy": None}
    assert work.results()["changes"] == []
    grade("id,design\nann,\ncy,2\n")
    assert designs(work) == {"ann": 4.5, "bob": 0, "cy": 2}


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (
            "id,design\nann,5\nbob,6\n",
            'marks.csv:3: the mark 6 for "design" is above the maximum of 5',
        ),
        ("id,design\nann,-1\n", "below 0"),
        ("id,design\nanne,1\n", 'marks.csv:2: no student matches "anne"'),
        ("id,design\n,1\n", "has no id"),
        ("id,design\nann,good\n", "Write a plain number"),
        ("id,desing\nann,1\n", 'Did you mean "design"'),
        ("id,one\nann,1\n", "no column has the name of a manual case"),
        ("id,design,design\nann,1,2\n", "two columns"),
        ("id,design\nann,1\nANN,2\n", "different marks"),
        ("id,design,comment\nann,4,5\n", "may be one number"),
        ("", 'a column "id"'),
    ],
)
def test_a_faulty_table_is_refused_before_anything_is_written(work, grade, table, said):
    with pytest.raises(UserError) as caught:
        grade(table)
    assert said in str(caught.value)
    assert not (work.folder / "out").exists()


def test_a_changed_file_or_maximum_keeps_the_mark_and_flags_it(work, grade):
    grade("id,design\nann,4\nbob,5\ncy,1\n")
    work.write({"ann.py": "print('ok')", "bob.py": CLASS["bob.py"].replace("\n", "\r\n")}, "class")
    assert "The marks of ann still count" in grade("id,design\nann,4\n").stdout
    assert designs(work) == {"ann": 4, "bob": 5, "cy": 1}
    assert [name for name, each in work.submissions().items() if "check_marks" in each] == ["ann"]
    assert "have changed since" in work.read("out/staff/ann.html")
    assert "have changed since" not in work.read("out/students/ann.html")
    work.suite(suite_with(name="hw", points=3))
    grade()
    assert designs(work) == {"ann": 3, "bob": 3, "cy": 1}
    assert "out of 5, and now counts out of 3" in work.submissions()["cy"]["check_marks"][0]


def test_marks_that_fit_nothing_are_kept_until_they_fit_again(work, grade):
    grade("id,design\nann,4\nbob,5\n")
    (work.folder / "class/bob.py").unlink()
    work.suite(json.dumps(suite_with(name="hw")).replace("design", "style"))
    said = grade().stdout
    assert 'marks for "bob", but no submission' in said
    assert 'marks for "design", but the suite has no' in said
    work.suite(suite_with(name="hw"))
    work.write(CLASS, "class")
    grade()
    assert designs(work) == {"ann": 4, "bob": 5, "cy": None}


def test_marks_go_and_come_back_with_their_assignment(work, grade):
    grade("id,design\nann,4\n")
    work.write({"suite.yaml": json.dumps(suite_with(name="another"))}, "other")
    assert work.cli("grade", "other", "class", "-o", "out").returncode == 0
    assert designs(work)["ann"] is None
    grade()
    assert designs(work)["ann"] == 4


@pytest.mark.parametrize("content", ["", '{"format": 1, "students": {', '{"format": 2}', "[]"])
def test_a_damaged_file_of_marks_is_left_as_it_is(work, grade, content):
    grade()
    work.write({"out/marks.json": content})
    for command in (["review", "out"], ["grade", "hw", "class", "-o", "out"]):
        done = work.cli(*command)
        assert (done.returncode, "marks.json" in done.stderr) == (2, True)
    assert work.read("out/marks.json") == content


def test_the_api_takes_marks_without_a_folder(work, grade):
    work.write({"marks.csv": "id,design\nann,4\n"})
    results = grader.grade(
        work.folder / "hw", work.folder / "class", marks=work.folder / "marks.csv"
    )
    assert [(each.score, each.complete) for each in results.submissions[:2]] == [
        (6, True),
        (0, False),
    ]


def test_each_marker_may_have_a_table(work, grade):
    work.write({"a.csv": "id,design,comment\nann,4,From A\n", "b.csv": "id,comment\nann,From B\n"})
    grade(None, "--marks", "a.csv", "--marks", "b.csv")
    assert "replaces an earlier one" in grade("id,design\nann,1\n").stdout
    work.write({"a.csv": work.read("a.csv") + "bob,2,\n"})
    assert "the later mark counts" in grade(None, "--marks", "a.csv").stdout
    assert designs(work) == {"ann": 1, "bob": 2, "cy": None}
    assert work.submissions()["ann"]["comments"] == [{"text": "From A"}, {"text": "From B"}]


def test_pages_have_the_rosters_names_and_tables_keep_the_downloads(work, grade):
    roster = 'Student,ID,Section,hw (5)\nPoints Possible,,,7\n"Sample, Søren",4812,,\n'
    work.write({"roster.csv": roster, "canvas/samplesren_4812_1_main.py": CLASS["ann.py"]})
    assert "still to be marked" in work.grade_here("canvas", "--roster", "roster.csv").stdout
    assert work.submissions()["4812"]["name"] == "samplesren"
    for page in ("index.html", "students/4812.html"):
        assert "Sample, Søren" in work.read(f"out/{page}")
