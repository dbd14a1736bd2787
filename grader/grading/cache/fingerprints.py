"""Noticing a change in what lies outside a submission: its toolchain, its data, the grader."""

import os
import platform
import secrets
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from grader import __version__
from grader.core.model import Access
from grader.core.package import own_files
from grader.grading.cache.entries import key_of

# A system's libraries are too many to look at, but these change whenever any of them does.
_PACKAGE_LISTS = (
    *("/var/lib/dpkg/status", "/var/lib/rpm", "/usr/lib/sysimage/rpm"),
    *("/lib/apk/db/installed", "/var/lib/pacman/local"),
)
_PYTHON_PACKAGES = ("python*/*-packages", "../local/lib/python*/*-packages", "../conda-meta")
_SCRIPT = 1 << 16  # A tool this small is read, since an edit may keep its size and its time.
_MOST_ENTRIES = 200_000


class Fingerprints:
    """Each is taken once, however many programs are built with it."""

    def __init__(self) -> None:
        self._taken: dict[tuple[frozenset[Path], frozenset[Path], Access], str] = {}
        self._lock = threading.Lock()

    def of(
        self,
        needed: frozenset[Path],
        named: frozenset[Path],
        access: Access,
        private: frozenset[Path],
    ) -> str:
        """Of what is `needed`, the suite has `named` some, and the rest is the toolchain."""
        with self._lock:
            if (key := (needed, named, access)) not in self._taken:
                hidden = frozenset(path.resolve() for path in private) - named
                stamps = _toolchain_stamp(needed - named), _data_stamp(named, hidden)
                host = access.search_path or os.environ.get("PATH"), platform.machine()
                self._taken[key] = key_of(_grader_stamp(), stamps, access, host)
            return self._taken[key]


@cache
def _grader_stamp() -> str:
    return key_of(__version__, [_mark(path) for path in own_files()])


def _toolchain_stamp(paths: Iterable[Path]) -> str:
    """Of each file, and of what lies directly in each folder."""
    places = {*paths, *map(Path, _PACKAGE_LISTS)}
    libraries = [path for path in places if path.name == "lib"]
    places.update(each for path in libraries for at in _PYTHON_PACKAGES for each in path.glob(at))
    return key_of([(path, _outline(path)) for path in sorted(places)])


def _data_stamp(paths: Iterable[Path], hidden: frozenset[Path]) -> str:
    """Of every file beneath. Where there are too many to look at, it is new each time."""
    marks = (mark for path in sorted(paths) for mark in _marks_under(path, hidden))
    taken = list(islice(marks, _MOST_ENTRIES))
    return key_of(taken) if len(taken) < _MOST_ENTRIES else secrets.token_hex()


def file_marks(words: Iterable[str]) -> list[object]:
    """Of those words that are a file's full path."""
    return [_mark(word, exact=True) for word in words if os.path.isabs(word)]


def _outline(path: Path) -> object:
    with suppress(OSError):
        if path.is_dir():
            names = sorted(set(os.listdir(path)) - {"__pycache__"})
            return [(name, _mark(os.path.join(path, name))) for name in names]
        if path.is_file() and path.stat().st_size <= _SCRIPT:
            return path.read_bytes()
    return _mark(path)


def _marks_under(top: Path, hidden: frozenset[Path]) -> Iterator[object]:
    pending = [top.resolve()]
    if pending[0].parts[1:2] in ((), ("proc",), ("sys",), ("dev",)):
        return
    while pending:
        path = pending.pop()
        if path not in hidden and path.name != "__pycache__":
            yield path, _mark(path, exact=True)
            with suppress(OSError):
                pending += sorted(path.iterdir()) if not path.is_symlink() else ()


def _mark(path: str | Path, exact: bool = False) -> tuple[int, ...]:
    """The time of a change of status cannot be set back, but differs between copies of a system."""
    with suppress(OSError, ValueError):
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns * exact
    return ()
