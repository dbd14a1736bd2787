"""The grader's end of a supervisor process."""

import os
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from grader.errors import GraderFault
from grader.sandbox.linux import proc, tree
from grader.sandbox.linux.channel import receive, send
from grader.sandbox.linux.syscalls import libc
from grader.sandbox.protocol import Job, Mechanisms, NotStarted, Run
from grader.sandbox.scratch import scratch_folder

_PACKAGE_PARENT = str(Path(__file__).resolve().parents[3])
_INHERITED = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH")
_LARGE = 1 << 19
_M_MMAP_THRESHOLD = -3


class SupervisedRunner:
    def __init__(
        self,
        wanted: Mechanisms,
        closed: threading.Event,
        large_output: threading.Lock,
        is_referee: bool,
    ) -> None:
        self._closed, self._large_output = closed, large_output
        search_path = [*map(os.path.abspath, filter(None, sys.path)), _PACKAGE_PARENT]
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._cleanup = ExitStack()
        folder = self._cleanup.enter_context(scratch_folder())
        self._hatch, their_hatch = socket.socketpair()  # for handing over the link to a peer
        self._cleanup.enter_context(self._hatch)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-S", "-X", "utf8", "-m", "grader.sandbox.linux.supervisor"],
            cwd="/",
            env=env | {"PYTHONPATH": os.pathsep.join(search_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            pass_fds=[hatch := their_hatch.fileno()],
        )
        their_hatch.close()
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        try:
            request = wanted, folder, hatch, is_referee
            self.mechanisms: Mechanisms = self._ask(request, lambda _length: None)
        except EOFError:
            self.close()
            if closed.is_set():
                raise
            raise GraderFault("The process that watches programs does not start here.") from None

    def run(
        self, job: Job, in_use: ExitStack | None, link: socket.socket | None, /
    ) -> Run | NotStarted:
        def make_room(length: int) -> None:
            if in_use and length > _LARGE:
                in_use.enter_context(self._large_output)
                # Otherwise glibc keeps each thread's largest blocks, long after they are freed.
                with suppress(AttributeError):
                    libc("mallopt", _M_MMAP_THRESHOLD, _LARGE)

        if link:
            with suppress(OSError):  # If it is gone, asking finds that out.
                socket.send_fds(self._hatch, [b"."], [link.fileno()])
        reply: Run | NotStarted | Exception = self._ask((job, link is not None), make_room)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _ask(self, request: object, make_room: Callable[[int], None]) -> Any:
        try:
            send(self._requests, request)
        except BrokenPipeError:
            raise EOFError from None
        replies = select.poll()
        replies.register(self._replies, select.POLLIN)
        while not replies.poll(200):
            if self._closed.is_set() or proc.is_suspended(self._process.pid):
                raise EOFError
        return receive(self._replies, make_room)

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=5)
        if self._process.returncode != 0:
            tree.end_session(self._process.pid)
            self._process.wait()
        self._cleanup.close()
