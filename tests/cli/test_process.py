"""This module tests how the command copes with closed streams and with signals."""

import contextlib
import os
import shlex
import signal
import subprocess

import psutil
import pytest
from harness import EXPECTS_OK, GRADER, OK, eventually, is_alive, snapshot

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def started_afresh(work):
    work.forks = False


def test_closed_streams_change_nothing(work):
    work.suite(EXPECTS_OK)
    work.write({"a.py": OK})
    command = shlex.join([*GRADER, "check", "hw", "a.py"]) + " <&- >&- 2>&-"
    assert subprocess.run(command, shell=True, cwd=work.folder).returncode == 0


def test_signals_that_the_caller_ignores_or_blocks_change_nothing(work):
    def ignore_and_block_sigchld():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])

    work.suite(EXPECTS_OK)
    work.write({"a.py": OK})
    done = subprocess.run(
        [*GRADER, "check", "hw", "a.py"], cwd=work.folder, preexec_fn=ignore_and_block_sigchld
    )
    assert done.returncode == 0


def test_a_closed_pipe_keeps_the_exit_status_and_the_reports(work):
    work.suite(EXPECTS_OK)
    work.write({"a.py": OK})
    command = [*GRADER, "check", "hw", "a.py", "-o", "out"]
    with subprocess.Popen(command, cwd=work.folder, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (process.returncode, work.scores()) == (0, {"a": 1})


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_loses_nothing_and_leaves_no_process(work, tmp_path_factory, number):
    work.grade_class({"a.py": OK}, EXPECTS_OK | {"limits": {"time": "99s"}})
    work.write({"b.sh": "sleep 90"}, "class")
    before, scratch = snapshot(work.folder), tmp_path_factory.mktemp("scratch")
    with subprocess.Popen(
        [*GRADER, "grade", "hw", "class", "-o", "out"],
        cwd=work.folder,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
    ) as process:

        def descendants_once_asleep():
            with contextlib.suppress(psutil.Error):
                descendants = psutil.Process(process.pid).children(recursive=True)
                return any(each.name() == "sleep" for each in descendants) and descendants

        descendants = eventually(descendants_once_asleep)
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert eventually(lambda: not any(is_alive(each.pid) for each in descendants))
    assert snapshot(work.folder) == before
    if number != signal.SIGKILL:
        assert (process.returncode, list(scratch.iterdir())) == (128 + number, [])
