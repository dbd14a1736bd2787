"""Finding, measuring and ending every process below this one."""

import os
import signal
import time
from contextlib import suppress

from grader.sandbox.linux import proc
from grader.sandbox.linux.fork_bomb_guard import ForkBombGuard
from grader.sandbox.linux.proc import Process

_ANY_KIND_OF_CHILD = 0x40000000  # __WALL


class ProcessTree:
    """This process must adopt orphans. Then nothing ever enters or leaves its tree."""

    def __init__(self) -> None:
        self._outsiders: dict[int, int] = {}
        self._surge = ForkBombGuard()
        self.begin(0)

    def begin(self, first: int) -> None:
        self._first = self._surge.group = first
        self.status: int | None = None
        self._is_empty = False
        self.cpu_of_reaped = 0.0
        self.largest_reaped = 0
        self.reaped_with_first = 0  # itself, and the ended children that it never waited for
        self._cpu_seen: dict[tuple[int, int], float] = {}

    def members(self) -> list[Process]:
        listed, own = proc.listed(), os.getpid()
        outsiders = {
            pid: inode for pid, inode in listed.items() if self._outsiders.get(pid) == inode
        }
        children: dict[int, list[Process]] = {}
        for pid in self._surge.watching(listed.keys() - outsiders.keys() - {own}):
            if process := proc.read_process(pid):
                children.setdefault(process.parent, []).append(process)
        found = _descendants([own], children)
        # One whose parent ended while we looked is neither, and is looked at again next time.
        outsiders |= {
            each.pid: listed[each.pid] for each in _descendants([0, *outsiders], children)
        }
        self._outsiders = outsiders
        self._surge.curb([each.pid for each in found])
        return found

    def cpu(self, members: list[Process]) -> float:
        # The kernel credits nobody with the time of a child whose parent ignores SIGCHLD.
        self._cpu_seen |= {(each.pid, each.born): each.cpu for each in members}
        credited = self.cpu_of_reaped + sum(each.cpu + each.cpu_of_reaped for each in members)
        return max(credited, sum(self._cpu_seen.values()))

    def memory(self, members: list[Process], matters_above: int = 0) -> int:
        """A page that several processes share is counted once, which is slow to find out."""
        if (at_most := sum(each.resident for each in members)) < matters_above and all(
            each.state != b"Z" for each in members
        ):
            return at_most
        if len(members) == 1 and members[0].state != b"Z":
            return members[0].resident
        # Until it starts its program, a child of vfork has the very memory of its parent.
        sizes = {each.pid: (each.size, each.resident) for each in members}
        borrowers = {
            each.parent: each
            for each in members
            if not each.has_own_program and sizes.get(each.parent) == sizes[each.pid]
        }
        apart = [each for each in members if borrowers.get(each.parent) is not each]
        # When one ends while we count, the others' shares grow, so its own must not stand.
        counts = [list(map(proc.share_of_memory, self._surge.watching(apart))) for _ in range(2)]
        return sum(map(min, *counts))

    def deleted_files(self, members: list[Process], device: int) -> int:
        """The size of the files that are open but have no name, which no folder shows."""
        sizes = {
            status.st_ino: status.st_size
            for process in self._surge.watching(members)
            for status in proc.open_files(process.pid)
            if status.st_dev == device and not status.st_nlink
        }
        return sum(sizes.values())

    def reap(self) -> bool:
        """Collect those that have ended, and say whether any are left."""
        first_was_running = self.status is None
        reaped = 0
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG | _ANY_KIND_OF_CHILD)
            except ChildProcessError:
                self._is_empty = True
                return False
            if not pid:
                return True
            if os.WIFSTOPPED(status):  # It asked us to trace it.
                continue
            self.cpu_of_reaped += usage.ru_utime + usage.ru_stime
            self.largest_reaped = max(self.largest_reaped, usage.ru_maxrss * 1024)
            if pid == self._first and self.status is None:
                self.status = os.waitstatus_to_exitcode(status)
            reaped += 1
            if first_was_running and self.status is not None:
                self.reaped_with_first = reaped

    def end(self) -> int:
        """Kill and reap all that is left, and return how many tasks that was."""
        if self._is_empty or not self.reap():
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


def end_session(leader: int) -> None:
    """Kill what a dead supervisor left behind. Its programs share its session."""
    for process in map(proc.read_process, proc.listed()):
        if process and process.session == leader:
            _kill(process.pid)
