"""What /proc says about processes. Any of them may end while it is read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_FORKED_ONLY = 0x40  # PF_FORKNOEXEC
_WANTS_TO_RUN = (b"R", b"D")  # D waits for a disk, which others may be crowding too.


class Process(NamedTuple):
    pid: int
    state: bytes
    parent: int
    group: int
    session: int
    cpu: float
    cpu_of_reaped: float
    threads: int
    born: int
    size: int
    resident: int
    has_own_program: bool


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 8192)
    finally:
        os.close(descriptor)


def read_process(pid: int) -> Process | None:
    try:  # Its name, in brackets, may hold anything.
        state, *fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[:22]
    except (OSError, ValueError):
        return None
    numbers = list(map(int, fields))
    parent, group, session, _, _, flags = numbers[:6]
    cpu, reaped = sum(numbers[10:12]) * _TICK, sum(numbers[12:14]) * _TICK
    threads, _, born, size, pages = numbers[16:]
    has_own_program = not flags & _FORKED_ONLY
    return Process(
        pid,
        state,
        parent,
        group,
        session,
        cpu,
        reaped,
        threads,
        born,
        size,
        pages * _PAGE,
        has_own_program,
    )


def listed() -> dict[int, int]:
    """Each process with its inode, which a later process of the same number does not share."""
    return {int(entry.name): entry.inode() for entry in os.scandir("/proc") if entry.name.isdigit()}


def threads_of(process: Process) -> list[int]:
    if process.threads > 1:
        with suppress(OSError):
            return list(map(int, os.listdir(f"/proc/{process.pid}/task")))
    return [process.pid]


def is_runnable(process: Process) -> bool:
    if process.state in _WANTS_TO_RUN or process.threads == 1:
        return process.state in _WANTS_TO_RUN
    # The state is the first thread's, and a JVM's first one sleeps.
    return any(
        each and each.state in _WANTS_TO_RUN for each in map(read_process, threads_of(process))
    )


def current_call(pid: int, thread: int) -> str:
    return _read(f"/proc/{pid}/task/{thread}/syscall").decode()


def share_of_memory(process: Process) -> int:
    for thread in threads_of(process):  # The first may have ended before the others.
        with suppress(OSError):
            if share := re.search(rb"\nPss: *(\d+)", _read(f"/proc/{thread}/smaps_rollup")):
                return int(share[1]) * 1024
    now = read_process(process.pid)  # It has ended, or it is closed to us.
    return now.resident if now else 0


def own_peak_memory() -> int:
    peak = re.search(rb"VmHWM:\s*(\d+)", _read("/proc/self/status"))
    return int(peak[1]) * 1024 if peak else 1 << 62


def open_files(pid: int) -> Iterator[os.stat_result]:
    with suppress(OSError):
        for entry in list(os.scandir(f"/proc/{pid}/fd")):
            with suppress(OSError):
                yield entry.stat()


def tasks_on_machine() -> int:
    return int(_read("/proc/loadavg").split()[3].partition(b"/")[2])


def is_suspended(pid: int) -> bool:
    process = read_process(pid)
    return process is not None and process.state == b"T"
