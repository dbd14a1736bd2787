"""This module tests the report files of a class with awkward programs and names."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from harness import ECHO, OK, Workspace, snapshot
from hypothesis import given
from hypothesis import strategies as st

from grader.report.names import page_names

NOISE = b"\xff\x00\x1b[1m]]>\r<i>x</i>&amp;\xef\xbf\xbe\xed\xa0\x80"
SUITE = {
    "name": "<b>Title</b>",
    "groups": {"=first": {}, "score": {"needs": ["=first"]}},
    "languages": {"python": {}, "lost": {"extensions": [".lost"], "run": "no-such-tool {main}"}},
    "cases": [
        {"name": "<open>", "group": "=first", "stdin": "ok", "stdout": "ok", "points": 0.5},
        {
            "name": "closed",
            "group": "=first",
            "hidden": True,
            "hint": "A hint.",
            "args": ["SECRETARG"],
            "stdin": "SECRETIN",
            "stdout": "SECRETOUT",
        },
        {"name": "later", "group": "score", "stdin": "ok", "stdout": "ok"},
    ],
}
LEAK = "import sys; text = input(); print(text, *sys.argv[1:]); print(text, file=sys.stderr)"
CLASS = {
    "right.py": "print(input().replace('IN', 'OUT'))",
    "Right.py": ECHO,
    "noise.py": f"import os; os.write(1, {NOISE}); os.write(2, {NOISE})",
    "long.py": "print('head', *range(99_999), 'tail', sep='\\n')",
    "leaks.py": LEAK,
    "leaks and crashes.py": f"{LEAK}; raise ValueError(text)",
    "=1+1.py": OK,
    "a.b#c?.py": "def (",
    "missing.lost": "x",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("reports"))
    assert work.grade_class(CLASS, SUITE).returncode == 3
    return work


def test_every_report_is_utf8_without_control_characters_and_short(graded):
    files = snapshot(graded.folder / "out")
    del files[graded.folder / "out/.grader-class.zip"]
    assert len(files) == 5 + 2 * len(CLASS)
    for content in files.values():
        assert content.decode().replace("\r\n", "").replace("\n", "").isprintable()
        assert len(content.partition(b"<script>")[0]) < 50_000  # The script is always the same.


def test_results_json(graded):
    results = json.loads(graded.read("out/results.json"))
    assert (results["format"], results["suite"]) == (1, "<b>Title</b>")
    assert results["isolation"] in ("full", "partial", "none")
    assert results["work"] == {"builds": 8, "runs": 15 + 6 * 6}  # Six that fail are run again.
    right = graded.submissions()["right"]
    assert right | {"cases": right["cases"][:1]} == {
        "id": "right",
        "name": "right",
        "language": "python",
        "score": 2.5,
        "max_score": 2.5,
        "complete": True,
        "notes": [],
        "advice": [],
        "cases": [
            {"name": "<open>", "verdict": "passed", "score": 0.5, "max_score": 0.5, "findings": []}
        ],
    }


@pytest.mark.parametrize("report", ["results.json", "students/long.html"])
def test_long_output_is_cut_to_head_and_tail(graded, report):
    assert all(word in graded.read(f"out/{report}") for word in ("head", "99998", "left out …]"))


def test_junit(graded, junit_schema):
    junit_schema.validate(graded.folder / "out/junit.xml")
    root = ElementTree.parse(graded.folder / "out/junit.xml").getroot()
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("27", "12", "3")
    assert len(root.findall(".//skipped")) == 6
    classes = {case.get("classname").lower() for case in root.iter("testcase")}
    assert len(classes) == len(CLASS)
    assert not any("." in name for name in classes)
    failure = root.find("testsuite[@name='noise']/testcase/failure")
    assert "\\xff\\x00\\x1b[1m]]>\\r<i>x</i>&amp;" in failure.get("message")
    assert failure.get("message").partition(": ")[2] in failure.text
    assert "grader check hw class/noise.py --case id-" in failure.text
    assert "SyntaxError" in root.find("testsuite[@name='a.b#c?']/testcase/failure").text


def test_grades_csv(graded):
    header, *rows = csv.reader(io.StringIO(graded.read("out/grades.csv")))
    assert header == ["id", "name", "score", "max_score", "'=first", "score~2"]
    assert ["right", "right", "2.5", "2.5", "1.5", "1"] in rows
    assert ["'=1+1", "'=1+1", "0.5", "2.5", "0.5", "0"] in rows
    assert ["missing", "missing", "", "2.5", "", ""] in rows
    assert len(rows) == len(CLASS)


def test_students_get_nothing_of_a_hidden_case_but_staff_do(graded):
    for content in snapshot(graded.folder / "out/students").values():
        assert b"SECRET" not in content
        assert b"class/" not in content
    assert "A hint." in graded.read("out/students/leaks.html")
    assert "SECRETIN" in graded.read("out/staff/leaks.html")


@pytest.mark.parametrize("choice", [[], ["--case", "closed"]])
@pytest.mark.parametrize("program", ["leaks.py", "leaks and crashes.py"])
def test_check_gives_nothing_of_a_hidden_case(work, program, choice):
    work.suite(SUITE)
    work.write(CLASS)
    done = work.cli("check", "--all", "hw", program, "-o", "out", *choice)
    written = snapshot(work.folder / "out")
    assert {path.name for path in written} == {"index.html", "results.json", "junit.xml"}
    for text in (done.stdout + done.stderr, *map(bytes.decode, written.values())):
        assert "closed" in text
        assert "SECRET" not in text


def test_the_junit_of_check_is_valid(work, junit_schema):
    work.suite(SUITE)
    work.write(CLASS)
    assert work.cli("check", "hw", "noise.py", "-o", "out").returncode == 1
    junit_schema.validate(work.folder / "out/junit.xml")


def test_check_does_not_quote_a_hidden_case_that_the_reference_fails(work):
    work.suite("reference: a.py\ncases: [{hidden: true, stdin: SECRET}]")
    work.write({"a.py": "raise ValueError(input())"}, "hw")
    done = work.cli("check", "hw", "hw/a.py")
    assert done.returncode == 2
    assert "SECRET" not in done.stderr


@given(st.lists(st.text("aA~2/:é", min_size=1, max_size=3) | st.just("é" * 200), unique=True))
def test_each_student_gets_a_distinct_page_name_on_any_file_system(ids):
    pages = page_names(ids)
    assert len({page.casefold() for page in pages}) == len(ids)
    assert all("/" not in page and len(page.encode()) < 255 for page in pages)
