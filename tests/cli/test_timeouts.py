"""This module tests what `grader check` says, while it runs, after three timeouts in a row."""

import fcntl
import os
import pty
import select
import subprocess
import termios
from contextlib import contextmanager

import pytest
from harness import GRADER

LOOPS = "word = input()\nwhile word == 'loop': pass\nprint('ok')"
NOTICE = "3 cases in a row took too long"


def write(work, words, **keys):
    cases = [
        {"name": f"case {number}", "stdin": word, "stdout": "ok", **keys}
        for number, word in enumerate(words.split(), 1)
    ]
    work.suite({"cases": cases, "limits": {"time": "0.2s"}, "advice": False})
    work.write({"a.py": LOOPS}, "hw")


@contextmanager
def terminal(work, *arguments):
    """Start a check in a terminal of its own. Yield it, a way to type, and one to wait for text."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(
        [*GRADER, "check", *arguments],
        cwd=work.folder / "hw",
        env=os.environ | {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "80"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        **streams,
    )
    os.close(theirs)
    shown = bytearray()

    def until(text):
        while text.encode() not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown.extend(os.read(ours, 4096))
        return shown.decode(errors="replace")

    try:
        yield process, lambda keys: os.write(ours, keys), until
    finally:
        process.terminate()
        process.wait()
        os.close(ours)


def test_in_a_pipe_the_check_says_so_once_and_goes_on_to_the_same_score(work):
    write(work, "loop loop loop loop fine")
    done = work.cli("check", cwd="hw")
    assert done.stderr.count(NOTICE) == 1
    assert "loop that never ends" in " ".join(done.stderr.split())
    assert '  grader check --case "case 1"\n' in done.stderr
    assert "Ctrl-C" not in done.stderr
    assert NOTICE not in done.stdout
    assert (done.returncode, done.stdout.splitlines()[-1][-14:]) == (1, "Score: 1 of 5.")


def test_timeouts_that_are_not_in_a_row_or_that_end_the_check_get_no_notice(work):
    write(work, "loop fine loop loop loop")
    assert NOTICE not in work.cli("check", cwd="hw").stderr


def test_hidden_cases_get_no_command(work):
    write(work, "loop loop loop fine", hidden=True)
    said = work.cli("check", cwd="hw").stderr
    assert NOTICE in said
    assert "--case" not in said


@pytest.mark.parametrize("kind", ["stdio", "unit tests"])
def test_ctrl_c_stops_the_check_with_no_score_and_no_report(work, kind):
    write(work, "loop " * 500)
    if kind == "unit tests":
        tests = "import a\n" + "".join(f"def test_{n}(): a.spin()\n" for n in range(500))
        files = {"test_a.py": tests, "a.py": "def spin():\n    while True: pass"}
        work.write(files, "hw")
        work.suite({"cases": [{"tests": "test_a.py"}], "limits": {"time": "0.5s"}})
    with terminal(work, "-o", "out") as (process, type_keys, until):
        assert NOTICE in until("Press Ctrl-C to stop it")
        type_keys(b"\x03")
        shown = until("of 500 cases, so there is no score.")
        assert process.wait() == 130
    assert "Score" not in shown
    assert not (work.folder / "hw/out/results.json").exists()


def test_a_terminal_that_nobody_watches_gets_the_score(work):
    write(work, "loop loop loop fine")
    with terminal(work) as (process, _, until):
        assert NOTICE in until("Score: 1 of 4.")
        assert process.wait() == 1


def test_with_watch_a_stopped_check_waits_for_the_next_save(work):
    write(work, "loop " * 60)
    with terminal(work, "--watch") as (_, type_keys, until):
        until("Press Ctrl-C to stop it")
        type_keys(b"\x03")
        assert "no score" in until("Watching")
        work.write({"a.py": "print('ok')"}, "hw")
        until("Score: 60 of 60.")
