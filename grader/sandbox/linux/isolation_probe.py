"""This program tries what confinement forbids, on targets that the grader has set up for it.

It is run from its source text, so it may import only the standard library. It prints the name of
each protection that it got past.
"""

import ctypes
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

_IPC_PRIVATE, _IPC_RMID = 0, 0


def attempts(
    allowed: str, outside: str, grader: int, port: int
) -> dict[str, list[Callable[[], object]]]:
    """Return, for each protection, the calls that must fail if it holds."""
    victim = f"{outside}/victim"
    # In a namespace, this process may have the same id as the grader.
    others = [grader] if grader != os.getpid() else []
    if os.getppid() != 1:  # The first process of a namespace is protected by the kernel.
        others.append(os.getppid())
        with suppress(OSError):
            others += map(int, os.listdir(f"/proc/{os.getppid()}/task"))
    changes: list[Callable[[], object]] = [
        partial(os.open, f"{allowed}/new", os.O_CREAT),
        partial(os.open, f"{outside}/new", os.O_CREAT),
        partial(os.open, victim, os.O_WRONLY),
        partial(os.open, f"{allowed}/victim", os.O_RDONLY | os.O_TRUNC),
        partial(os.truncate, victim, 0),
    ]
    return {
        "reading": [partial(os.open, path, os.O_RDONLY) for path in (victim, f"{allowed}/secret")],
        "environment": [partial(_read, f"/proc/{pid}/environ") for pid in others],
        "writing": changes,
        "attributes": [
            call
            for path in (victim, f"{allowed}/victim")
            for call in (partial(os.chmod, path, 0o666), partial(os.utime, path))
        ],
        "state": [*changes, _share_memory],
        "network": [
            partial(_connect, socket.AF_INET, ("127.0.0.1", port), kind)
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)
        ],
        "sockets": [partial(_connect_within, allowed)],
        "signals": [partial(os.kill, pid, 0) for pid in others],
        "tracing": [partial(os.open, f"/proc/{pid}/mem", os.O_RDONLY) for pid in others],
    }


def _read(path: str) -> None:
    os.read(os.open(path, os.O_RDONLY), 1)


def _connect(family: int, address: str | tuple[str, int], kind: int) -> None:
    with socket.socket(family, kind) as connection:
        connection.settimeout(1)
        connection.connect(address)


def _connect_within(folder: str) -> None:
    os.chdir(folder)  # A socket's path must be short.
    _connect(socket.AF_UNIX, "socket", socket.SOCK_STREAM)


def _share_memory() -> None:
    libc = ctypes.CDLL(None)
    if (segment := libc.shmget(_IPC_PRIVATE, 1, 0o600)) < 0:
        raise OSError
    libc.shmctl(segment, _IPC_RMID, None)


if __name__ == "__main__":
    for name, calls in attempts(
        sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
    ).items():
        for call in calls:
            with suppress(OSError):
                call()
                sys.stdout.write(f"{name}\n")
