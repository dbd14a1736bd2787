"""Answers the calls that a filter cannot judge by their arguments alone.

A file is changed by the supervisor itself, through the descriptor that it checked, so that no
program can swap the path meanwhile. Forks are never sent here: a signal would make them fail.
"""

import ctypes
import errno
import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.sandbox.linux import policy, syscalls
from grader.sandbox.linux.tree import ProcessTree

_RECEIVE, _SEND, _HAND_OVER, _GO_ON = 0xC0502100, 0xC0182101, 0x40182103, 1
_QUESTION, _ANSWER = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_LONGEST_PATH, _TWO_TIMES = 4096, 32
_ABOUT_A_PROCESS = f"{policy.SIGNALLING} {policy.ADJUSTING} setpriority".split()


def answer(listener: int, scratch: Path, tree: ProcessTree) -> None:
    question = bytearray(_QUESTION.size)
    with suppress(FileNotFoundError, InterruptedError):  # The caller is gone.
        fcntl.ioctl(listener, _RECEIVE, question)
        ticket, caller, _, number, _, _, *arguments = _QUESTION.unpack(question)
        name, value, failure, flags = syscalls.NAMES[number], 0, 0, 0
        try:
            if name in _ABOUT_A_PROCESS:
                _require_own(_as_int(arguments[1 if name == "setpriority" else 0]), name, tree)
                flags = _GO_ON
            elif name == "setsid":  # Counting first, we let none detach faster than we count.
                tree.members()
                flags = _GO_ON
            elif name == "openat":
                value = _hand_over_nameless_file(listener, ticket, arguments[2], scratch)
            else:
                _change(name, caller, arguments, scratch)
        except OSError as error:
            failure = error.errno or errno.EPERM
        fcntl.ioctl(listener, _SEND, _ANSWER.pack(ticket, value, -failure, flags))


def unlock(scratch: Path, folder: str) -> None:
    with suppress(OSError), _within(scratch, folder, follow=False) as handle:
        os.chmod(handle, 0o700)


def _hand_over_nameless_file(listener: int, ticket: int, flags: int, scratch: Path) -> int:
    """C's tmpfile() asks for one in /tmp, whatever TMPDIR says. It gets one in `scratch`."""
    descriptor = os.open(scratch, syscalls.O_TMPFILE | os.O_EXCL | os.O_RDWR, 0o600)
    try:
        request = bytearray(struct.pack("QIIII", ticket, 0, descriptor, 0, flags & os.O_CLOEXEC))
        number_there: int = fcntl.ioctl(listener, _HAND_OVER, request)
        return number_there
    finally:
        os.close(descriptor)


def _require_own(target: int, call: str, tree: ProcessTree) -> None:
    """A program can join no group but those that it makes, so one member vouches for a group."""
    members = tree.members()
    if call == "kill" and target <= 0:
        is_own = target == 0 or any(each.group == -target for each in members)
    else:
        is_own = any(os.path.exists(f"/proc/{each.pid}/task/{target}") for each in members)
    if not is_own:
        raise _error(errno.ESRCH)


def _change(call: str, caller: int, arguments: list[int], scratch: Path) -> None:
    if call == "chmod":
        arguments = [_AT_FDCWD, *arguments]
    elif call == "fchmod":
        arguments = [arguments[0], 0, arguments[1]]
    start, address, value = _as_int(arguments[0]), arguments[1], arguments[2]
    path = f"/proc/{caller}/cwd" if start == _AT_FDCWD else f"/proc/{caller}/fd/{start}"
    follow = True
    if address:
        name = os.fsdecode(_peek(caller, address, _LONGEST_PATH).partition(b"\0")[0])
        path = os.path.join(path, name.replace("/proc/self/", f"/proc/{caller}/", 1))
        follow = call != "utimensat" or not arguments[3] & _AT_SYMLINK_NOFOLLOW
    with _within(scratch, path, follow) as handle:
        if call == "utimensat":
            times = _peek(caller, value, _TWO_TIMES).ljust(_TWO_TIMES, b"\xff") if value else None
            syscalls.syscall("utimensat", _AT_FDCWD, handle.encode(), times, 0)
        else:
            os.chmod(handle, value & 0o1777)


@contextmanager
def _within(scratch: Path, path: str, follow: bool) -> Iterator[str]:
    """A name for the file that cannot be made to mean another, if it lies in `scratch`."""
    descriptor = os.open(path, os.O_PATH | (0 if follow else os.O_NOFOLLOW))
    try:
        handle = f"/proc/self/fd/{descriptor}"
        if scratch not in Path(os.readlink(handle)).parents:
            raise _error(errno.EPERM)
        yield handle
    finally:
        os.close(descriptor)


def _peek(pid: int, address: int, length: int) -> bytes:
    if address >> 62:
        raise _error(errno.EFAULT)
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), length, address)


def _as_int(argument: int) -> int:
    return ctypes.c_int(argument).value


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
