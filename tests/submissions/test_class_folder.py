"""This module tests who counts as a student in a class folder or archive."""

import os

import pytest
from harness import EXPECTS_OK, OK, tarred, zipped

WRONG = "print('wrong')"


CLASS = {
    "file.py": OK,
    "folder/src/a.py": OK,
    "zipped.zip": zipped({"a.py": OK}),
    "tarred.tar.gz": tarred({"a.py": OK}),
    "j.r. sample.py": OK,
    "Zoë 学生.py": OK,
    "twice.py": OK,
    "twice.zip": zipped({"a.py": WRONG}),
    "essay.pdf": "%PDF",
    "damaged.zip": "PK",
    "empty/.DS_Store": "",
    "file.py~": WRONG,
    "backup.py~": OK,
    **{f"checked/{name}": OK for name in ("a.py", "index.html", "results.json", "junit.xml")},
    ".DS_Store": "",
    "__MACOSX/._file.py": "",
}
SCORES = dict.fromkeys(["file", "folder", "zipped", "tarred", "j.r. sample", "Zoë 学生"], 1)
SCORES |= {"twice.py": 1, "twice.zip": 0, "essay": 0, "damaged": 0, "empty": 0}
SCORES |= {"backup": 0, "checked": 1}


def test_nobody_in_a_class_folder_is_left_out(work):
    assert work.grade_class(CLASS).returncode == 0
    assert work.scores() == SCORES
    assert {page.stem for page in (work.folder / "out/students").iterdir()} == set(SCORES)


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", ["", "hw1/"])
def test_nobody_in_a_class_archive_is_left_out(work, wrapper):
    work.suite(EXPECTS_OK)
    work.write({"class.zip": zipped({wrapper + name: data for name, data in CLASS.items()})})
    assert work.cli("grade", "hw", "class.zip", "-o", "out").returncode == 0
    assert work.scores() == SCORES


def test_a_name_that_is_not_utf8_is_graded(work):
    assert work.grade_class({os.fsdecode(b"caf\xe9.py"): OK}).returncode == 0
    assert work.scores() == {"caf\\xe9": 1}


def test_the_suite_and_reports_in_a_class_folder_are_not_graded(work):
    work.suite(EXPECTS_OK)
    work.write({"a.py": OK})
    for _ in range(2):
        done = work.cli("grade", "hw", ".")
        assert list(work.submissions("reports/hw")) == ["a"]
    assert "Passed over hw" in done.stdout
    assert "Passed over reports" in done.stdout


def test_a_name_keeps_its_zero_width_joiners(work):
    name = "\u0646\u0645\u0648\u0646\u0647\u200c\u0647\u0627"
    work.grade_class({f"{name}.py": OK})
    assert work.scores() == {name: 1}


def test_a_class_folder_given_one_level_too_high_is_pointed_out(work):
    done = work.grade_class({"all/a.py": OK, "all/b.py": WRONG})
    assert "If it holds the whole class, give that folder" in done.stdout


def test_a_class_in_which_nobody_passes_anything_is_pointed_out(work):
    assert "Nobody passed" in work.grade_class({"a.py": WRONG, "b.py": WRONG}).stdout


def test_the_reference_is_graded_only_if_it_is_a_students_submission(work):
    languages = {"python": {"support": ["words.txt"]}}
    work.suite({"reference": "solution.py", "languages": languages, "cases": [{}]})
    work.write({"solution.py": OK, "words.txt": "", "a.py": OK}, "hw")
    work.cli("grade", "hw", "hw", "-o", "out")
    assert work.scores() == {"a": 1}
    work.grade_class({"best.py": OK}, {"reference": "../class/best.py", "cases": [{}]})
    assert work.scores() == {"best": 1}
