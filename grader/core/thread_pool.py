"""Threads that share out work, which may itself have parts to share out."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from grader.core.errors import SessionClosed

T = TypeVar("T")
R = TypeVar("R")


class ThreadPool:
    """A free thread takes from the oldest batch.

    So each keeps to a submission of its own while there are any left, and then they all help with
    the cases of the last ones.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._has_work = threading.Condition(self._lock)
        self._batches: list[Batch[Any, Any]] = []
        self._threads: list[threading.Thread] = []
        self._working, self._is_closed = 0, False

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> "Batch[T, R]":
        """The work begins at once."""
        is_member = threading.current_thread() in self._threads
        batch = Batch(work, list(items), self._lock, is_member)
        with self._lock:
            if self._is_closed:
                raise SessionClosed
            self._batches = [*(each for each in self._batches if each.left), batch]
            for _ in range(min(batch.left, self._size - len(self._threads))):
                self._threads.append(threading.Thread(target=self._serve, daemon=True))
                self._threads[-1].start()
            self._has_work.notify(batch.left)
        return batch

    @property
    def is_busy(self) -> bool:
        """Whether no thread is free to help."""
        return self._working == self._size

    def _serve(self) -> None:
        with self._lock:
            while not self._is_closed:
                if batch := next((each for each in self._batches if each.left), None):
                    self._working += 1
                    batch.do_next()
                    self._working -= 1
                else:
                    self._batches.clear()
                    self._has_work.wait()

    def stop(self) -> None:
        """What has not begun is dropped."""
        with self._lock:
            self._is_closed = True
            for batch in self._batches:
                batch.drop()
            self._has_work.notify_all()

    def __enter__(self) -> "ThreadPool":
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()
        for thread in self._threads:
            thread.join()


class Batch(Generic[T, R]):
    """It gives each result once. An item's exception is raised in its place, and ends the rest."""

    def __init__(
        self, work: Callable[[T], R], items: list[T], lock: threading.Lock, owner_helps: bool
    ) -> None:
        self._work, self._items, self._lock, self._owner_helps = work, items, lock, owner_helps
        self._has_result = threading.Condition(lock)
        self._done: dict[int, tuple[R] | BaseException] = {}
        self._begun = self._given = 0

    @property
    def left(self) -> int:
        return len(self._items) - self._begun

    def __iter__(self) -> Iterator[R]:
        return self

    def __next__(self) -> R:
        if self._given == len(self._items):
            raise StopIteration
        return self._take(self._given)[1]

    def as_finished(self) -> Iterator[tuple[int, R]]:
        """In place of going through it in order. Each comes with its item's place."""
        while self._given < len(self._items):
            yield self._take(None)

    def withdraw(self) -> list[T]:
        """Take back the items that have not begun."""
        with self._lock:
            self._items, rest = self._items[: self._begun], self._items[self._begun :]
        return rest

    def _take(self, place: int | None) -> tuple[int, R]:
        with self._lock:
            while not (self._done if place is None else place in self._done):
                # Only with its own batch: it may hold a lock that another's work needs.
                if self._owner_helps and self.left:
                    self.do_next()
                else:
                    self._has_result.wait()
            place = next(iter(self._done)) if place is None else place
            outcome = self._done.pop(place)
        self._given += 1
        if isinstance(outcome, BaseException):
            self.withdraw()
            raise outcome
        return place, outcome[0]

    def do_next(self) -> None:
        """The caller holds the crew's lock, which is let go meanwhile."""
        place, self._begun = self._begun, self._begun + 1
        item = self._items[place]
        outcome: tuple[R] | BaseException
        self._lock.release()
        try:
            outcome = (self._work(item),)
        except BaseException as error:
            outcome = error
        self._lock.acquire()
        self._done[place] = outcome
        self._has_result.notify()

    def drop(self) -> None:
        """The caller holds the crew's lock."""
        self._done |= dict.fromkeys(range(self._begun, len(self._items)), SessionClosed())
        self._begun = len(self._items)
        self._has_result.notify()
