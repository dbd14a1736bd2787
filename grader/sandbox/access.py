"""This module works out what a confined program may read: system and tools, but no secrets."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from grader.core.build import Access

# Nothing runs without these, so they stay readable even if a suite lies directly in one.
_ESSENTIAL = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc")
_SOFTWARE = (
    *("/opt", "/snap", "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew"),
    *("/var/lib/ghc", "/var/lib/gems", "/sys/devices/system/cpu"),
)
_NEVER_SHOWN_WHOLE = ("/", "/tmp", "/dev", "/dev/shm", "/proc", "/sys", "/run")
_PROJECT_PARENTS = ("/opt", "/usr/local", "/usr/share", "/usr/local/share")
_STANDARD_SUBFOLDERS = ("bin", "sbin", "lib", "lib64", "libexec", "include", "share", "etc")
_MAX_LINKS = 40


def access_to(needed: frozenset[Path], private: frozenset[Path]) -> Access:
    """Return the access that shows the system and the `needed` paths, and hides `private` ones."""
    links: set[Path] = set()
    essential = _resolve_existing(map(Path, _ESSENTIAL), links)
    readable = essential | _resolve_existing((*map(Path, _SOFTWARE), *needed), links)
    readable = {path for path in readable if not _is_kernel_path(path)}
    hidden = _resolve_existing((*private, *_always_private()), set()) - essential
    hidden |= set(filter(None, map(_project_around, hidden))) - readable
    decided: dict[Path, bool] = {}
    for path in sorted(readable | hidden):
        if (path not in hidden) != _is_readable(path, decided):
            decided[path] = path not in hidden
    tool_folders = {link.parent for link in links}
    search_path = [
        folder
        for folder in filter(os.path.isabs, os.get_exec_path())
        if _is_readable(real := _resolve(Path(folder), links), decided) or real in tool_folders
    ]
    return Access(
        readable=tuple(path for path, is_readable in decided.items() if is_readable),
        hidden=tuple(path for path, is_readable in decided.items() if not is_readable),
        links=tuple(sorted(link for link in links if not _is_readable(link, decided))),
        search_path=os.pathsep.join(search_path or ["/usr/bin", "/bin"]),
    )


def may_read(access: Access, path: Path) -> bool:
    """Return True if a program with this access can read `path`."""
    decided = dict.fromkeys(access.readable, True) | dict.fromkeys(access.hidden, False)
    real = _resolve(path, set())
    return _is_readable(real, decided) or _is_kernel_path(real)


def _project_around(secret: Path) -> Path | None:
    """Return the project folder that holds `secret`, such as /opt/course, if there is one.

    Such a folder holds more private files than the suite names, such as earlier reports.
    """
    for folder in _parents(secret):
        if os.path.dirname(folder) in _PROJECT_PARENTS and folder.name not in _STANDARD_SUBFOLDERS:
            return folder
    return None


def _is_kernel_path(path: Path) -> bool:
    return path.parts[1:2] in (("proc",), ("dev",)) and not path.is_relative_to("/dev/shm")


def _is_readable(path: Path, decided: dict[Path, bool]) -> bool:
    return next(
        (decided[ancestor] for ancestor in (path, *_parents(path)) if ancestor in decided), False
    )


def _parents(path: Path) -> tuple[Path, ...]:
    return _folder_and_parents(path.parent) if path.name else ()


@lru_cache(maxsize=256)  # A class has thousands of paths in one folder.
def _folder_and_parents(folder: Path) -> tuple[Path, ...]:
    return (folder, *folder.parents)


def _resolve_existing(paths: Iterable[Path], links: set[Path]) -> set[Path]:
    return {_resolve(path.absolute(), links) for path in paths if os.path.exists(path)}


def _resolve(path: Path, links: set[Path]) -> Path:
    """Resolve a path, and add the symbolic links that it passes through to `links`."""
    real, remaining, followed = path.anchor, list(path.parts[1:]), 0
    while remaining and followed <= _MAX_LINKS:
        name = remaining.pop(0)
        step = os.path.dirname(real) if name == ".." else os.path.join(real, name)
        if os.path.islink(step):
            links.add(Path(step))
            remaining[:0] = Path(step).readlink().parts
            followed += 1
        else:
            real = step
    return Path(real)


def _always_private() -> Iterator[Path]:
    # Containers often keep their application in /usr/src.
    yield from map(
        Path, (*_NEVER_SHOWN_WHOLE, tempfile.gettempdir(), "/etc/environment", "/usr/src")
    )
    for name in ("HOME", "GRADER_CACHE", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"):
        if os.environ.get(name):
            yield Path(os.environ[name])
    if sys.platform == "linux":
        import pwd

        with suppress(KeyError):
            yield Path(pwd.getpwuid(os.getuid()).pw_dir)
        if os.geteuid() == 0:
            yield from _private_files_in_etc()


@cache
def _private_files_in_etc() -> list[Path]:
    """List what in /etc is closed to ordinary users, which a program run by root could read."""
    closed, folders = [], ["/etc"]
    while folders:
        with suppress(OSError):
            for entry in list(os.scandir(folders.pop())):
                if not entry.stat(follow_symlinks=False).st_mode & 0o004:
                    closed.append(Path(entry.path))
                elif entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return closed
