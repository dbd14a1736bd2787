"""Lets jobs run side by side, or one with the machine to itself."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


class SharedLock:
    def __init__(self) -> None:
        self._door = threading.Lock()
        self._left = threading.Condition()
        self._inside = 0

    @contextmanager
    def take(self, alone: bool) -> Iterator[None]:
        with ExitStack() as door:
            door.enter_context(self._door)
            with self._left:
                self._left.wait_for(lambda: not (alone and self._inside))
                self._inside += 1
            if not alone:
                door.close()
            try:
                yield
            finally:
                with self._left:
                    self._inside -= 1
                    self._left.notify()
