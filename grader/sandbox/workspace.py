"""The files of a running program: laid out, measured, kept and cleared. No link is followed."""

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
_REMEMBERED = 1 << 19  # bytes


class _Item(NamedTuple):
    path: str
    name: str  # from its top folder, with a slash before it
    status: os.stat_result
    content: bytes | None


class Workspace:
    def __init__(self, root: Path, unlock: Callable[[str], None] = lambda _path: None) -> None:
        """`unlock` opens a folder that the program has shut, so that it can be measured."""
        self.root, self.home = root, root / "home"
        self.work = self.home / WORKING_FOLDER
        # What stays from one program to the next, though emptied.
        self.fixtures = {str(self.home)}
        self.given_bytes = self.given_files = 0
        self._unlock = unlock
        self._source: Path | None = None
        self._items: list[_Item] = []
        self._left: list[tuple[str, os.stat_result]] = []  # by the program that has just ended
        self.home.mkdir(parents=True)
        self.device = root.stat().st_dev

    def fill(self, job: Job) -> None:
        if job.keep or job.folder != self._source:  # A built program never changes.
            self._items = self._list(job.folder)
            self._source = None if job.keep else job.folder
        _copy(self._items, self.work)
        files = [each.status for each in self._items if stat.S_ISREG(each.status.st_mode)]
        self.given_bytes = sum([each.st_size for each in files])
        self.given_files = len(self._items) + 1
        for name in job.collect:  # A file that was handed in must not pass for one just written.
            if path := self._reach(name):
                remove(path)
        for name, content in job.files.items():
            path = self.work
            for part in PurePosixPath(name).parts:
                path.mkdir(exist_ok=True)
                if not is_real_folder(path := path / part):
                    remove(path)
            remove(path)
            path.mkdir() if name.endswith("/") else path.write_bytes(content)
            self.given_bytes += len(content)
            self.given_files += 1

    def hand_over(self, job: Job, run: Run) -> Run:
        """What the job wants of the files, once no process of the program is left."""
        if job.keep and run.succeeded:
            self._keep(job.folder)
        files, room = {}, job.bounds.output
        for name in job.collect:
            if (path := self._reach(name)) and not path.is_symlink() and path.is_file():
                if (room := room - path.stat().st_size) < 0:
                    return replace(run, stop=run.stop or Stop.FILE)
                with suppress(OSError):
                    path.chmod(0o600)
                files[name] = path.read_bytes()
        return replace(run, files=files) if files else run

    def _reach(self, name: str) -> Path | None:
        """None if the way to it is not through real folders."""
        path = self.work / name
        folders = [each for each in reversed(path.parents) if each.is_relative_to(self.home)]
        return path if all(map(is_real_folder, folders)) else None

    def _keep(self, target: Path) -> None:
        remove(target)
        if os.path.realpath(self.work) == str(self.work) and self.work.is_dir():
            _copy(self._list(self.work), target)
        else:
            target.mkdir()

    def written(self, at_end: bool = False) -> float:
        """The bytes beyond those that were given: endless, if there are too many to count."""
        most = MOST_FILES + self.given_files + len(self.fixtures)
        try:
            found = list(islice(self._walk(self.root), most + 2))
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                return math.inf
            raise
        if len(found) > most + 1:
            return math.inf
        self._left = found if at_end else []
        sizes = [status.st_size for _, status in found if stat.S_ISREG(status.st_mode)]
        return sum(sizes) - self.given_bytes

    def clear(self) -> None:
        left, self._left = self._left, []
        if not (is_real_folder(self.root) and is_real_folder(self.home)):
            remove(self.root)  # Only an unconfined program can do this to them.
            self.home.mkdir(parents=True)
        elif left:
            with suppress(OSError):
                return self._remove_listed(left)
        return self._empty(self.root)

    def _remove_listed(self, left: list[tuple[str, os.stat_result]]) -> None:
        """This spares a second look. It raises OSError wherever the first may have missed any."""
        os.chmod(self.root, 0o700)
        for path, status in reversed(left):
            if path not in self.fixtures:
                os.rmdir(path) if stat.S_ISDIR(status.st_mode) else os.unlink(path)
            elif status.st_mode == stat.S_IFDIR | 0o700:
                os.utime(path)
            else:
                raise PermissionError
        os.utime(self.root)

    def _empty(self, folder: Path) -> None:
        folder.chmod(0o700)
        for path in list(folder.iterdir()):
            if str(path) not in self.fixtures:
                remove(path)
            elif is_real_folder(path):
                self._empty(path)
        os.utime(folder)

    def _walk(self, top: Path) -> Iterator[tuple[str, os.stat_result]]:
        """Each folder comes before what it holds. Things may vanish meanwhile."""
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
        """The first few files' contents come along."""
        items, room = [], _REMEMBERED
        for path, status in self._walk(source):
            content = None
            if stat.S_ISREG(status.st_mode):
                if not status.st_mode & 0o400:
                    os.chmod(path, 0o600)
                if sys.platform == "linux" and (room := room - status.st_size) > 0:
                    content = Path(path).read_bytes()
            items.append(_Item(path, path[len(str(source)) :], status, content))
        return items


def _copy(items: list[_Item], target: Path) -> None:
    os.mkdir(top := str(target))
    for path, name, status, content in items:
        copy, mode = top + name, status.st_mode & 0o777 | 0o400
        times = status.st_atime_ns, status.st_mtime_ns  # make goes by these.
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
