"""This module tests that `grader check --watch` checks again after each save."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest
from harness import eventually

pytestmark = pytest.mark.slow


@contextmanager
def watching(work, *arguments):
    with (work.folder / "output.txt").open("w") as log:
        command = work.command("check", *arguments, "--watch")
        process = subprocess.Popen(command, cwd=work.folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()


def printed_in(work, round_number):
    assert eventually(lambda: work.read("output.txt").count("Watching") >= round_number)
    return work.read("output.txt").split("Watching")[round_number - 1]


def save(work, name, text):
    work.write({f"{name}.tmp": text})
    os.replace(work.folder / f"{name}.tmp", work.folder / name)


def test_watch_checks_again_on_each_save_and_not_on_its_own_reports(work):
    work.write({"suite.yaml": "cases: [stdout: ok]", "main.sh": "echo no"})
    with watching(work, ".", "-o", "reports") as process:
        assert "Fix this first" in printed_in(work, 1)
        save(work, "main.sh", "echo ok")
        assert "passed" in printed_in(work, 2)
        assert "wrong output" not in printed_in(work, 2)
        work.write({"suite.yaml": "cases: [stdot: ok]"})
        assert 'Did you mean "stdout"' in printed_in(work, 3)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert work.read("output.txt").count("Watching") == 3


@pytest.mark.parametrize("changed", ["data/word", "tools/say"])
def test_each_check_sees_the_data_and_tools_as_they_are_now(work, monkeypatch, changed):
    monkeypatch.setenv("PATH", f"{work.folder}/tools:{os.environ['PATH']}")
    code = f"sh {work.folder}/data/word"
    work.write({"ann/main.sh": code, "data/word": "", changed: "#!/bin/sh\necho no"})
    (work.folder / changed).chmod(0o755)
    shell = {"reads": ["../data"]} if changed == "data/word" else {"run": "say"}
    work.suite({"languages": {"shell": shell}, "cases": [{"stdout": "ok"}]})
    with watching(work, "hw", "ann"):
        assert "Fix this first" in printed_in(work, 1)
        work.write({changed: "#!/bin/sh\necho ok"})
        save(work, "ann/main.sh", code)
        assert "passed" in printed_in(work, 2)
        assert "wrong output" not in printed_in(work, 2)


def test_a_tool_that_is_installed_while_watching_is_found(work, monkeypatch):
    monkeypatch.setenv("PATH", f"{work.folder}/tools:{os.environ['PATH']}")
    work.write({"ann/main.sh": "true"})
    work.suite({"languages": {"shell": {"run": "say"}}, "cases": [{"stdout": "ok"}]})
    with watching(work, "hw", "ann"):
        assert "needs say" in printed_in(work, 1)
        (work.write({"say": "#!/bin/sh\necho ok"}, "tools") / "say").chmod(0o755)
        save(work, "ann/main.sh", "true")
        assert "1 of 1" in printed_in(work, 2)
