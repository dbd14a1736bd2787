"""Keeps a swarm of processes from starving the supervisor that has to count and end them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from grader.sandbox.linux import proc

T = TypeVar("T")
_SWARM = 64
_LOWEST_PRIORITY = 19


class ForkBombGuard:
    def __init__(self) -> None:
        self.group = 0  # the program's
        self._tasks_before = proc.tasks_on_machine()

    def watching(self, items: Iterable[T]) -> Iterator[T]:
        """Look out between the steps of a long job: a swarm grows within milliseconds."""
        for item in items:
            tasks = proc.tasks_on_machine()
            if tasks - self._tasks_before > _SWARM // 2:
                self.curb(list(filter(self._is_plainly_ours, proc.listed())))
                self._tasks_before = tasks
            self._tasks_before = min(self._tasks_before, tasks)
            yield item

    def curb(self, pids: list[int]) -> None:
        if len(pids) > _SWARM:
            with suppress(OSError):
                os.setpriority(os.PRIO_PGRP, self.group, _LOWEST_PRIORITY)
            for pid in pids:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, pid, _LOWEST_PRIORITY)

    def _is_plainly_ours(self, pid: int) -> bool:
        try:
            own = os.getpid()  # It is 1 in a namespace, and otherwise leads its session.
            return pid != own and (own == 1 or os.getsid(pid) == own)
        except OSError:
            return False
