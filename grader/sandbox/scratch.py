"""This module makes temporary folders, and removes them whatever a program left in them."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.core.file_lock import locked

_LONG_PATH = 500
SCRATCH_PREFIX = "grader-scratch-"
_MIN_FREE_BYTES = 1 << 20


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a new temporary folder. It is locked while in use, and removed afterwards."""
    folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX)).resolve()
    with locked(folder):
        try:
            yield folder
        finally:
            with suppress(OSError):
                remove(folder)


def remove_abandoned() -> None:
    """Remove the scratch folders of graders that were killed.

    A new, empty folder is left alone, since its owner may be about to lock it.
    """
    if sys.platform != "win32":
        for folder in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}????????"):
            with suppress(OSError):
                status = folder.lstat()
                is_in_use = not os.listdir(folder) and time.time() - status.st_mtime < 60
                if is_real_folder(folder) and status.st_uid == os.geteuid() and not is_in_use:
                    with locked(folder, wait=False) as is_abandoned:
                        if is_abandoned:
                            remove(folder)


def disk_was_full(messages: bytes, allowed: int) -> bool:
    """Return True if the disk was full before a program had written its `allowed` bytes."""
    free = shutil.disk_usage(tempfile.gettempdir()).free
    return free < (allowed if b"No space left on device" in messages[-4000:] else _MIN_FREE_BYTES)


def is_real_folder(path: Path) -> bool:
    """Return True if `path` is a folder, and not a symbolic link to one."""
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def remove(path: Path) -> None:
    """Remove a file or folder without following links. No program may still be using it."""
    if not is_real_folder(path):
        path.unlink(missing_ok=True)
    elif sys.platform == "win32":  # There, the fallback below would take a junction for a folder.
        shutil.rmtree(path, onerror=_remove_read_only)
    else:
        try:
            shutil.rmtree(path)
        except (OSError, RecursionError):
            _remove_locked_or_deep(path)


def _remove_read_only(delete: Callable[[str], object], path: str, _error: object) -> None:
    os.chmod(path, stat.S_IWRITE)  # Windows does not delete a file that is read-only.
    delete(path)


def _remove_locked_or_deep(top: Path) -> None:
    top.chmod(0o700)
    folders = [top]
    for folder in folders:
        for path in list(folder.iterdir()):
            if not is_real_folder(path):
                path.unlink()
                continue
            path.chmod(0o700)
            if len(bytes(path)) > len(bytes(top)) + _LONG_PATH:
                path = path.rename(top / os.urandom(8).hex())
            folders.append(path)
    for folder in reversed(folders):
        folder.rmdir()
