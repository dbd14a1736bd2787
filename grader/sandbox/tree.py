"""Measuring and ending every process below this one."""

import ctypes
import os
import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # Most programs end before their first measurement, so psutil loads on use.
    import psutil

_PR_SET_CHILD_SUBREAPER = 36


class Usage(NamedTuple):
    cpu: float
    memory: int
    runnable: bool


def adopt_orphans() -> None:
    """Keep a process that detaches itself within reach, where the system allows it."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def measure() -> Usage:
    import psutil

    cpu, memory, runnable = 0.0, 0, False
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, OSError):
            cpu += sum(process.cpu_times()[:4])
            memory += process.memory_info().rss
            runnable = runnable or _is_runnable(process)
    return Usage(cpu, memory, runnable)


def _is_runnable(process: "psutil.Process") -> bool:
    import psutil

    tasks = [process]
    if sys.platform == "linux":  # The status is the first thread's, and a JVM's first one sleeps.
        tasks = [psutil.Process(thread.id) for thread in process.threads()]
    return any(task.status() == psutil.STATUS_RUNNING for task in tasks)


def end(group: int) -> float:
    """Kill and reap all that is left, and return the CPU time that it had used."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    cpu = 0.0
    while True:
        try:
            pid, _, usage = os.wait4(-1, os.WNOHANG)
        except ChildProcessError:
            return cpu
        if pid:
            cpu += usage.ru_utime + usage.ru_stime
        else:
            _kill_descendants()
            time.sleep(0.001)


def _kill_descendants() -> None:
    import psutil

    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()


def end_session(leader: int) -> None:
    """Kill what a dead supervisor left behind. Its programs share its session."""
    import psutil

    for pid in psutil.pids():
        with suppress(OSError):
            if os.getsid(pid) == leader:
                os.kill(pid, signal.SIGKILL)
