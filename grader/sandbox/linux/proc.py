"""This module reads facts about processes from /proc. A process may end while it is being read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_FORKED_ONLY = 0x40  # PF_FORKNOEXEC
_WANTS_TO_RUN = (b"R", b"D")  # D waits for a disk, which other programs may keep busy.


class Process(NamedTuple):
    """A `Process` is a snapshot of /proc/PID/stat, in seconds and bytes."""

    pid: int
    state: bytes
    parent: int
    group: int
    session: int
    cpu: float
    cpu_of_reaped: float
    threads: int
    start_time: int
    size: int
    resident: int
    has_called_exec: bool


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 8192)
    finally:
        os.close(descriptor)


def read_process(pid: int) -> Process | None:
    """Return a snapshot of a process, or None if it is gone."""
    try:  # The process's name, in brackets, may hold any character.
        state, *fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[:22]
    except (OSError, ValueError):
        return None
    numbers = list(map(int, fields))
    parent, group, session, _, _, flags = numbers[:6]
    cpu, reaped = sum(numbers[10:12]) * _TICK, sum(numbers[12:14]) * _TICK
    threads, _, start_time, size, pages = numbers[16:]
    return Process(
        pid=pid,
        state=state,
        parent=parent,
        group=group,
        session=session,
        cpu=cpu,
        cpu_of_reaped=reaped,
        threads=threads,
        start_time=start_time,
        size=size,
        resident=pages * _PAGE,
        has_called_exec=not flags & _FORKED_ONLY,
    )


def list_processes() -> dict[int, int]:
    """Return each process id with its inode, which tells it from a later process with that id."""
    return {int(entry.name): entry.inode() for entry in os.scandir("/proc") if entry.name.isdigit()}


def threads_of(process: Process) -> list[int]:
    """Return the ids of a process's threads."""
    if process.threads > 1:
        with suppress(OSError):
            return list(map(int, os.listdir(f"/proc/{process.pid}/task")))
    return [process.pid]


def is_runnable(process: Process) -> bool:
    """Return True if any thread of the process is running, or waits for a core or a disk."""
    if process.state in _WANTS_TO_RUN or process.threads == 1:
        return process.state in _WANTS_TO_RUN
    # The state is the first thread's, and a JVM's first one sleeps.
    return any(
        thread and thread.state in _WANTS_TO_RUN
        for thread in map(read_process, threads_of(process))
    )


def current_call(pid: int, thread: int) -> str:
    """Return the kernel's line about the system call that a thread is in."""
    return _read(f"/proc/{pid}/task/{thread}/syscall").decode()


def proportional_memory(process: Process) -> int:
    """Return a process's memory in bytes, with each shared page divided among its users."""
    for thread in threads_of(process):  # The first thread may have ended before the others.
        with suppress(OSError):
            if share := re.search(rb"\nPss: *(\d+)", _read(f"/proc/{thread}/smaps_rollup")):
                return int(share[1]) * 1024
    now = read_process(process.pid)  # The process has ended, or we may not read its details.
    return now.resident if now else 0


def own_peak_memory() -> int:
    """Return this process's peak memory in bytes, or a huge number if it is unknown."""
    peak = re.search(rb"VmHWM:\s*(\d+)", _read("/proc/self/status"))
    return int(peak[1]) * 1024 if peak else 1 << 62


def open_files(pid: int) -> Iterator[os.stat_result]:
    """Yield the status of each file that a process has open."""
    with suppress(OSError):
        for entry in list(os.scandir(f"/proc/{pid}/fd")):
            with suppress(OSError):
                yield entry.stat()


def tasks_on_machine() -> int:
    """Return the number of processes and threads on the whole machine."""
    return int(_read("/proc/loadavg").split()[3].partition(b"/")[2])


def is_suspended(pid: int) -> bool:
    """Return True if a signal has stopped the process."""
    process = read_process(pid)
    return process is not None and process.state == b"T"
