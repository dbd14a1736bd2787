"""Temporary folders, and their removal whatever a program left in them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LONG_PATH = 500


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="grader-")).resolve()
    try:
        yield folder
    finally:
        with suppress(OSError):
            remove(folder)


def is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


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
