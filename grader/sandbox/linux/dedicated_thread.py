"""A thread to do things on that bind it for good, and not the rest of its process."""

import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

R = TypeVar("R")


class DedicatedThread:
    """An executor would do, at several times the cost of each call."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[Any] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], R]) -> R:
        self._calls.put(work)
        outcome: R | Exception = self._outcomes.get()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def end(self) -> None:
        self._calls.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while work := self._calls.get():
            try:
                self._outcomes.put(work())
            except Exception as error:
                self._outcomes.put(error)
