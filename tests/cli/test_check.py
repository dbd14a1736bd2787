"""This module tests what `grader check` prints and which status it exits with."""

import contextlib
import os
import pty
import shlex
import subprocess

import pytest
from harness import ECHO, EXPECTS_OK, GRADER, OK, snapshot


@pytest.fixture(autouse=True)
def started_afresh(work):
    work.forks = False


def test_check_takes_this_folder_and_writes_nothing(work):
    work.suite(EXPECTS_OK)
    work.write({"a.py": OK}, "mine")
    before = snapshot(work.folder)
    done = work.cli("check", "../hw/suite.yaml", "--no-cache", "--no-isolation", cwd="mine")
    assert (done.returncode, done.stderr) == (0, "")
    assert "1 of 1 case passed" in done.stdout
    assert snapshot(work.folder) == before


@pytest.mark.slow
@pytest.mark.parametrize("name", ["it's $(a) case", "-x"])
def test_a_failure_shows_its_input_and_a_command_that_repeats_it(work, name):
    groups = {"a": {}, "b": {"needs": "a"}}
    cases = [
        {"name": "other", "group": "a", "stdout": ""},
        {"name": name, "group": "b", "stdin": "given\x1b[2J", "stdout": "wanted"},
    ]
    work.suite({"groups": groups, "cases": cases})
    work.write({"my work.py": ECHO})
    done = work.cli("check", "--all", "hw", "my work.py")
    assert done.returncode == 1
    assert "Input:\n        | given\\x1b[2J\n" in done.stdout
    assert "\x1b" not in done.stdout
    command = next(line for line in done.stdout.split("\n") if "grader check" in line)
    again = work.cli(*shlex.split(command)[1:])
    assert again.returncode == 1
    assert "wanted" in again.stdout
    assert "other" not in again.stdout


def test_a_case_can_be_checked_though_its_group_is_blocked(work):
    cases = [{"group": "a", "stdout": "no"}, {"name": "later", "group": "b", "stdout": "ok"}]
    work.suite({"groups": {"a": {}, "b": {"needs": "a"}}, "cases": cases})
    work.write({"a.py": OK})
    assert work.cli("check", "hw", "a.py", "--case", "later").returncode == 0


def test_checking_one_file_that_imports_another_suggests_the_folder(work):
    work.suite(EXPECTS_OK)
    work.write({"a.py": "import helper", "helper.py": OK})
    assert "If it needs helper.py, check the whole folder" in work.cli("check", "hw", "a.py").stdout


def test_a_failed_build_is_reported_once(work):
    work.suite({"cases": [{"stdout": "ok"}] * 3})
    work.write({"a.py": "print("})
    done = work.cli("check", "hw", "a.py")
    assert (done.returncode, done.stdout.count("SyntaxError")) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("reference", [{}, {"reference": "../a.lost"}])
def test_check_without_a_toolchain_is_incomplete(work, reference):
    languages = {"lost": {"extensions": [".lost"], "run": "no-such-tool {main}"}}
    work.suite({"languages": languages, "cases": [{"exit": 0}], **reference})
    work.write({"a.lost": "x"})
    done = work.cli("check", "hw", "a.lost")
    assert done.returncode == 3
    assert "needs no-such-tool" in done.stdout + done.stderr


def on_a_terminal(work, *arguments, **env):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "80"} | env
    with subprocess.Popen(
        [*GRADER, *arguments], cwd=work.folder, env=env, stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # Linux says EIO when the other end closes.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


@pytest.mark.slow
def test_a_terminal_gets_colour_progress_and_the_first_failure(work):
    work.suite({"cases": [{"stdout": f"is {number}"} for number in range(5)]})
    work.write({"a.py": "print('[red]x[/red]')"})
    shown = on_a_terminal(work, "check", "hw", "a.py")
    assert "\x1b[31m" in shown
    assert "Checking" in shown
    assert "[red]x[/red]" in shown
    assert "Add --all to see every case." in shown
    assert on_a_terminal(work, "check", "hw", "a.py", "--all").count("To repeat") == 5
    assert "\x1b" not in on_a_terminal(work, "check", "hw", "a.py", NO_COLOR="1")
