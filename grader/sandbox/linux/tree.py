"""This module finds, measures and ends every process below the supervisor."""

import os
import signal
import time
from contextlib import suppress

from grader.sandbox.linux import proc
from grader.sandbox.linux.fork_bomb_guard import ForkBombGuard
from grader.sandbox.linux.proc import Process

_ANY_KIND_OF_CHILD = 0x40000000  # __WALL


class ProcessTree:
    """A `ProcessTree` tracks the processes of the program that the supervisor is running.

    The supervisor must adopt orphans, so that no process can enter or leave its tree.
    """

    def __init__(self) -> None:
        self._outsiders: dict[int, int] = {}
        self.servers: set[int] = set()  # children of the supervisor that belong to no program
        self._guard = ForkBombGuard(spared=self.servers)
        self.begin(0)

    def begin(self, first: int) -> None:
        """Start tracking a new program, whose first process has the id `first`."""
        self._first = self._guard.group = first
        self.status: int | None = None
        self._is_empty = False
        self.cpu_of_reaped = 0.0
        self.largest_reaped = 0
        # the first process, and ended children that it did not wait for
        self.reaped_with_first = 0
        self._cpu_seen: dict[tuple[int, int], float] = {}

    def members(self) -> list[Process]:
        """Return a snapshot of every process below the supervisor, except the servers."""
        listed, own_pid = proc.list_processes(), os.getpid()
        outsiders = {
            pid: inode for pid, inode in listed.items() if self._outsiders.get(pid) == inode
        }
        children: dict[int, list[Process]] = {}
        unknown = listed.keys() - outsiders.keys() - self.servers - {own_pid}
        for pid in self._guard.check_between(unknown):
            if process := proc.read_process(pid):
                children.setdefault(process.parent, []).append(process)
        found = _descendants([own_pid], children)
        # A process whose parent ended during the scan is neither a member nor an outsider. The next
        # scan reads it again.
        outsiders |= {
            member.pid: listed[member.pid] for member in _descendants([0, *outsiders], children)
        }
        self._outsiders = outsiders
        self._guard.lower_priority([member.pid for member in found])
        return found

    def cpu(self, members: list[Process]) -> float:
        """Return the CPU seconds used so far by `members` and by the processes that have ended."""
        # The kernel credits nobody with the time of a child whose parent ignores SIGCHLD.
        self._cpu_seen |= {(member.pid, member.start_time): member.cpu for member in members}
        credited = self.cpu_of_reaped + sum(member.cpu + member.cpu_of_reaped for member in members)
        return max(credited, sum(self._cpu_seen.values()))

    def memory(self, members: list[Process], matters_above: int = 0) -> int:
        """Return the bytes of memory that `members` use, with each shared page counted once.

        That is slow to find out, so a quick upper bound is returned if it is below `matters_above`.
        """
        if (at_most := sum(member.resident for member in members)) < matters_above and all(
            member.state != b"Z" for member in members
        ):
            return at_most
        if len(members) == 1 and members[0].state != b"Z":
            return members[0].resident
        # Until it calls exec, a child of vfork uses the same memory as its parent.
        sizes = {member.pid: (member.size, member.resident) for member in members}
        vfork_children = {
            member.parent: member
            for member in members
            if not member.has_called_exec and sizes.get(member.parent) == sizes[member.pid]
        }
        separate = [member for member in members if vfork_children.get(member.parent) is not member]
        # If a process ends during the count, the others' shares grow and its pages would count
        # twice. So count twice, and take each process's lower figure.
        counts = [
            list(map(proc.proportional_memory, self._guard.check_between(separate)))
            for _ in range(2)
        ]
        return sum(map(min, *counts))

    def deleted_files(self, members: list[Process], device: int) -> int:
        """Return the size of the files that are deleted but still open, which no folder shows."""
        sizes = {
            status.st_ino: status.st_size
            for process in self._guard.check_between(members)
            for status in proc.open_files(process.pid)
            if status.st_dev == device and not status.st_nlink
        }
        return sum(sizes.values())

    def reap(self) -> bool:
        """Reap the processes that have ended, and return True if any are left."""
        first_was_running = self.status is None
        reaped = 0
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG | _ANY_KIND_OF_CHILD)
            except ChildProcessError:
                self._is_empty = True
                return False
            if not pid:
                # A child stays listed until it is reaped, so the scan cannot miss the last one.
                self._is_empty = bool(self.servers) and not self.members()
                return not self._is_empty
            if os.WIFSTOPPED(status):  # The process asked us to trace it.
                continue
            if pid in self.servers:
                self.servers.remove(pid)
                continue
            self.cpu_of_reaped += usage.ru_utime + usage.ru_stime
            self.largest_reaped = max(self.largest_reaped, usage.ru_maxrss * 1024)
            if pid == self._first and self.status is None:
                self.status = os.waitstatus_to_exitcode(status)
            reaped += 1
            if first_was_running and self.status is not None:
                self.reaped_with_first = reaped

    def end(self) -> int:
        """Kill and reap all remaining processes, and return how many tasks they had."""
        if self._is_empty or not self.reap():
            return 0
        _kill(-self._first, signal.SIGSTOP)
        members = self.members()
        tasks = sum(member.threads for member in members)
        while True:
            _kill(-self._first)
            alive = [member for member in members if member.state != b"Z" or member.threads > 1]
            for process in alive:
                _kill(process.pid)
            # Dead processes count against the process limit until they are reaped, so a fork bomb
            # cannot replace them.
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
    """Kill the processes that a dead supervisor left behind, which share its session."""
    for process in map(proc.read_process, proc.list_processes()):
        if process and process.session == leader:
            _kill(process.pid)
