"""This module provides a thread pool whose tasks can hand more work to the same pool.

Such nested calls of `map` would deadlock in `concurrent.futures.ThreadPoolExecutor`. That class
also refuses work once the main thread has ended, which would fail `grader.check` in another thread.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from grader.core.errors import SessionClosed

T = TypeVar("T")
R = TypeVar("R")


class ThreadPool:
    """A `ThreadPool` runs batches of work. A free thread takes an item from the oldest batch.

    So each thread grades a submission of its own while any are left. After that, all threads help
    with the cases of the last submissions.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._has_work = threading.Condition(self._lock)
        self._batches: list[Batch[Any, Any]] = []
        self._threads: list[threading.Thread] = []
        self._working, self._is_closed = 0, False

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> "Batch[T, R]":
        """Start calling `work` on each item at once, and return an iterator over the results."""
        is_pool_thread = threading.current_thread() in self._threads
        batch = Batch(work, list(items), self._lock, owner_helps=is_pool_thread)
        with self._lock:
            if self._is_closed:
                raise SessionClosed
            self._batches = [*(older for older in self._batches if older.pending), batch]
            for _ in range(min(batch.pending, self._size - len(self._threads))):
                self._threads.append(threading.Thread(target=self._serve, daemon=True))
                self._threads[-1].start()
            self._has_work.notify(batch.pending)
        return batch

    @property
    def is_busy(self) -> bool:
        """Return True if no thread is free to help."""
        return self._working == self._size

    def _serve(self) -> None:
        with self._lock:
            while not self._is_closed:
                if batch := next((queued for queued in self._batches if queued.pending), None):
                    self._working += 1
                    batch.run_next()
                    self._working -= 1
                else:
                    self._batches.clear()
                    self._has_work.wait()

    def stop(self) -> None:
        """Refuse new work. Items that have not started raise `SessionClosed` as their result."""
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
    """A `Batch` yields the results of one `map`, in order and only once.

    If an item raises an exception, it is raised in place of the result, and the items that have not
    started are cancelled.
    """

    def __init__(
        self, work: Callable[[T], R], items: list[T], lock: threading.Lock, owner_helps: bool
    ) -> None:
        self._work, self._items, self._lock, self._owner_helps = work, items, lock, owner_helps
        self._has_result = threading.Condition(lock)
        # A result is wrapped in a tuple, so that it cannot be mistaken for a raised exception.
        self._done: dict[int, tuple[R] | BaseException] = {}
        self._started = self._yielded = 0

    @property
    def pending(self) -> int:
        """Return the number of items that have not started."""
        return len(self._items) - self._started

    def __iter__(self) -> Iterator[R]:
        return self

    def __next__(self) -> R:
        if self._yielded == len(self._items):
            raise StopIteration
        return self._take(self._yielded)[1]

    def as_finished(self) -> Iterator[tuple[int, R]]:
        """Yield each item's index and result as it finishes. Use this instead of iterating."""
        while self._yielded < len(self._items):
            yield self._take(None)

    def cancel_pending(self) -> list[T]:
        """Cancel the items that have not started, and return them."""
        with self._lock:
            unstarted = self._items[self._started :]
            self._items = self._items[: self._started]
        return unstarted

    def _take(self, index: int | None) -> tuple[int, R]:
        with self._lock:
            while not (self._done if index is None else index in self._done):
                # A waiting thread helps only with its own batch, because it may hold a lock that
                # another batch's work needs.
                if self._owner_helps and self.pending:
                    self.run_next()
                else:
                    self._has_result.wait()
            index = next(iter(self._done)) if index is None else index
            outcome = self._done.pop(index)
        self._yielded += 1
        if isinstance(outcome, BaseException):
            self.cancel_pending()
            raise outcome
        return index, outcome[0]

    def run_next(self) -> None:
        """Run the next item. The caller holds the pool's lock, which is released meanwhile."""
        index, self._started = self._started, self._started + 1
        item = self._items[index]
        outcome: tuple[R] | BaseException
        self._lock.release()
        try:
            outcome = (self._work(item),)
        except BaseException as error:
            outcome = error
        self._lock.acquire()
        self._done[index] = outcome
        self._has_result.notify()

    def drop(self) -> None:
        """Fail the unstarted items with `SessionClosed`. The caller holds the pool's lock."""
        self._done |= dict.fromkeys(range(self._started, len(self._items)), SessionClosed())
        self._started = len(self._items)
        self._has_result.notify()
