"""This module tests what `grader doctor` says about the installed languages."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def started_afresh(work):
    work.forks = False


def test_doctor_tries_languages(work):
    done = work.cli("doctor", env={"PATH": str(work.folder)})
    rows = {" ".join(line.split()[:3]) for line in done.stdout.split("\n")}
    assert done.returncode == 0
    assert {"Python ✓ works", "Java ✗ missing"} <= rows
