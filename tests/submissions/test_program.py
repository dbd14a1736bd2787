"""This module tests finding the program in a submission, as students really hand it in."""

import os

import pytest
from harness import OK, tarred, zipped

WRONG = "print('wrong')"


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
    "two programs": ({"first.py": OK, "second.py": WRONG}, "first.py or second.py"),
    "two languages": ({"a.py": OK, "b.c": "int main() {}"}, "a.py or b.c"),
    "two versions": ({"main.py": OK, "main (1).py": WRONG}, "main (1).py or main.py"),
    "two folders": ({"a/main.py": OK, "b/abs.py": WRONG}, "a/main.py or b/abs.py"),
    "not quite main": ({"maintain.py": OK, "abs.py": WRONG}, "abs.py or maintain.py"),
    "the same main, other helpers": (
        {
            "a/main.py": "import u\nu.f()",
            "a/u.py": OK,
            "b/main.py": "import u\nu.f()",
            "b/u.py": WRONG,
        },
        "a/main.py or b/main.py",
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
def test_a_submission_that_cannot_be_run_gets_the_reason(work, files, reason):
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


def test_a_reference_beside_the_students_work_is_not_taken_for_it(work):
    work.suite({"reference": "main.py", "cases": [{"name": "one"}]})
    work.write({"main.py": OK, "mine.py": WRONG}, "hw")
    done = work.cli("check", ".", cwd="hw")
    assert done.returncode == 1
    assert 'you print "wrong"' in done.stdout
