"""Bytes by key, on disk. Whatever goes wrong here is a miss, and never an error."""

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

MOST_BYTES = 1024 * MEGABYTE
_LEFT_FREE = 64 * MEGABYTE  # The reports need the disk more.
_BLOCK = 4096
_SEAL = 32
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"  # Backup programs pass over such folders.


def cache_folder() -> Path:
    if moved := os.environ.get("GRADER_CACHE"):
        return Path(moved).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("casegrader", appauthor=False)


def private_folder(parent: Path) -> Path:
    """Several users may be given one GRADER_CACHE. Raises OSError if others could reach ours."""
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
        raise PermissionError(0, f"{folder.name} there is not a folder of yours")
    if sys.platform != "win32" and status.st_mode & 0o022:  # Anyone may have put entries in.
        remove(folder)
        folder.mkdir(0o700)
    folder.chmod(0o700)
    if not (folder / "CACHEDIR.TAG").exists():
        with suppress(OSError):
            _write(folder / "CACHEDIR.TAG", _TAG.encode())
    return folder


class Store:
    """One file for each entry, put in place by a rename, so that graders need not take turns."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._lock = threading.Lock()
        self._claims: dict[str, threading.Lock] = {}
        self._uncounted = 0

    def has(self, key: str) -> bool:
        return os.path.exists(self._path(key))

    def get(self, key: str) -> bytes | None:
        path = self._path(key)
        with suppress(OSError, zlib.error):
            with open(path, "rb", buffering=0) as file:
                sealed = file.readall()
            if sealed[:_SEAL] == _seal(key, packed := sealed[_SEAL:]):
                with suppress(OSError):
                    os.utime(path)
                return zlib.decompress(packed)
        return None

    def put(self, key: str, value: bytes) -> None:
        packed = zlib.compress(value, 1)
        if len(packed) > self._most_bytes // 8:
            return
        with suppress(OSError):
            if shutil.disk_usage(self._folder).free > _LEFT_FREE + len(packed):
                _write(Path(self._path(key)), _seal(key, packed) + packed)
                with self._lock:
                    self._uncounted += _on_disk(_SEAL + len(packed))
        if self._uncounted > self._most_bytes // 64:
            self.settle()

    def discard(self, key: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(key))

    @contextmanager
    def claim(self, key: str) -> Iterator[None]:
        """One thread at a time, so that equal programs get the same result, and get it once."""
        with (ours := threading.Lock()):
            while (theirs := self._claims.setdefault(key, ours)) is not ours:
                with theirs:
                    pass
            try:
                yield
            finally:
                del self._claims[key]

    def settle(self) -> None:
        """Add what was written to the tally. Only when that is too high are all entries listed."""
        with self._lock:
            added, self._uncounted = self._uncounted, 0
        if not added:
            return
        tally = self._folder / "tally"
        with suppress(OSError), locked(self._folder):
            total = None
            with suppress(OSError, ValueError):
                total = int(tally.read_bytes()) + added
            if total is None or not added <= total <= self._most_bytes:
                total = self._trim()
            _write(tally, str(total).encode())

    def _trim(self) -> int:
        entries = []
        for path in self._folder.glob("??/*"):
            with suppress(OSError):
                status = path.lstat()
                entries.append((status.st_mtime_ns, _on_disk(status.st_size), path))
        total = sum(size for _, size, _ in entries)
        for _, size, path in sorted(entries):
            if total <= self._most_bytes * 0.8:
                break
            with suppress(OSError):
                remove(path)
                total -= size
        return total

    def _path(self, key: str) -> str:
        return f"{self._folder}{os.sep}{key[:2]}{os.sep}{key[2:]}"  # A Path is slow to make.


def _write(path: Path, content: bytes) -> None:
    if not path.parent.is_dir():
        with suppress(OSError):  # It fails on a folder that another thread has just made.
            path.parent.unlink()
        path.parent.mkdir(0o700, exist_ok=True)
    draft = path.with_name(f"{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        if path.is_dir():
            remove(path)
        os.replace(draft, path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def _seal(key: str, packed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + packed).digest()


def _on_disk(size: int) -> int:
    return -(-size // _BLOCK) * _BLOCK
