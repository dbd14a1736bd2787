"""This module provides a thread for irreversible per-thread restrictions (Landlock, seccomp)."""

import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

R = TypeVar("R")


class DedicatedThread:
    """A `DedicatedThread` runs every call on the same thread.

    An executor would also work, but each call would cost several times as much.
    """

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[Any] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], R]) -> R:
        """Run `work` on the thread, and return its result or raise its exception."""
        self._calls.put(work)
        outcome: R | Exception = self._outcomes.get()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def end(self) -> None:
        """Stop the thread, and wait for it."""
        self._calls.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while work := self._calls.get():
            try:
                self._outcomes.put(work())
            except Exception as error:
                self._outcomes.put(error)
