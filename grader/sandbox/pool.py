"""The grader's side of the sandbox: a fixed number of supervisors, shared between threads."""

import os
import select
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue

from msgspec import msgpack

from grader.errors import GraderFault
from grader.sandbox import tree
from grader.sandbox.protocol import Job, NotStarted, Run, receive, send
from grader.text import decode

# Programs are held to limits, but keep the user's own access to files and the network.
ISOLATION = "none"

_PACKAGE_PARENT = str(Path(__file__).resolve().parents[2])


class Closed(BaseException):
    """The sandbox was shut. Like KeyboardInterrupt, this must never become a verdict."""


class _Supervisor:
    def __init__(self) -> None:
        search_path = [*map(os.path.abspath, filter(None, sys.path)), _PACKAGE_PARENT]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grader.sandbox.supervisor"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def ask(self, job: Job, closed: threading.Event) -> Run | NotStarted:
        send(self.requests, job)
        while not select.select([self.replies], [], [], 0.2)[0]:
            if closed.is_set() or self._is_suspended():
                raise EOFError
        reply: Run | NotStarted = msgpack.decode(receive(self.replies), type=Run | NotStarted)
        return reply

    def _is_suspended(self) -> bool:
        import psutil

        return psutil.Process(self.process.pid).status() == psutil.STATUS_STOPPED

    def close(self) -> None:
        with suppress(OSError):
            self.requests.close()
        self.replies.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=2)
        if self.process.returncode != 0:
            tree.end_session(self.process.pid)
            self.process.wait()


class Sandbox:
    """Runs at most `slots` jobs at a time. `run` blocks, and any thread may call it."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._closed = threading.Event()
        self._idle: LifoQueue[_Supervisor | None] = LifoQueue()
        for _ in range(slots):
            self._idle.put(None)

    def run(self, job: Job) -> Run:
        supervisor = self._idle.get()
        try:
            if self._closed.is_set():
                raise Closed
            supervisor = supervisor or _Supervisor()
            try:
                reply = supervisor.ask(job, self._closed)
            except (EOFError, OSError):
                supervisor.close()
                supervisor = None
                if self._closed.is_set():
                    raise Closed from None
                raise GraderFault(
                    "The process that watches the program was stopped, by the program itself "
                    "or from outside. Read the program, then grade it again."
                ) from None
        finally:
            self._idle.put(supervisor)
        if isinstance(reply, NotStarted):
            raise GraderFault(f"{decode(job.command[0])} could not be started: {reply.reason}.")
        return reply

    def close(self) -> None:
        """End every running job, and refuse new ones."""
        self._closed.set()
        for supervisor in [self._idle.get() for _ in range(self._slots)]:
            if supervisor:
                supervisor.close()
            self._idle.put(None)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
