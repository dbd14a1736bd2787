"""Where programs start: a scratch folder, and a thread that is confined as they must be.

A root folder, capabilities, Landlock and seccomp all belong to a thread, and pass to whatever it
starts. So they are paid for once, and nothing has to run between fork and exec.
"""

import errno
import resource
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from grader.core.model import Access
from grader.sandbox.environment import environment
from grader.sandbox.linux import broker, identity, landlock, mounts, policy, proc, seccomp
from grader.sandbox.linux.dedicated_thread import DedicatedThread
from grader.sandbox.protocol import UNCONFINED, Job, Mechanisms
from grader.sandbox.workspace import WORKING_FOLDER, Workspace

_NO_CAP = 1 << 50
# Where the kernel counts all the user's tasks, its limit can only be a last resort.
_ROOM_FOR_OTHERS = 1024


class KernelFeatures(NamedTuple):
    """What this supervisor has found that it can do."""

    mechanisms: Mechanisms
    can_ask: bool  # A filter can hand calls to the broker.
    capability: int | None  # the one that programs keep
    other_tasks: int | None  # what else the kernel's process limit counts; None: all the user's


class ConfinedLauncher:
    def __init__(self, folder: Path, access: Access, means: KernelFeatures) -> None:
        self._access, self._means = access, means
        scratch, has_view = folder / "scratch", means.mechanisms.namespaces
        self.workspace = Workspace(
            mounts.in_memory(scratch) if has_view else scratch, partial(broker.unlock, scratch)
        )
        self._view = mounts.MountTree(folder / "view", access, self.workspace) if has_view else None
        self._home = mounts.HOME if has_view else self.workspace.home
        self.working_folder = str(self._home / WORKING_FOLDER)
        self._thread = None if means.mechanisms == UNCONFINED else DedicatedThread()
        self.listener = self._thread.call(self._confine) if self._thread else None

    def _confine(self) -> int | None:
        mechanisms = self._means.mechanisms
        readable, hidden = (*self._access.readable, Path("/proc")), self._access.hidden
        writable = (self._home, *mounts.DEVICES)
        if self._view:
            self._view.enter()
            readable, hidden, writable = (Path("/"),), (), (*writable, mounts.SHARED_MEMORY)
        if mechanisms.landlock:
            landlock.restrict(mechanisms.landlock, readable, hidden, writable)
        identity.drop_capabilities(but=self._means.capability)
        if mechanisms.seccomp:
            return seccomp.install(policy.rules(mechanisms, self._means.can_ask))
        return None

    def fill(self, job: Job) -> None:
        try:
            self.workspace.fill(job)
        except OSError as error:
            if not (self._view and error.errno == errno.ENOSPC):
                raise
            self.workspace.clear()  # The cap was the last job's.
            self._view.cap(_NO_CAP)
            self.workspace.fill(job)
        if self._view:
            self._view.cap(job.bounds.disk)

    def start(self, job: Job, stdin: int, stdout: int, stderr: int) -> int:
        start = partial(
            subprocess.Popen,
            job.command,
            cwd=self.working_folder,
            env=environment(str(self._home), job.env, job.access.search_path),
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            process_group=0,
        )
        with _limited(job, self._means):
            process = self._thread.call(start) if self._thread else start()
        process.returncode = 0  # The tree reaps it, so Popen must not try to.
        return process.pid


@contextmanager
def _limited(job: Job, means: KernelFeatures) -> Iterator[None]:
    """Set the limits that a program inherits. Each is one over, so that it is seen to pass."""
    if means.other_tasks is not None:
        others = threading.active_count() + means.other_tasks
    else:
        others = proc.tasks_on_machine() + _ROOM_FOR_OTHERS
    wanted = {
        resource.RLIMIT_FSIZE: job.bounds.disk + 1,
        resource.RLIMIT_NPROC: job.bounds.processes + others + 1,
    }
    try:
        for limit, (_, hard) in _usual_limits().items():
            soft = wanted[limit] if hard == resource.RLIM_INFINITY else min(wanted[limit], hard)
            resource.setrlimit(limit, (soft, hard))
        yield
    finally:
        for limit, values in _usual_limits().items():
            resource.setrlimit(limit, values)


@cache
def _usual_limits() -> dict[int, tuple[int, int]]:
    limits = resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC
    return {limit: resource.getrlimit(limit) for limit in limits}
