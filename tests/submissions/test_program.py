"""This module tests finding the program in a submission, as students really hand it in."""

import io
import os

import py7zr
import pytest
from harness import EXPECTS_OK, OK, tarred, zipped

WRONG = "print('wrong')"
VENV = {
    "hw1/main.py": OK,
    "hw1/pyvenv.cfg": "",
    "hw1/CACHEDIR.TAG": "",
    "hw1/bin/activate": "",
    "hw1/Scripts/activate": "",
    "hw1/bin/activate_this.py": WRONG,
    "hw1/Scripts/main.py": WRONG,
    "hw1/lib/python3.11/site-packages/pip/main.py": WRONG,
    "hw1/Lib/site-packages/pip/main.py": WRONG,
}


def seven_zipped(files, **options):
    buffer = io.BytesIO()
    with py7zr.SevenZipFile(buffer, "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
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
    "beside a run of selected lines": {"sum.py": OK, "tempCodeRunnerFile.py": WRONG},
    "beside a trial that imports it": {"sum.py": OK, "scratch.py": f"import sum\n{WRONG}"},
    "beside a draft": {"sum.py": OK, "draft.py": WRONG},
    "named after the assignment": {"HW.py": OK, "plot.py": WRONG},
    "in a virtual environment": VENV,
    "in a virtual environment, in a zip": {"hw.zip": zipped(VENV)},
    "as a virtual environment": {name.removeprefix("hw1/"): text for name, text in VENV.items()},
    "in a folder beside a virtual environment": {
        "venv/pyvenv.cfg": "",
        "venv/lib/python3.11/site-packages/six.py": WRONG,
        "code/a.py": "import os\nprint('ok' * (os.listdir() == ['a.py']))",
    },
    "in a bin folder of its own": {"pyvenv.cfg": "", "bin/a.py": OK},
    "called scratch_card": {"scratch_card.py": f"import u\n{OK}", "u.py": "x = int()"},
    "7z": {"hw.7z": seven_zipped({"hw/a.py": "import b", "hw/b.py": OK, "hw/empty.txt": ""})},
    "7z named zip": {"hw.zip": seven_zipped({"a.py": OK})},
    "zip named rar": {"hw.rar": zipped({"a.py": OK})},
    "jar": {"hw.jar": zipped({"META-INF/MANIFEST.MF": "", "a.py": OK})},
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
        (FOUND["beside a run of selected lines"], "not from tempCodeRunnerFile.py."),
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
    "two versions of the assignment": ({"hw.py": OK, "hw_v2.py": WRONG}, "hw.py or hw_v2.py"),
    "a copy that differs": ({"a.py": OK, "a copy.py": WRONG}, "a copy.py or a.py"),
    "a damaged 7z": ({"hw.7z": seven_zipped({"a.py": OK})[:-9]}, "damaged"),
    "a locked 7z": ({"hw.7z": seven_zipped({"a.py": OK}, password="secret")}, "password"),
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


@pytest.mark.parametrize("name", ["hw.rar", "hw.zip", "hw.tar.zst"])
def test_an_archive_that_cannot_be_read_here_gets_no_score(work, name):
    content = b"\x28\xb5\x2f\xfd" if name.endswith("zst") else b"Rar!\x1a\x07\x01\x00"
    grade = work.grade({name: content + bytes(99)})
    assert not grade.complete
    assert f"{name} is in a format that the grader cannot read" in grade.check_by_hand[0]


def test_a_7z_archive_unpacks_no_link(work):
    outside = work.write({"answer.py": OK}, "elsewhere") / "answer.py"
    os.symlink(os.path.relpath(outside, work.folder), work.folder / "main.py")
    with py7zr.SevenZipFile(work.folder / "hw.7z", "w") as archive:
        archive.write(work.folder / "main.py", "main.py")
        archive.writestr(WRONG, "a.py")
    grade = work.grade(work.folder / "hw.7z")
    assert (grade.cases[0].verdict, grade.notes) == (
        "wrong_output",
        ("Left out main.py: it is a link.",),
    )


def test_the_file_that_the_run_command_names_is_the_program(work):
    suite = EXPECTS_OK | {"languages": {"python": {"run": "python3 solve.py"}}}
    assert work.grade({"solve.py": OK, "plot.py": "print(("}, suite).score == 1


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
