"""This module makes cache keys from any values, and stores typed objects under those keys."""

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
    """A `Cache` stores builds and runs by key. Without a `store`, it keeps nothing.

    With `refresh`, it reads and writes nothing, and deletes each entry that it is asked for.
    """

    def __init__(self, store: Store | None = None, refresh: bool = False) -> None:
        self._store, self._refresh = store, refresh
        self.writer = secrets.token_hex(8)  # tells this command's entries from earlier ones

    @property
    def is_on(self) -> bool:
        """Return True if there is a store, so that keys are worth computing."""
        return self._store is not None

    @property
    def can_read(self) -> bool:
        """Return True if `get` may return an entry."""
        return self.is_on and not self._refresh

    def has(self, key: str) -> bool:
        """Return True if the store has a file for this key."""
        return bool(self._store and self._store.has(key))

    def claim(self, key: str) -> AbstractContextManager[None]:
        """Return a lock on one key, so that only one thread computes its entry."""
        return self._store.claim(key) if self._store and not self._refresh else nullcontext()

    def get(self, key: str, kind: type[T]) -> T | None:
        """Return the entry for a key, or None if it is missing or is not a valid `kind`."""
        if self._store and self._refresh:
            self._store.discard(key)
        elif self._store and (value := self._store.get(key)):
            with suppress(msgspec.DecodeError):
                return msgspec.msgpack.decode(value, type=kind)
        return None

    def put(self, key: str, entry: object) -> None:
        """Store an entry under a key, if possible."""
        if self._store and not self._refresh:
            with suppress(UnicodeError):  # A scratch folder's name, for one, may not be UTF-8.
                self._store.put(key, msgspec.msgpack.encode(entry))


@contextmanager
def open_cache(refresh: bool, warnings: list[str]) -> Iterator[Cache]:
    """Yield the user's cache. If its folder cannot be used, add a warning and cache nothing."""
    folder, store = cache_folder(), None
    try:
        if not refresh or any(folder.glob("entries-*")):
            store = Store(private_folder(folder))
    except OSError as error:
        if not refresh:
            warnings.append(f"{folder} cannot hold the cache: {error.strerror}.")
    try:
        yield Cache(store, refresh)
    finally:
        if store:
            store.update_total()


def key_of(*parts: object) -> str:
    """Return a cache key: a digest of all these values."""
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
