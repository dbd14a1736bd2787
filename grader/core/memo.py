"""Doing once what many threads ask for."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from grader.core.errors import GraderFault, UserError

V = TypeVar("V")
_MOST_ENTRIES = 50_000


class _Entry(Generic[V]):
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: list[V] = []
        self.error: Exception | None = None


class Memo(Generic[V]):
    def __init__(self, worth_keeping: Callable[[V], bool] = lambda _value: True) -> None:
        self._worth_keeping = worth_keeping
        self._entries: dict[Hashable, _Entry[V]] = {}

    def get(self, key: Hashable, compute: Callable[[], V]) -> V:
        if len(self._entries) > _MOST_ENTRIES:
            self._entries = {}
        entry = self._entries.setdefault(key, _Entry())
        with entry.lock:
            if entry.error:
                raise entry.error.with_traceback(None)
            if entry.value:
                return entry.value[0]
            try:
                value = compute()
            except (UserError, GraderFault) as error:
                entry.error = error
                raise
            entry.value += [value] if self._worth_keeping(value) else []
            return value
