"""This module keeps a fork bomb from starving the supervisor that must count and end it."""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from grader.sandbox.linux import proc

T = TypeVar("T")
_MANY_PROCESSES = 64
_LOWEST_PRIORITY = 19


class ForkBombGuard:
    """A `ForkBombGuard` gives a program the lowest priority once it has very many processes."""

    def __init__(self, spared: Container[int]) -> None:
        self._spared = spared
        self.group = 0  # the program's process group
        self._tasks_before = proc.tasks_on_machine()

    def check_between(self, items: Iterable[T]) -> Iterator[T]:
        """Yield the items, and check for a fork bomb before each: one grows within milliseconds."""
        for item in items:
            tasks = proc.tasks_on_machine()
            if tasks - self._tasks_before > _MANY_PROCESSES // 2:
                self.lower_priority(list(filter(self._is_surely_ours, proc.list_processes())))
                self._tasks_before = tasks
            self._tasks_before = min(self._tasks_before, tasks)
            yield item

    def lower_priority(self, pids: list[int]) -> None:
        """Give these processes and the program's group the lowest priority, if there are many."""
        if len(pids) > _MANY_PROCESSES:
            with suppress(OSError):
                os.setpriority(os.PRIO_PGRP, self.group, _LOWEST_PRIORITY)
            for pid in pids:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, pid, _LOWEST_PRIORITY)

    def _is_surely_ours(self, pid: int) -> bool:
        try:
            # The supervisor is process 1 in a namespace, and otherwise leads its session.
            own_pid = os.getpid()
            is_program = pid != own_pid and pid not in self._spared
            return is_program and (own_pid == 1 or os.getsid(pid) == own_pid)
        except OSError:
            return False
