"""This module tests that `grader check --watch` checks again after each save."""

import os
import signal
import subprocess

import pytest
from harness import eventually

pytestmark = pytest.mark.slow


def test_watch_checks_again_on_each_save_and_not_on_its_own_reports(work):
    work.write({"suite.yaml": "cases: [stdout: ok]", "main.sh": "echo no"})
    command = work.command("check", ".", "--watch", "-o", "reports")
    with (work.folder / "output.txt").open("w") as log:
        process = subprocess.Popen(command, cwd=work.folder, stdout=log, stderr=log)

    def after(rounds):
        assert eventually(lambda: work.read("output.txt").count("Watching") >= rounds)
        return work.read("output.txt").split("Watching")[rounds - 1]

    try:
        assert "wrong output" in after(1)
        work.write({"main.sh.tmp": "echo ok"})
        os.replace(work.folder / "main.sh.tmp", work.folder / "main.sh")
        assert "passed" in after(2)
        assert "wrong output" not in after(2)
        work.write({"suite.yaml": "cases: [stdot: ok]"})
        assert 'Did you mean "stdout"' in after(3)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert work.read("output.txt").count("Watching") == 3
    finally:
        process.kill()
