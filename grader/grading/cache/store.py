"""This module stores bytes on disk by key. Any failure is a cache miss, and never an error."""

import hashlib
import os
import secrets
import shutil
import stat
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.core.file_lock import locked
from grader.core.model import MEGABYTE
from grader.sandbox.scratch import remove

MAX_BYTES = 1024 * MEGABYTE
_MIN_FREE_BYTES = 64 * MEGABYTE  # The reports need the disk more.
_BLOCK = 4096
_CHECKSUM_BYTES = 32
# Backup programs skip folders with this tag.
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"


def cache_folder() -> Path:
    """Return the cache's folder: GRADER_CACHE if it is set, or else the user's usual one."""
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("casegrader", appauthor=False)


def private_folder(parent: Path) -> Path:
    """Create and return this user's own folder in `parent`, which several users may share.

    Raise OSError if the folder belongs to someone else. Empty it if others could write to it.
    """
    user = 0
    if sys.platform != "win32":
        user = os.geteuid()
    folder = parent / f"entries-{user}"
    parent.mkdir(0o700, parents=True, exist_ok=True)
    if folder.is_file() and not folder.is_symlink():
        folder.unlink()
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != user:
        raise PermissionError(0, f"{folder.name} in it is not a folder that you own")
    if sys.platform != "win32" and status.st_mode & 0o022:  # Anyone may have put entries in.
        remove(folder)
        folder.mkdir(0o700)
    folder.chmod(0o700)
    if not (folder / "CACHEDIR.TAG").exists():
        with suppress(OSError):
            _write(folder / "CACHEDIR.TAG", _TAG.encode())
    return folder


class Store:
    """A `Store` keeps each entry in a file of its own, and deletes the least recently used.

    A file is put in place by a rename, so several graders can use one store without locking.
    """

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder, self._max_bytes = folder, max_bytes
        self._lock = threading.Lock()
        self._claims: dict[str, threading.Lock] = {}
        self._uncounted = 0

    def has(self, key: str) -> bool:
        """Return True if there is a file for this key. Its content is not checked."""
        return os.path.exists(self._path(key))

    def get(self, key: str) -> bytes | None:
        """Return the value for a key, or None if it is missing or damaged."""
        path = self._path(key)
        with suppress(OSError, zlib.error):
            with open(path, "rb", buffering=0) as file:
                content = file.readall()
            if content[:_CHECKSUM_BYTES] == _checksum(key, compressed := content[_CHECKSUM_BYTES:]):
                with suppress(OSError):
                    os.utime(path)
                return zlib.decompress(compressed)
        return None

    def put(self, key: str, value: bytes) -> None:
        """Store a value, unless it is very large or the disk is nearly full."""
        compressed = zlib.compress(value, 1)
        if len(compressed) > self._max_bytes // 8:
            return
        with suppress(OSError):
            if shutil.disk_usage(self._folder).free > _MIN_FREE_BYTES + len(compressed):
                _write(Path(self._path(key)), _checksum(key, compressed) + compressed)
                with self._lock:
                    self._uncounted += _size_on_disk(_CHECKSUM_BYTES + len(compressed))
        if self._uncounted > self._max_bytes // 64:
            self.update_total()

    def discard(self, key: str) -> None:
        """Delete the entry for a key, if there is one."""
        with suppress(OSError):
            os.unlink(self._path(key))

    @contextmanager
    def claim(self, key: str) -> Iterator[None]:
        """Hold a key for one thread, so that equal programs run once and get the same result."""
        with (ours := threading.Lock()):
            while (theirs := self._claims.setdefault(key, ours)) is not ours:
                with theirs:
                    pass
            try:
                yield
            finally:
                del self._claims[key]

    def update_total(self) -> None:
        """Add the new entries to the recorded total size, and trim the store if it is too large."""
        with self._lock:
            added, self._uncounted = self._uncounted, 0
        if not added:
            return
        total_file = self._folder / "tally"
        with suppress(OSError), locked(self._folder):
            total = None
            with suppress(OSError, ValueError):
                total = int(total_file.read_bytes()) + added
            if total is None or not added <= total <= self._max_bytes:
                total = self._trim()
            _write(total_file, str(total).encode())

    def _trim(self) -> int:
        entries = []
        for path in self._folder.glob("??/*"):
            with suppress(OSError):
                status = path.lstat()
                entries.append((status.st_mtime_ns, _size_on_disk(status.st_size), path))
        total = sum(size for _, size, _ in entries)
        for _, size, path in sorted(entries):
            if total <= self._max_bytes * 0.8:
                break
            with suppress(OSError):
                remove(path)
                total -= size
        return total

    def _path(self, key: str) -> str:
        return f"{self._folder}{os.sep}{key[:2]}{os.sep}{key[2:]}"  # A Path is slow to make.


def _write(path: Path, content: bytes) -> None:
    if not path.parent.is_dir():
        with suppress(OSError):  # `unlink` fails if another thread has just made the folder.
            path.parent.unlink()
        path.parent.mkdir(0o700, exist_ok=True)
    temporary = path.with_name(f"{secrets.token_hex(8)}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        if path.is_dir():
            remove(path)
        os.replace(temporary, path)
    except OSError:
        temporary.unlink(missing_ok=True)
        raise


def _checksum(key: str, compressed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + compressed).digest()


def _size_on_disk(size: int) -> int:
    return -(-size // _BLOCK) * _BLOCK
