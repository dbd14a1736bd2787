"""Locks: on folders between graders, and on imports between threads."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[bool]:
    """Yield whether the lock is held. The system lifts it however its holder ends.

    Windows and some network disks have none to give.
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
