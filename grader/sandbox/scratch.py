"""Temporary folders, and their removal whatever a program left in them."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.core.file_lock import locked

_LONG_PATH = 500
SCRATCH_PREFIX = "grader-scratch-"
_LITTLE_ROOM = 1 << 20


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX)).resolve()
    with locked(folder):
        try:
            yield folder
        finally:
            with suppress(OSError):
                remove(folder)


def remove_abandoned() -> None:
    """The scratch folders of graders that were killed. An empty one may be about to be locked."""
    if sys.platform != "win32":
        for folder in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}????????"):
            with suppress(OSError):
                status = folder.lstat()
                is_in_use = not os.listdir(folder) and time.time() - status.st_mtime < 60
                if is_real_folder(folder) and status.st_uid == os.geteuid() and not is_in_use:
                    with locked(folder, wait=False) as is_abandoned:
                        if is_abandoned:
                            remove(folder)


def ran_out_of_room(messages: bytes, allowed: int) -> bool:
    """Whether a program met a full disk before it had written all that it may."""
    room = shutil.disk_usage(tempfile.gettempdir()).free
    return room < (allowed if b"No space left on device" in messages[-4000:] else _LITTLE_ROOM)


def is_real_folder(path: Path) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def remove(path: Path) -> None:
    """Links are removed and never followed. No program may still be at work in `path`."""
    if not is_real_folder(path):
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        if sys.platform == "win32":  # There, a junction would pass for a folder.
            raise
        _remove_locked_or_deep(path)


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
