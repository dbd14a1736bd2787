"""The grader's end of the process that supervisors are forked from, so that Python starts once.

Little is imported here: a command starts it before it loads the rest of itself.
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
_PATIENCE = 120


class ForkServer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start()

    def _start(self) -> None:
        search_path = [*map(os.path.abspath, filter(None, sys.path)), _PACKAGE_PARENT]
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_PATIENCE)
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
        """Return the supervisor's id, which no other process gets until the nursery is closed."""
        with self._lock:
            if self._process.poll() is not None:  # An unconfined program can end it.
                self._control.close()
                self._start()
            with suppress(OSError):
                socket.send_fds(self._control, [b"."], descriptors)
                if pid := int.from_bytes(self._control.recv(8)):
                    return pid
            self._end()
            raise EOFError

    def close(self) -> None:
        """Once its supervisors are closed."""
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
def starting_early() -> Iterator[None]:
    """It loads on another core meanwhile, for the first sandbox that needs one."""
    with suppress(OSError):  # The sandbox will try again, and say so.
        _started_early.append(ForkServer())
    try:
        yield
    finally:
        while _started_early:
            _started_early.pop()._end()


def take_fork_server() -> ForkServer:
    return _started_early.pop() if _started_early else ForkServer()
