"""This module answers the system calls that a seccomp filter cannot decide from their arguments.

The supervisor changes a file itself, through the descriptor that it checked, so that a program
cannot swap the path in between. Forks are never sent here, because a signal would make them fail.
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

_RECEIVE, _SEND, _ADD_FD, _CONTINUE = 0xC0502100, 0xC0182101, 0x40182103, 1
_NOTIFICATION, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_MAX_PATH, _SIZE_OF_TIMES = 4096, 32
_PROCESS_CALLS = f"{policy.SIGNALLING} {policy.ADJUSTING} setpriority".split()


def answer(listener: int, scratch: Path, tree: ProcessTree) -> None:
    """Receive one system call from the filter, and allow it, refuse it or carry it out."""
    notification = bytearray(_NOTIFICATION.size)
    with suppress(FileNotFoundError, InterruptedError):  # The caller is gone.
        fcntl.ioctl(listener, _RECEIVE, notification)
        call_id, caller, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
        name, value, failure, flags = syscalls.NAMES[number], 0, 0, 0
        try:
            if name in _PROCESS_CALLS:
                _require_own(_as_int(arguments[1 if name == "setpriority" else 0]), name, tree)
                flags = _CONTINUE
            # Count the processes first, so that they cannot detach faster than they are counted.
            elif name == "setsid":
                tree.members()
                flags = _CONTINUE
            elif name == "openat":
                value = _give_nameless_file(listener, call_id, arguments[2], scratch)
            else:
                _change_attributes(name, caller, arguments, scratch)
        except OSError as error:
            failure = error.errno or errno.EPERM
        fcntl.ioctl(listener, _SEND, _RESPONSE.pack(call_id, value, -failure, flags))


def unlock(scratch: Path, folder: str) -> None:
    """Make a folder inside `scratch` readable again, so that it can be measured."""
    with suppress(OSError), _open_within(scratch, folder, follow=False) as handle:
        os.chmod(handle, 0o700)


def _give_nameless_file(listener: int, call_id: int, flags: int, scratch: Path) -> int:
    """Give the caller a nameless file in `scratch`, and return the caller's descriptor for it.

    C's tmpfile() asks for such a file in /tmp, whatever TMPDIR says.
    """
    descriptor = os.open(scratch, syscalls.O_TMPFILE | os.O_EXCL | os.O_RDWR, 0o600)
    try:
        request = bytearray(struct.pack("QIIII", call_id, 0, descriptor, 0, flags & os.O_CLOEXEC))
        callers_descriptor: int = fcntl.ioctl(listener, _ADD_FD, request)
        return callers_descriptor
    finally:
        os.close(descriptor)


def _require_own(target: int, call: str, tree: ProcessTree) -> None:
    """Raise ESRCH unless the target process or group belongs to the program.

    A program can join only groups that it made, so one member shows that a group is its own.
    """
    members = tree.members()
    if call == "kill" and target <= 0:
        is_own = target == 0 or any(member.group == -target for member in members)
    else:
        is_own = any(os.path.exists(f"/proc/{member.pid}/task/{target}") for member in members)
    if not is_own:
        raise _error(errno.ESRCH)


def _change_attributes(call: str, caller: int, arguments: list[int], scratch: Path) -> None:
    if call == "chmod":
        arguments = [_AT_FDCWD, *arguments]
    elif call == "fchmod":
        arguments = [arguments[0], 0, arguments[1]]
    start, address, value = _as_int(arguments[0]), arguments[1], arguments[2]
    path = f"/proc/{caller}/cwd" if start == _AT_FDCWD else f"/proc/{caller}/fd/{start}"
    follow = True
    if address:
        name = os.fsdecode(_read_memory(caller, address, _MAX_PATH).partition(b"\0")[0])
        path = os.path.join(path, name.replace("/proc/self/", f"/proc/{caller}/", 1))
        follow = call != "utimensat" or not arguments[3] & _AT_SYMLINK_NOFOLLOW
    with _open_within(scratch, path, follow) as handle:
        if call == "utimensat":
            times = (
                _read_memory(caller, value, _SIZE_OF_TIMES).ljust(_SIZE_OF_TIMES, b"\xff")
                if value
                else None
            )
            syscalls.syscall("utimensat", _AT_FDCWD, handle.encode(), times, 0)
        else:
            os.chmod(handle, value & 0o1777)


@contextmanager
def _open_within(scratch: Path, path: str, follow: bool) -> Iterator[str]:
    """Yield a path to the file that cannot be redirected. Raise EPERM if it is not in `scratch`."""
    descriptor = os.open(path, os.O_PATH | (0 if follow else os.O_NOFOLLOW))
    try:
        handle = f"/proc/self/fd/{descriptor}"
        if scratch not in Path(os.readlink(handle)).parents:
            raise _error(errno.EPERM)
        yield handle
    finally:
        os.close(descriptor)


def _read_memory(pid: int, address: int, length: int) -> bytes:
    if address >> 62:
        raise _error(errno.EFAULT)
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), length, address)


def _as_int(argument: int) -> int:
    return ctypes.c_int(argument).value


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
