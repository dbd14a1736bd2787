"""The API and the pytest plugin."""

import doctest
import os
import subprocess
import sys
from xml.etree import ElementTree

import course
import pytest
from harness import ROOT

import grader


def run_pytest(work, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    env["PYTEST_ADDOPTS"] = "-p no:hypothesispytest"
    return subprocess.run(command, cwd=work.folder, env=env, capture_output=True, encoding="utf-8")


def outcomes(work):
    cases = ElementTree.parse(work.folder / "junit.xml").iter("testcase")
    return {c.get("name"): "".join(e.tag for e in c if e.tag != "properties") for c in cases}


def test_the_manuals_examples_run(work, monkeypatch):
    monkeypatch.chdir(work.folder)
    work.cli("init", "hw1")
    page = (ROOT / "docs/reference/python.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted > 8 and not outcome.failed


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
    assert capsys.readouterr() == ("", "") and sorted(os.listdir(work.folder)) == ["class", "hw"]
    with pytest.raises(ValueError, match="no case"):
        grader.check(suite, folder, cases=["absent"])


@pytest.mark.parametrize("workers", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_pytest_has_a_test_for_each_case(work, workers):
    work.write(course.FILES, "hw")
    work.write({"abs.sh": course.NO_SIGN_IN_SHELL, "test_stray.py": "open('imported', 'w')"})
    chosen = ["--grader-suite", "hw", "--grader-submission", "abs.sh", "-k", "not judged"]
    done = run_pytest(work, *chosen, "--junitxml", "junit.xml", *workers)
    due = {"positive": "", "negative": "failure", "random": "skipped", "unseen": "failure"}
    assert done.returncode == 1 and outcomes(work) == due
    assert course.HINT in work.read("junit.xml") and "Expected output" in done.stdout
    assert "987654" not in done.stdout and not (work.folder / "imported").exists()


def test_pytest_tells_a_faulty_suite_without_a_traceback(work):
    work.suite("cases: [stdot: a]")
    done = run_pytest(work, "--grader-suite", "hw")
    assert done.returncode == 4 and "suite.yaml:1" in done.stderr and "Traceback" not in done.stderr


def test_the_plugin_loads_none_of_the_grader_unless_it_is_asked(work):
    loaded = "{name for name in sys.modules if name.startswith(('grader', 'msgspec', 'yaml'))}"
    test = f"import sys\ndef test_it(): assert {loaded} == {{'grader', 'grader.pytest_plugin'}}"
    work.write({"test_mine.py": test})
    assert "1 passed" in run_pytest(work).stdout
