"""This module starts and controls the fork server, the process that supervisors are forked from.

With it, Python starts once and not once for each supervisor. Keep the imports here few: a command
starts the server before it loads the rest of the grader.
"""

import os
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
        self._start()

    def _start(self) -> None:
        search_path = [*map(os.path.abspath, filter(None, sys.path)), _PACKAGE_PARENT]
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_TIMEOUT)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-S", "-X", "utf8", "-c", _START],
                cwd="/",
                env=env | {"PYTHONPATH": os.pathsep.join(search_path)},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def fork(self, descriptors: list[int]) -> int:
        """Fork a supervisor with these descriptors, and return its process id.

        No other process gets that id until the fork server is closed.
        """
        with self._lock:
            if self._process.poll() is not None:  # An unconfined program can kill the server.
                self._control.close()
                self._start()
            with suppress(OSError):
                socket.send_fds(self._control, [b"."], descriptors)
                if pid := int.from_bytes(self._control.recv(8)):
                    return pid
            self._end()
            raise EOFError

    def close(self) -> None:
        """End the fork server. Close its supervisors first."""
        self._control.close()
        exited = threading.Thread(target=self._process.wait)  # A wait with a timeout polls.
        exited.start()
        exited.join(5)
        self._end()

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
