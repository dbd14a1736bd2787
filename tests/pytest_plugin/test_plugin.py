"""This module tests the pytest plugin, by running pytest as a user would."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import course
import pytest


def run_pytest(work, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    env["PYTEST_ADDOPTS"] = "-p no:hypothesispytest"
    return subprocess.run(command, cwd=work.folder, env=env, capture_output=True, encoding="utf-8")


def outcomes(work):
    cases = ElementTree.parse(work.folder / "junit.xml").iter("testcase")
    return {c.get("name"): "".join(e.tag for e in c if e.tag != "properties") for c in cases}


@pytest.mark.slow
@pytest.mark.parametrize("workers", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_pytest_has_a_test_for_each_case(work, workers):
    work.write(course.FILES, "hw")
    work.write({"abs.sh": course.NO_SIGN_IN_SHELL, "test_stray.py": "open('imported', 'w')"})
    chosen = ["--grader-suite", "hw", "--grader-submission", "abs.sh", "-k", "not judged"]
    done = run_pytest(work, *chosen, "--junitxml", "junit.xml", *workers)
    expected = {"positive": "", "negative": "failure", "random": "skipped", "unseen": "failure"}
    assert done.returncode == 1
    assert outcomes(work) == expected
    assert course.HINT in work.read("junit.xml")
    assert "Expected output" in done.stdout
    assert "987654" not in done.stdout
    assert not (work.folder / "imported").exists()


def test_pytest_reports_a_faulty_suite_without_a_traceback(work):
    work.suite("cases: [stdot: a]")
    done = run_pytest(work, "--grader-suite", "hw")
    assert done.returncode == 4
    assert "suite.yaml:1" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_plugin_loads_none_of_the_grader_unless_it_is_asked(work):
    loaded = "{name for name in sys.modules if name.startswith(('grader', 'msgspec', 'yaml'))}"
    test = f"import sys\ndef test_it(): assert {loaded} == {{'grader', 'grader.pytest_plugin'}}"
    work.write({"test_mine.py": test})
    assert "1 passed" in run_pytest(work).stdout
