"""This module computes a value once, even when many threads ask for it at the same time."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from grader.core.errors import GraderFault, Unrunnable, UserError

V = TypeVar("V")
_MAX_ENTRIES = 50_000


class _Entry(Generic[V]):
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: list[V] = []  # empty or one item, since None is a valid value
        self.error: Exception | None = None


class Memo(Generic[V]):
    """A `Memo` remembers values by key, if they are `worth_keeping`."""

    def __init__(self, worth_keeping: Callable[[V], bool] = lambda _value: True) -> None:
        self._worth_keeping = worth_keeping
        self._entries: dict[Hashable, _Entry[V]] = {}

    def get(self, key: Hashable, compute: Callable[[], V]) -> V:
        """Return the value for `key`, calling `compute` if it is not known yet.

        Other threads that want the same key wait meanwhile. The grader's own errors are
        remembered too, and raised again.
        """
        if len(self._entries) > _MAX_ENTRIES:
            self._entries = {}
        entry = self._entries.setdefault(key, _Entry())
        with entry.lock:
            if entry.error:
                raise entry.error.with_traceback(None)
            if entry.value:
                return entry.value[0]
            try:
                value = compute()
            except (UserError, GraderFault, Unrunnable) as error:
                entry.error = error
                raise
            if self._worth_keeping(value):
                entry.value.append(value)
            return value
