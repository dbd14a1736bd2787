"""This module lets jobs run side by side, or lets one job have the machine to itself."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


class SharedLock:
    """A `SharedLock` is a readers-writer lock: many can share it, or one can hold it alone."""

    def __init__(self) -> None:
        self._entry_lock = threading.Lock()
        self._released = threading.Condition()
        self._holders = 0

    @contextmanager
    def take(self, alone: bool) -> Iterator[None]:
        """Hold the lock. With `alone`, keep new holders out and wait for the others to leave."""
        with ExitStack() as entry:
            entry.enter_context(self._entry_lock)
            with self._released:
                self._released.wait_for(lambda: not (alone and self._holders))
                self._holders += 1
            if not alone:
                entry.close()
            try:
                yield
            finally:
                with self._released:
                    self._holders -= 1
                    self._released.notify()
