"""The cache as builds and runs see it: a key from any values, and an object for a key."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import PurePath
from typing import TypeVar

import msgspec

from grader.grading.cache.store import Store, cache_folder, private_folder

T = TypeVar("T")


class Cache:
    """With no store it keeps nothing. One that `is_afresh` also drops what it would have served."""

    def __init__(self, store: Store | None = None, refresh: bool = False) -> None:
        self._store, self._refresh = store, refresh
        self.writer = secrets.token_hex(8)  # tells its own entries from earlier ones

    @property
    def is_on(self) -> bool:
        return self._store is not None

    @property
    def can_read(self) -> bool:
        return self.is_on and not self._refresh

    def has(self, key: str) -> bool:
        return bool(self._store and self._store.has(key))

    def claim(self, key: str) -> AbstractContextManager[None]:
        return self._store.claim(key) if self._store and not self._refresh else nullcontext()

    def get(self, key: str, kind: type[T]) -> T | None:
        if self._store and self._refresh:
            self._store.discard(key)
        elif self._store and (value := self._store.get(key)):
            with suppress(msgspec.DecodeError):
                return msgspec.msgpack.decode(value, type=kind)
        return None

    def put(self, key: str, entry: object) -> None:
        if self._store and not self._refresh:
            with suppress(UnicodeError):  # as for a scratch folder whose name is not UTF-8
                self._store.put(key, msgspec.msgpack.encode(entry))


@contextmanager
def open_cache(refresh: bool, warnings: list[str]) -> Iterator[Cache]:
    folder, store = cache_folder(), None
    try:
        if not refresh or any(folder.glob("entries-*")):
            store = Store(private_folder(folder))
    except OSError as error:
        warnings += [] if refresh else [f"{folder} cannot hold the cache: {error.strerror}."]
    try:
        yield Cache(store, refresh)
    finally:
        if store:
            store.settle()


def key_of(*parts: object) -> str:
    try:
        encoded = _ENCODER.encode(parts)
    except UnicodeError:  # Names and arguments may hold bytes that are not UTF-8.
        encoded = ascii(parts).encode()
    return hashlib.sha256(encoded).hexdigest()[:40]


def _as_text(value: object) -> str:
    if isinstance(value, PurePath):
        return str(value)
    raise NotImplementedError(type(value))


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_as_text)
