"""The files of a running program: laid out, measured, kept and cleared. No link is followed."""

import errno
import math
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.sandbox.protocol import Job, Run, Stop
from grader.sandbox.scratch import is_real_folder, remove

MOST_FILES = 20_000
WORKING_FOLDER = "grader-work"
_SMALL = 1 << 16


class Workspace:
    def __init__(self, root: Path, unlock: Callable[[str], None] = lambda _path: None) -> None:
        """`unlock` opens a folder that the program has shut, so that it can be measured."""
        self.root, self.home = root, root / "home"
        self.work = self.home / WORKING_FOLDER
        # What stays from one program to the next, though emptied.
        self.fixtures = {str(self.home)}
        self.given_bytes = self.given_files = 0
        self._unlock = unlock
        self.home.mkdir(parents=True)
        self.device = root.stat().st_dev

    def fill(self, job: Job) -> None:
        self.given_bytes, self.given_files = self._copy(job.folder, self.work)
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
            self._copy(self.work, target)
        else:
            target.mkdir()

    def written(self) -> float:
        """The bytes beyond those that were given: endless, if there are too many to count."""
        total = -self.given_bytes
        most = MOST_FILES + self.given_files + len(self.fixtures)
        try:
            for number, (_, status) in enumerate(self._walk(self.root)):
                total += status.st_size if stat.S_ISREG(status.st_mode) else 0
                if number > most:
                    return math.inf
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                return math.inf
            raise
        return total

    def clear(self) -> None:
        if not (is_real_folder(self.root) and is_real_folder(self.home)):
            remove(self.root)  # Only an unconfined program can do this to them.
            self.home.mkdir(parents=True)
        self._empty(str(self.root))

    def _empty(self, folder: str) -> None:
        os.chmod(folder, 0o700)
        for entry in list(os.scandir(folder)):
            if not entry.is_dir(follow_symlinks=False):
                if entry.path not in self.fixtures:
                    os.unlink(entry.path)
            elif entry.path in self.fixtures:
                self._empty(entry.path)
            elif entry.path == str(self.work) and sys.platform != "win32":  # the usual, made quick
                self._empty(entry.path)
                os.rmdir(entry.path)
            else:
                remove(Path(entry.path))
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

    def _copy(self, source: Path, target: Path) -> tuple[int, int]:
        os.mkdir(target)
        size, files = 0, 1
        for path, status in list(self._walk(source)):
            copy = f"{target}{path[len(str(source)) :]}"
            files += 1
            if stat.S_ISDIR(status.st_mode):
                os.mkdir(copy)
            elif stat.S_ISLNK(status.st_mode):
                os.symlink(os.readlink(path), copy)
            elif stat.S_ISREG(status.st_mode):
                _copy_file(path, copy, status)
                size += status.st_size
        return size, files


def _copy_file(path: str, copy: str, status: os.stat_result) -> None:
    if not status.st_mode & 0o400:
        os.chmod(path, 0o600)
    if status.st_size < _SMALL:  # shutil makes twice the calls.
        with FileIO(path) as original, FileIO(copy, "x") as file:
            content = original.readall()
            while content:
                content = content[file.write(content) :]
    else:
        shutil.copyfile(path, copy)
    os.chmod(copy, status.st_mode & 0o777 | 0o400)
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))  # make goes by these.
