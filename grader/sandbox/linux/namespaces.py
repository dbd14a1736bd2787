"""This module moves a supervisor into namespaces of its own, once for all its programs."""

import os
from collections.abc import Callable
from pathlib import Path

from grader.sandbox.linux import mounts
from grader.sandbox.linux.forked import exit_on_error
from grader.sandbox.linux.syscalls import libc

_MOUNTS, _HOST_NAME, _IPC, _USERS, _PIDS, _NETWORK = (1 << n for n in (17, 26, 27, 28, 29, 30))
_UNAVAILABLE = 99


def run_inside(serve: Callable[[], None], folder: Path, privileged: bool) -> int | None:
    """Run `serve` as the first process of new namespaces, and return its exit status.

    Return None if namespaces are refused. When the first process ends, in whatever way, the kernel
    ends all the others. Some systems grant namespaces and then forbid their use. A process cannot
    leave them again, so a child process enters them.
    """

    def enter() -> int:
        try:
            _unshare(privileged)
        except OSError:
            return _UNAVAILABLE
        return _run_in_child(run_as_first_process)

    def run_as_first_process() -> int:
        try:
            mounts.prepare(folder)
        except OSError:
            return _UNAVAILABLE
        serve()
        return 0

    status = _run_in_child(enter)
    return None if status == _UNAVAILABLE else status


def _run_in_child(work: Callable[[], int]) -> int:
    if pid := os.fork():
        return abs(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    with exit_on_error():
        os._exit(work())


def _unshare(privileged: bool) -> None:
    user, group = os.geteuid(), os.getegid()
    libc("unshare", _MOUNTS | _HOST_NAME | _IPC | _PIDS | _NETWORK | (0 if privileged else _USERS))
    if not privileged:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
