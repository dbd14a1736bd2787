"""This module sets up, measures, collects and clears a program's files. It follows no links."""

import errno
import math
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.sandbox.protocol import Job, Run, Stop
from grader.sandbox.scratch import is_real_folder, remove

MOST_FILES = 20_000
WORKING_FOLDER = "grader-work"
_MAX_CACHED_CONTENT = 1 << 19  # bytes


class _Item(NamedTuple):
    path: str
    name: str  # relative to the top folder, with a leading slash
    status: os.stat_result
    content: bytes | None


class Workspace:
    """A `Workspace` is the home and working folder that a runner's programs use, one at a time."""

    def __init__(self, root: Path, unlock: Callable[[str], None] = lambda _path: None) -> None:
        """Create the home folder. `unlock` makes a folder readable after a program closed it."""
        self.root, self.home = root, root / "home"
        self.work = self.home / WORKING_FOLDER
        # These paths stay from one program to the next, but are emptied.
        self.permanent_paths = {str(self.home)}
        self.given_bytes = self.given_files = 0
        self._unlock = unlock
        self._source: Path | None = None
        self._items: list[_Item] = []
        self._leftovers: list[tuple[str, os.stat_result]] = []  # what the last program left
        self.home.mkdir(parents=True)
        self.device = root.stat().st_dev

    def fill(self, job: Job) -> None:
        """Copy the job's folder into the working folder, and add the job's own files."""
        if job.keep or job.folder != self._source:  # A built program never changes.
            self._items = self._list(job.folder)
            self._source = None if job.keep else job.folder
        _copy(self._items, self.work)
        files = [item.status for item in self._items if stat.S_ISREG(item.status.st_mode)]
        self.given_bytes = sum([status.st_size for status in files])
        self.given_files = len(self._items) + 1
        for name, target in job.links.items():
            self._link(name, target)
        # A submitted file must not be mistaken for one that the program wrote.
        for name in job.collect:
            if path := self._safe_path(name):
                remove(path)
        for name, content in job.files.items():
            path = self.work
            for part in PurePosixPath(name).parts:
                path.mkdir(exist_ok=True)
                if not is_real_folder(path := path / part):
                    remove(path)
            remove(path)
            if name.endswith("/"):
                path.mkdir()
            else:
                path.write_bytes(content)
            self.given_bytes += len(content)
            self.given_files += 1

    def _link(self, name: str, target: str) -> None:
        """Make a link inside the home folder, unless its path is taken or passes through a link."""
        path = Path(os.path.normpath(self.work / name))
        with suppress(OSError, ValueError):  # Windows lets few users make links.
            folder = self.home
            for part in path.parent.relative_to(self.home).parts:
                if not is_real_folder(folder := folder / part):
                    folder.mkdir()
            path.symlink_to(os.path.relpath(self.work / target, folder))
            self.given_files += 1

    def collect_files(self, job: Job, run: Run) -> Run:
        """Keep or read back the files that the job asks for, and return the run with them.

        Call this only when none of the program's processes is left.
        """
        if job.keep and run.succeeded:
            self._keep(job.folder)
        files, bytes_left = {}, job.bounds.output
        for name in job.collect:
            if (path := self._safe_path(name)) and not path.is_symlink() and path.is_file():
                if (bytes_left := bytes_left - path.stat().st_size) < 0:
                    return replace(run, stop=run.stop or Stop.FILE)
                with suppress(OSError):
                    path.chmod(0o600)
                files[name] = path.read_bytes()
        return replace(run, files=files) if files else run

    def _safe_path(self, name: str) -> Path | None:
        """Return the path of a working file, or None if a parent is not a real folder."""
        path = self.work / name
        folders = [parent for parent in reversed(path.parents) if parent.is_relative_to(self.home)]
        return path if all(map(is_real_folder, folders)) else None

    def _keep(self, target: Path) -> None:
        remove(target)
        if os.path.realpath(self.work) == str(self.work) and self.work.is_dir():
            _copy(self._list(self.work), target)
        else:
            target.mkdir()

    def written(self, at_end: bool = False) -> float:
        """Return how many bytes the program added, or infinity if it has too many files.

        With `at_end`, the listing is remembered for `clear`.
        """
        max_entries = MOST_FILES + self.given_files + len(self.permanent_paths)
        try:
            found = list(islice(self._walk(self.root), max_entries + 2))
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                return math.inf
            raise
        if len(found) > max_entries + 1:
            return math.inf
        self._leftovers = found if at_end else []
        sizes = [status.st_size for _, status in found if stat.S_ISREG(status.st_mode)]
        return sum(sizes) - self.given_bytes

    def clear(self) -> None:
        """Remove everything that the last program left, ready for the next one."""
        leftovers, self._leftovers = self._leftovers, []
        if not (is_real_folder(self.root) and is_real_folder(self.home)):
            remove(self.root)  # Only an unconfined program can do this to them.
            self.home.mkdir(parents=True)
        elif leftovers:
            with suppress(OSError):
                return self._remove_listed(leftovers)
        return self._empty(self.root)

    def _remove_listed(self, leftovers: list[tuple[str, os.stat_result]]) -> None:
        """Remove what `written` listed, which saves a second walk.

        This raises OSError if the listing may have missed anything.
        """
        os.chmod(self.root, 0o700)
        for path, status in reversed(leftovers):
            if path not in self.permanent_paths:
                delete = os.rmdir if stat.S_ISDIR(status.st_mode) else os.unlink
                delete(path)
            elif status.st_mode == stat.S_IFDIR | 0o700:
                os.utime(path)
            else:
                raise PermissionError
        os.utime(self.root)

    def _empty(self, folder: Path) -> None:
        folder.chmod(0o700)
        for path in list(folder.iterdir()):
            if str(path) not in self.permanent_paths:
                remove(path)
            elif is_real_folder(path):
                self._empty(path)
        os.utime(folder)

    def _walk(self, top: Path) -> Iterator[tuple[str, os.stat_result]]:
        """Yield each entry, a folder before its contents. Entries that vanish are skipped."""
        folders = [str(top)]
        while folders:
            try:
                entries = list(os.scandir(folders.pop()))
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            for entry in entries:
                try:
                    status = entry.stat(follow_symlinks=False)
                except (FileNotFoundError, NotADirectoryError, PermissionError):
                    continue
                if stat.S_ISDIR(status.st_mode):
                    if status.st_mode & 0o500 != 0o500:
                        self._unlock(entry.path)
                    folders.append(entry.path)
                yield entry.path, status

    def _list(self, source: Path) -> list[_Item]:
        """List a folder's entries. On Linux, read the first files' contents too."""
        items, bytes_left = [], _MAX_CACHED_CONTENT
        for path, status in self._walk(source):
            content = None
            if stat.S_ISREG(status.st_mode):
                if not status.st_mode & 0o400:
                    os.chmod(path, 0o600)
                if sys.platform == "linux" and (bytes_left := bytes_left - status.st_size) > 0:
                    content = Path(path).read_bytes()
            items.append(_Item(path, path[len(str(source)) :], status, content))
        return items


def _copy(items: list[_Item], target: Path) -> None:
    os.mkdir(top := str(target))
    for path, name, status, content in items:
        copy, mode = top + name, status.st_mode & 0o777 | 0o400
        times = status.st_atime_ns, status.st_mtime_ns  # `make` compares these times.
        if stat.S_ISDIR(status.st_mode):
            os.mkdir(copy)
        elif stat.S_ISLNK(status.st_mode):
            os.symlink(os.readlink(path), copy)
        elif content is not None:
            _write(copy, content, mode, times)
        elif stat.S_ISREG(status.st_mode):
            shutil.copyfile(path, copy)
            os.chmod(copy, mode)
            os.utime(copy, ns=times)


def _write(path: str, content: bytes, mode: int, times: tuple[int, int]) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL)
    try:
        while content:
            content = content[os.write(descriptor, content) :]
        os.chmod(descriptor, mode)
        os.utime(descriptor, ns=times)
    finally:
        os.close(descriptor)
