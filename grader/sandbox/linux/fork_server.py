"""This module starts and controls the fork server, the process that supervisors are forked from.

With it, Python starts once and not once for each supervisor. Keep the imports here few: a command
starts the server before it loads the rest of the grader.
"""

import os
import re
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PACKAGE_PARENT = os.path.realpath(os.path.join(__file__, *[os.pardir] * 4))
_INHERITED = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH")
_START = "from grader.sandbox.linux.fork_server_main import fork_on_request; fork_on_request()"
_TIMEOUT = 120


class ForkServer:
    """A `ForkServer` is the grader's handle on the fork server process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_error = ""
        self._start()

    def _start(self) -> None:
        search_path = [*map(os.path.abspath, filter(None, sys.path)), _PACKAGE_PARENT]
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_TIMEOUT)
        # The pipe does not block, so no process waits for it, whether it is empty or full.
        errors, their_errors = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        self._errors = open(errors, "rb", buffering=0)  # noqa: SIM115
        with theirs, open(their_errors, "wb"):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-S", "-X", "utf8", "-c", _START],
                cwd="/",
                env=env | {"PYTHONPATH": os.pathsep.join(search_path)},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=their_errors,
                start_new_session=True,
            )

    def fork(self, descriptors: list[int]) -> int:
        """Fork a supervisor with these descriptors, and return its process id.

        No other process gets that id until the fork server is closed.
        """
        with self._lock:
            if self._process.poll() is not None:  # An unconfined program can kill the server.
                self._control.close()
                self._errors.close()
                self._start()
            with suppress(OSError):
                socket.send_fds(self._control, [b"."], descriptors)
                if pid := int.from_bytes(self._control.recv(8)):
                    return pid
            self._end()
            self._read_errors()  # Another thread may start a new server before they are asked for.
            raise EOFError

    def last_error(self) -> str:
        """Return the error with which the server or a supervisor last ended, or "" if none did."""
        with self._lock:
            self._read_errors()
            return self._last_error

    def _read_errors(self) -> None:
        text = (self._errors.read(1 << 16) or b"").decode(errors="replace").strip()
        # Python prints the cause after a traceback, but before one if it cannot start at all.
        lines = re.findall(r"(?m)^\w+Error\b.*", text) or text.splitlines()
        self._last_error = lines[-1] if lines else self._last_error

    def close(self) -> None:
        """End the fork server. Close its supervisors first."""
        self._control.close()
        exited = threading.Thread(target=self._process.wait)  # A wait with a timeout polls.
        exited.start()
        exited.join(5)
        self._end()
        self._errors.close()

    def _end(self) -> None:
        self._process.kill()
        self._process.wait()


_started_early: list[ForkServer] = []


@contextmanager
def start_fork_server_early() -> Iterator[None]:
    """Start a fork server for the first sandbox, so that it loads while the grader does."""
    with suppress(OSError):  # The sandbox will try again, and report the error.
        _started_early.append(ForkServer())
    try:
        yield
    finally:
        while _started_early:
            _started_early.pop()._end()


def take_fork_server() -> ForkServer:
    """Return the fork server that was started early, or else start one."""
    return _started_early.pop() if _started_early else ForkServer()
