"""Submissions and classes as they are really handed in."""

import io
import os
import tarfile

import pytest
from harness import EXPECTS_OK, OK, zipped

WRONG = "print('wrong')"


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


FOUND = {
    "nested": {"hw/hw/main.py": OK, "__MACOSX/hw/._main.py": b"\0\5", "hw/.DS_Store": b"\0"},
    "any name": {"bob_hw2.PY": OK},
    "no extension": {"solve": f"#!/usr/bin/env python3\n{OK}"},
    "beside tests": {"solve.py": OK, "test_solve.py": WRONG, "old/solve.py": WRONG},
    "beside a script": {"solve.py": OK, "run.sh": "echo wrong"},
    "beside an empty file": {"solve.py": OK, "main.py": ""},
    "beside a virtual environment": {"a.py": OK, "env/pyvenv.cfg": "", "env/main.py": WRONG},
    "called main": {"main.py": OK, "scratch.py": WRONG},
    "called main, under src": {"src/main.py": OK, "tools/plot.py": WRONG},
    "beside an editor's sample": {"a.py": OK, "main.py": "if 1:\n    print_hi('PyCharm')"},
    "beside settings": {"a.py": OK, "setup.py": "from setuptools import setup\nsetup()"},
    "beside a backup": {"a.py": OK, "a.py~": WRONG},
    "twice the same": {"a.py": OK, "a (1).py": OK},
    "with its data": {"hw/a.py": "print(open('word.txt').read())", "hw/word.txt": "ok"},
    "zip in a zip": {"hw.zip": zipped({"inner.zip": zipped({"hw\\a.py": OK})})},
    "tar": {"hw.tar.gz": tarred({"./hw/a.py": OK})},
    "UTF-16": {"a.py": OK.encode("utf-16")},
    "Windows-1252": {"a.py": f"# café\n{OK}".encode("cp1252")},
}


@pytest.mark.parametrize("files", FOUND.values(), ids=FOUND)
def test_the_program_is_found(work, files):
    grade = work.grade(files)
    assert (grade.problem, grade.score) == ("", 1)


@pytest.mark.parametrize(
    ("files", "note"),
    [
        (FOUND["called main"], "Started from main.py, not from scratch.py."),
        ({"a.py": OK, "try_a.py": "import a\nprint()"}, "Started from try_a.py, not from a.py."),
        ({"a.py": OK, "final.zip": zipped({"a.py": OK})}, "Did not unpack final.zip"),
        ({"a.zip": zipped({"a.py": WRONG, "./a.py": OK})}, "a later entry has the same name"),
    ],
)
def test_a_choice_between_programs_is_noted(work, files, note):
    assert note in " ".join(work.grade(files).notes)


def nested_zips(levels):
    return {"hw.zip": zipped(nested_zips(levels - 1))} if levels else {"a.py": OK}


REFUSED = {
    "two programs": ({"first.py": OK, "second.py": WRONG}, "first.py and second.py"),
    "two languages": ({"a.py": OK, "b.c": "int main() {}"}, "a.py and b.c"),
    "two versions": ({"main.py": OK, "main (1).py": WRONG}, "main (1).py and main.py"),
    "two folders": ({"a/main.py": OK, "b/abs.py": WRONG}, "a/main.py and b/abs.py"),
    "not quite main": ({"maintain.py": OK, "abs.py": WRONG}, "abs.py and maintain.py"),
    "the same main, other helpers": (
        {
            "a/main.py": "import u\nu.f()",
            "a/u.py": OK,
            "b/main.py": "import u\nu.f()",
            "b/u.py": WRONG,
        },
        "a/main.py and b/main.py",
    ),
    "saved as text": ({"a.py.txt": OK}, "rename it to a.py"),
    "a document": ({"essay.pdf": "%PDF"}, "only essay.pdf"),
    "an empty file": ({"a.py": "\n"}, "a.py is empty"),
    "a damaged archive": ({"hw.zip": zipped({"a.py": OK})[:30]}, "damaged"),
    "four archives deep": (nested_zips(4), "three levels"),
    "too large": ({"hw.zip": zipped({"a.py": bytes(101 << 20)})}, "100 MB"),
    "too many files": ({"hw.zip": zipped({f"{n}/": "" for n in range(5001)})}, "5,000 files"),
}


@pytest.mark.parametrize(("files", "reason"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_run_is_told_why(work, files, reason):
    grade = work.grade(files)
    assert grade.cases[0].verdict == "build_failed"
    assert reason in grade.problem


def test_paths_and_links_that_lead_outside_are_left_out(work):
    outside = work.write({"answer.py": OK}, "elsewhere") / "answer.py"
    folder = work.write({"hw.zip": zipped({"../../escaped.py": OK})}, "sample")
    os.symlink(outside, folder / "main.py")
    os.mkfifo(folder / "pipe.py")
    grade = work.grade(folder)
    assert grade.cases[0].verdict == "build_failed"
    assert sum(note.startswith("Left out") for note in grade.notes) == 3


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


@pytest.mark.parametrize("wrapper", ["", "hw1/"])
def test_nobody_in_a_class_archive_is_left_out(work, wrapper):
    work.suite(EXPECTS_OK)
    work.write({"class.zip": zipped({wrapper + name: data for name, data in CLASS.items()})})
    assert work.cli("grade", "hw", "class.zip", "-o", "out").returncode == 0
    assert work.scores() == SCORES


def test_a_name_that_is_not_utf8_is_graded(work):
    assert work.grade_class({os.fsdecode(b"caf\xe9.py"): OK}).returncode == 0
    assert work.scores() == {"caf\\xe9": 1}


def test_the_suite_and_reports_in_a_class_folder_are_no_students(work):
    work.suite(EXPECTS_OK)
    work.write({"a.py": OK})
    for _ in range(2):
        done = work.cli("grade", "hw", ".")
        assert list(work.submissions("reports/hw")) == ["a"]
    assert "Passed over hw" in done.stdout and "Passed over reports" in done.stdout


def test_a_reference_beside_the_students_work_is_not_taken_for_it(work):
    work.suite({"reference": "main.py", "cases": [{"name": "one"}]})
    work.write({"main.py": OK, "mine.py": WRONG}, "hw")
    done = work.cli("check", ".", cwd="hw")
    assert done.returncode == 1
    assert 'you print "wrong"' in done.stdout


def test_a_name_keeps_the_joiners_that_spell_it(work):
    name = "\u0646\u0645\u0648\u0646\u0647\u200c\u0647\u0627"
    work.grade_class({f"{name}.py": OK})
    assert work.scores() == {name: 1}


def test_a_class_folder_given_one_level_too_high_is_pointed_out(work):
    done = work.grade_class({"all/a.py": OK, "all/b.py": WRONG})
    assert "If it holds the whole class, give that folder" in done.stdout


def test_a_class_in_which_nobody_passes_anything_is_pointed_out(work):
    assert "Nobody passed" in work.grade_class({"a.py": WRONG, "b.py": WRONG}).stdout


def test_a_reference_beside_the_suite_is_no_student_but_a_students_own_is(work):
    languages = {"python": {"support": ["words.txt"]}}
    work.suite({"reference": "solution.py", "languages": languages, "cases": [{}]})
    work.write({"solution.py": OK, "words.txt": "", "a.py": OK}, "hw")
    work.cli("grade", "hw", "hw", "-o", "out")
    assert work.scores() == {"a": 1}
    work.grade_class({"best.py": OK}, {"reference": "../class/best.py", "cases": [{}]})
    assert work.scores() == {"best": 1}
