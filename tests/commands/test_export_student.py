"""This module tests what a student pack holds, and what it must leave out."""

import json
import os
import shutil
import zipfile

import course
import pytest
from harness import snapshot


def export(work, files=course.FILES, *flags):
    work.write(files, "hw")
    return work.cli("export", "student", "hw", "-o", "pack", *flags)


def test_a_pack_holds_no_secret_and_gives_the_suites_verdicts_and_hints(work):
    output = export(work).stdout
    assert "Left out 1 hidden case, worth 4 points." in output
    assert "the checker check.sh, because the pack needs it" in output
    assert work.read("pack/README.md").startswith(course.FILES["README.md"])
    for path, content in snapshot(work.folder / "pack").items():
        if path.suffix == ".whl":
            assert not [n for n in zipfile.ZipFile(path).namelist() if "assignments/" in n]
        else:
            assert not [secret for secret in course.SECRETS if secret.encode() in content], path

    work.write({"wrong.sh": course.NO_SIGN_IN_SHELL})
    work.cli("check", "hw", "wrong.sh", "-o", "out")
    expected = course.verdicts(work.submissions()["wrong"])
    del expected["unseen"]
    shutil.rmtree(work.folder / "hw")
    done = work.cli("check", "pack", "wrong.sh", "-o", "out")
    assert done.returncode == 1
    assert course.verdicts(work.submissions()["wrong"]) == expected
    assert work.results()["withheld"] == {"cases": 1, "points": 4}
    advice = done.stdout.split("\n\n")[1]
    assert advice.startswith('Fix this first: "negative"')
    assert course.HINT in advice
    assert "1 hidden case" in done.stdout
    assert "4 points" in done.stdout

    repeated = work.cli("check", "pack", "wrong.sh", "--case", "negative").stdout
    assert course.HINT in repeated
    assert "positive" not in repeated
    work.write({"mine.sh": "read n; echo ${n#-}"}, "pack")
    assert work.cli("check", ".", cwd="pack").returncode == 0


@pytest.mark.slow
def test_a_new_export_removes_newly_hidden_cases_and_keeps_the_users_files(work):
    long = {"name": "long", "stdin": "1\n" * 100, "stdout": "a"}
    export(work, {"suite.yaml": json.dumps({"cases": [{"stdout": "a"}, long]})})
    assert (work.folder / "pack/checks/cases/long.in").exists()
    work.write({"starter.c": "mine"}, "pack")
    files = {"suite.yaml": json.dumps({"cases": [{"stdout": "a"}, long | {"hidden": True}]})}
    assert export(work, files).returncode == 0
    assert not (work.folder / "pack/checks/cases").exists()
    work.write({"CHECKING.md": "edited"}, "pack")
    assert export(work, files).returncode == 2
    assert (work.read("pack/starter.c"), work.read("pack/CHECKING.md")) == ("mine", "edited")


@pytest.mark.parametrize(
    ("suite", "flags", "cause"),
    [
        ("cases: [{stdout: a, hidden: true}]", [], "every case is hidden"),
        ("reference: lib/a.sh\nsupport: [lib]\ncases: [stdin: a]", [], "would give away the ref"),
        ("cases: [stdout: a]", ["--install-from", "grader"], "A name on PyPI"),
        ("cases: [stdout: a]", ["--install-from", "https://a.test/$(id)"], "is not a URL"),
        ("cases: [stdout: a]", ["-o", "."], "will be handed out"),
    ],
)
def test_what_must_not_be_handed_out_is_refused(work, suite, flags, cause):
    done = export(work, {"suite.yaml": suite, "lib/a.sh": "echo a"}, *flags)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (work.folder / "pack").exists()


@pytest.mark.slow
def test_a_support_file_that_only_a_hidden_case_uses_is_left_out(work):
    cases = [{"args": ["data/open.txt"]}, {"args": ["data/closed.txt"], "hidden": True}]
    suite = {"support": ["data"], "cases": [case | {"stdout": "a"} for case in cases]}
    files = {"suite.yaml": json.dumps(suite), "data/open.txt": "1", "data/closed.txt": "2"}
    assert "Left out data/closed.txt" in export(work, files).stdout
    assert os.listdir(work.folder / "pack/checks/support/data") == ["open.txt"]


@pytest.mark.slow
def test_the_statement_is_exported_without_its_solutions(work):
    files = {"statement/Editorial.pdf": "b", "statement/solution/a": "c"}
    files |= {"statement/task.md": "![](answer.png)", "statement/answer.png": "d"}
    output = export(work, files | {"suite.yaml": "cases: [stdout: a]"}).stdout
    assert "The statement is statement/task.md." in output
    assert "Editorial.pdf" in output
    assert os.listdir(work.folder / "pack/statement") == ["task.md"]


@pytest.mark.slow
def test_every_kind_of_case_survives_the_export(work):
    talk = 'echo 4; read n; [ "$n" = 4 ] && exit 42; exit 43'
    reference = (
        "import sys\ndef twice(x): return [x, x, float('inf')]\nif __name__ == '__main__':\n"
        "    if sys.argv[1:]: open('out.bin', 'wb').write(open('in.txt', 'rb').read() + b'\\xff')\n"
        "    else: print(input(), flush=True)\n"
    )
    cases = [
        {"call": "twice('a')"},
        {"args": ["copy"], "files": {"in.txt": "a\r\n"}, "output_files": ["out.bin"]},
        {"dialogue": [{"send": "NO"}, {"expect": "NO"}]},
        {"interactor": "talk.sh"},
        {"stdin": " é\t ", "compare": "exact", "limits": {"time": "1500ms"}},
    ]
    suite = json.dumps({"reference": "right.py", "cases": cases})
    done = export(work, {"suite.yaml": suite, "right.py": reference, "talk.sh": talk})
    assert "the interactor talk.sh, because the pack needs it" in done.stdout
    assert work.cli("check", "pack", "hw/right.py").returncode == 0


@pytest.mark.parametrize(("target", "is_needed"), [("student", False), ("gradescope", True)])
def test_only_staff_install_the_reader_of_7z_archives(work, target, is_needed):
    work.suite({"languages": ["python"], "cases": [{"stdout": "ok"}]})
    assert work.cli("export", target, "hw", "-o", "out").returncode == 0
    for archive in work.folder.glob("out/*.zip"):
        shutil.unpack_archive(archive, work.folder / "out")
    (wheel,) = work.folder.glob("out/checks/*.whl")
    (metadata,) = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith("-info"))
    requirements = (metadata / "METADATA").read_text()
    assert "Requires-Dist: msgspec" in requirements
    assert ("Requires-Dist: py7zr" in requirements) == is_needed
