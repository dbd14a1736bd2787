"""A report folder with marks, as the first release with marking wrote it, can be marked further."""

import shutil

import pytest
from harness import Workspace
from marked import designs, serving
from recorded import STORED, run


@pytest.fixture
def course(tmp_path):
    return Workspace(shutil.copytree(STORED / "marked", tmp_path / "course"))


def assert_all_is_kept(course):
    assert course.read("out/gradebook.csv").startswith("id,Marked\nsample_a,7.5\nsample_b,4\n")
    assert "From the table." in course.read("out/students/sample_a.html")
    page = course.read("out/students/sample_b.html")
    assert 'href="#file-1-line-2">sample_b.py, line 2</a>: Why 2?' in page
    assert "Unclear names (-2)" in page
    assert not any("check_marks" in each for each in course.submissions().values())


def test_marking_goes_on_without_a_regrade(course):
    before = course.submissions()
    with serving(course) as server:
        assert server.edit("FullMarks", "sample_c") == []
    assert designs(course) == {"sample_a": 4.5, "sample_b": 3, "sample_c": 5}
    assert course.submissions()["sample_b"] == before["sample_b"] | {"advice": []}
    assert_all_is_kept(course)


def test_a_regrade_keeps_the_marks(course):
    run(course.folder, "grade", "hw", "class", "-o", "out", "--roster", "roster.csv")
    assert_all_is_kept(course)
