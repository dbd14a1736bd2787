"""This module tests the Python API and the examples on its page of the manual."""

import doctest
import os
import subprocess
import sys

import pytest
from harness import ROOT

import grader


def test_the_manuals_examples_run(work, monkeypatch):
    monkeypatch.chdir(work.folder)
    work.cli("init", "hw1")
    page = (ROOT / "docs/reference/python.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted > 8
    assert not outcome.failed


def test_the_api_is_typed_and_every_field_of_it_is_documented():
    page = (ROOT / "docs/reference/python.md").read_text("utf-8")
    for name in grader.__all__:
        fields = getattr(getattr(grader, name), "__dataclass_fields__", ())
        assert not [each for each in (name, *fields) if each[0] != "_" and f"`{each}" not in page]
    assert (ROOT / "grader/py.typed").exists()


def test_check_is_the_students_view_and_grade_is_the_staffs(work, capsys):
    suite = work.suite("cases: [{stdin: SECRET, stdout: ok, hidden: true}]")
    folder = work.write({"sample.sh": "cat"}, "class")
    assert "SECRET" not in grader.check(suite, folder / "sample.sh").cases[0].explanation
    assert "SECRET" in grader.grade(suite, folder).submissions[0].cases[0].explanation
    assert capsys.readouterr() == ("", "")
    assert sorted(os.listdir(work.folder)) == ["class", "hw"]
    with pytest.raises(ValueError, match="no case"):
        grader.check(suite, folder, cases=["absent"])


def test_check_finishes_in_a_thread_that_outlives_the_main_one(work):
    work.suite({"cases": [{"stdout": "ok"}]})
    work.write({"right.sh": "echo ok"})
    script = """import grader, threading
def check():
    threading.main_thread().join()
    print(grader.check("hw", "right.sh").passed)
threading.Thread(target=check).start()"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=work.folder, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("True\n", "")
