"""Finding, measuring and ending every process below this one."""

import os
import re
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_ANY_KIND_OF_CHILD = 0x40000000  # __WALL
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


def _process(pid: int) -> Process | None:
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


def _listed() -> dict[int, int]:
    """Each process with its inode, which a later process of the same number does not share."""
    return {int(entry.name): entry.inode() for entry in os.scandir("/proc") if entry.name.isdigit()}


class Tree:
    """This process must adopt orphans. Then nothing ever enters or leaves its tree."""

    def __init__(self) -> None:
        self._outsiders: dict[int, int] = {}
        self.begin(0)

    def begin(self, first: int) -> None:
        self._first = first
        self.status: int | None = None
        self.cpu_of_reaped = 0.0
        self.largest_reaped = 0
        self._cpu_seen: dict[tuple[int, int], float] = {}

    def members(self) -> list[Process]:
        listed, own = _listed(), os.getpid()
        outsiders = {
            pid: inode for pid, inode in listed.items() if self._outsiders.get(pid) == inode
        }
        children: dict[int, list[Process]] = {}
        for pid in listed.keys() - outsiders.keys() - {own}:
            if process := _process(pid):
                children.setdefault(process.parent, []).append(process)
        found = _descendants([own], children)
        # One whose parent ended while we looked is neither, and is looked at again next time.
        outsiders |= {
            each.pid: listed[each.pid] for each in _descendants([0, *outsiders], children)
        }
        self._outsiders = outsiders
        return found

    def cpu(self, members: list[Process]) -> float:
        # The kernel credits nobody with the time of a child whose parent ignores SIGCHLD.
        self._cpu_seen |= {(each.pid, each.born): each.cpu for each in members}
        credited = self.cpu_of_reaped + sum(each.cpu + each.cpu_of_reaped for each in members)
        return max(credited, sum(self._cpu_seen.values()))

    def reap(self) -> bool:
        """Collect those that have ended, and say whether any are left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG | _ANY_KIND_OF_CHILD)
            except ChildProcessError:
                return False
            if not pid:
                return True
            if os.WIFSTOPPED(status):  # It asked us to trace it.
                continue
            self.cpu_of_reaped += usage.ru_utime + usage.ru_stime
            self.largest_reaped = max(self.largest_reaped, usage.ru_maxrss * 1024)
            if pid == self._first and self.status is None:
                self.status = os.waitstatus_to_exitcode(status)

    def end(self) -> int:
        """Kill and reap all that is left, and return how many tasks that was."""
        if not self.reap():
            return 0
        _kill(-self._first, signal.SIGSTOP)
        members = self.members()
        tasks = sum(each.threads for each in members)
        while True:
            _kill(-self._first)
            alive = [each for each in members if each.state != b"Z" or each.threads > 1]
            for process in alive:
                _kill(process.pid)
            # The dead use up the process limit until they are reaped, so none can outrun us.
            if not alive and not self.reap():
                return tasks
            time.sleep(0.0005)
            members = self.members()


def _descendants(parents: list[int], children: dict[int, list[Process]]) -> list[Process]:
    found = [child for parent in parents for child in children.pop(parent, ())]
    for process in found:
        found += children.pop(process.pid, ())
    return found


def _kill(target: int, number: int = signal.SIGKILL) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(target, number)


def _threads(process: Process) -> list[int]:
    if process.threads > 1:
        with suppress(OSError):
            return list(map(int, os.listdir(f"/proc/{process.pid}/task")))
    return [process.pid]


def is_runnable(process: Process) -> bool:
    if process.state in _WANTS_TO_RUN or process.threads == 1:
        return process.state in _WANTS_TO_RUN
    # The state is the first thread's, and a JVM's first one sleeps.
    return any(each and each.state in _WANTS_TO_RUN for each in map(_process, _threads(process)))


def memory(members: list[Process]) -> int:
    """A page that several processes share is counted once."""
    if len(members) == 1 and members[0].state != b"Z":
        return members[0].resident
    sizes = {each.pid: (each.size, each.resident) for each in members}
    # Until it starts its program, a child of vfork has the very memory of its parent.
    apart = [
        each
        for each in members
        if each.has_own_program or sizes.get(each.parent) != sizes[each.pid]
    ]
    # When one ends while we count, the others' shares grow, so its own must not stand.
    shares = [_share_of_memory(each) for each in apart]
    return sum(map(min, shares, map(_share_of_memory, apart)))


def _share_of_memory(process: Process) -> int:
    for thread in _threads(process):  # The first may have ended before the others.
        with suppress(OSError):
            if share := re.search(rb"\nPss: *(\d+)", _read(f"/proc/{thread}/smaps_rollup")):
                return int(share[1]) * 1024
    now = _process(process.pid)  # It has ended, or it is closed to us.
    return now.resident if now else 0


def own_peak_memory() -> int:
    peak = re.search(rb"VmHWM:\s*(\d+)", _read("/proc/self/status"))
    return int(peak[1]) * 1024 if peak else 1 << 62


def deleted_files(members: list[Process], device: int) -> int:
    """The size of the files that are open but have no name, which no folder shows."""
    sizes = {
        status.st_ino: status.st_size
        for process in members
        for status in _open_files(process.pid)
        if status.st_dev == device and not status.st_nlink
    }
    return sum(sizes.values())


def _open_files(pid: int) -> Iterator[os.stat_result]:
    with suppress(OSError):
        for entry in list(os.scandir(f"/proc/{pid}/fd")):
            with suppress(OSError):
                yield entry.stat()


def tasks_on_machine() -> int:
    return int(_read("/proc/loadavg").split()[3].partition(b"/")[2])


def is_suspended(pid: int) -> bool:
    process = _process(pid)
    return process is not None and process.state == b"T"


def end_session(leader: int) -> None:
    """Kill what a dead supervisor left behind. Its programs share its session."""
    for process in map(_process, _listed()):
        if process and process.session == leader:
            _kill(process.pid)
