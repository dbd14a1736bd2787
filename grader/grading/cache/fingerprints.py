"""This module detects changes outside a submission: in its toolchain, its data or the grader."""

import os
import platform
import secrets
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from grader import __version__
from grader.core.build import Access
from grader.core.package import own_files
from grader.grading.cache.entries import key_of

# A system has too many libraries to check, but these lists change whenever a library does.
_PACKAGE_LISTS = (
    *("/var/lib/dpkg/status", "/var/lib/rpm", "/usr/lib/sysimage/rpm"),
    *("/lib/apk/db/installed", "/var/lib/pacman/local"),
)
_PYTHON_PACKAGES = ("python*/*-packages", "../local/lib/python*/*-packages", "../conda-meta")
# A tool this small is read in full, since an edit may keep its size and its time.
_MAX_SCRIPT_BYTES = 1 << 16
_MAX_ENTRIES = 200_000


class Fingerprints:
    """`Fingerprints` computes each fingerprint once, however many programs are built with it."""

    def __init__(self) -> None:
        self._known: dict[tuple[frozenset[Path], frozenset[Path], Access], str] = {}
        self._lock = threading.Lock()

    def of(
        self,
        needed: frozenset[Path],
        named: frozenset[Path],
        access: Access,
        private: frozenset[Path],
    ) -> str:
        """Return a digest of the grader, the toolchain and the data that a program can read.

        `named` are the paths that the suite names. The rest of `needed` is the toolchain.
        """
        with self._lock:
            if (key := (needed, named, access)) not in self._known:
                hidden = frozenset(path.resolve() for path in private) - named
                digests = _toolchain_digest(needed - named), _data_digest(named, hidden)
                host = access.search_path or os.environ.get("PATH"), platform.machine()
                self._known[key] = key_of(_grader_digest(), digests, access, host, _ulimits())
            return self._known[key]


@cache
def _grader_digest() -> str:
    return key_of(__version__, [_file_stats(path) for path in own_files()])


def _ulimits() -> str:
    """Return the limits that programs inherit from the shell that started the grader."""
    if sys.platform == "win32":
        return ""
    import resource

    names = ("AS", "CPU", "DATA", "FSIZE", "NOFILE")
    return str([resource.getrlimit(getattr(resource, f"RLIMIT_{name}")) for name in names])


def _toolchain_digest(paths: Iterable[Path]) -> str:
    """Return a digest of these files, and of the entries directly inside these folders."""
    watched = {*paths, *map(Path, _PACKAGE_LISTS)}
    libraries = [path for path in watched if path.name == "lib"]
    for library in libraries:
        for pattern in _PYTHON_PACKAGES:
            watched.update(library.glob(pattern))
    return key_of([(path, _summarize(path)) for path in sorted(watched)])


def _data_digest(paths: Iterable[Path], hidden: frozenset[Path]) -> str:
    """Return a digest of every file under `paths`, or a random one if there are too many files."""
    all_stats = (stats for path in sorted(paths) for stats in _file_stats_under(path, hidden))
    taken = list(islice(all_stats, _MAX_ENTRIES))
    return key_of(taken) if len(taken) < _MAX_ENTRIES else secrets.token_hex()


def file_stats(words: Iterable[str]) -> list[object]:
    """Return the size and times of each file whose absolute path is among `words`."""
    return [_file_stats(word, exact=True) for word in words if os.path.isabs(word)]


def _summarize(path: Path) -> object:
    with suppress(OSError):
        if path.is_dir():
            names = sorted(set(os.listdir(path)) - {"__pycache__"})
            return [(name, _file_stats(os.path.join(path, name))) for name in names]
        if path.is_file() and path.stat().st_size <= _MAX_SCRIPT_BYTES:
            return path.read_bytes()
    return _file_stats(path)


def _file_stats_under(top: Path, hidden: frozenset[Path]) -> Iterator[object]:
    """Yield the stats of each path under `top`, and each link's target, which is followed."""
    pending, seen = [Path(os.path.realpath(top))], set(hidden)
    while pending:
        path = pending.pop()
        if path in seen or path.name == "__pycache__" or _is_kernel_or_root(path):
            continue
        seen.add(path)
        if os.path.islink(path):
            pending.append(Path(os.path.realpath(path)))
            yield path, pending[-1]
        else:
            yield path, _file_stats(path, exact=True)
            with suppress(OSError):
                pending += sorted(path.iterdir())


def _is_kernel_or_root(path: Path) -> bool:
    is_listed = path.parts[1:2] in ((), ("proc",), ("sys",), ("dev",))
    return is_listed and not path.is_relative_to("/dev/shm")


def _file_stats(path: str | Path, exact: bool = False) -> tuple[int, ...]:
    """Return a file's size and modification time. With `exact`, add its status change time.

    The status change time cannot be set back, but it differs between copies of a system.
    """
    with suppress(OSError, ValueError):
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns if exact else 0
    return ()
