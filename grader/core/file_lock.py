"""This module locks folders, so that several graders can run at the same time."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[bool]:
    """Lock a folder, and yield whether the lock is held.

    The system releases the lock however its holder ends. Windows and some network disks have no
    such locks.
    """
    with ExitStack() as stack:
        is_held = False
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                is_held = True
            except OSError:
                pass
        yield is_held
