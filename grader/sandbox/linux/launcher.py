"""This module starts programs in a scratch folder, from a thread that is already confined.

The root folder, capabilities, Landlock and seccomp all belong to a thread, and whatever it starts
inherits them. So they are set up only once, and no code has to run between fork and exec.
"""

import errno
import resource
import subprocess
import threading
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from grader.core.build import Access
from grader.sandbox.environment import environment
from grader.sandbox.linux import broker, identity, landlock, mounts, policy, proc, seccomp
from grader.sandbox.linux.dedicated_thread import DedicatedThread
from grader.sandbox.linux.tree import ProcessTree
from grader.sandbox.protocol import UNCONFINED, Job, Mechanisms
from grader.sandbox.workspace import WORKING_FOLDER, Workspace

_NO_CAP = 1 << 50
# Where the kernel counts all of the user's tasks, its process limit can only be a last resort.
_ROOM_FOR_OTHERS = 1024


class KernelFeatures(NamedTuple):
    """`KernelFeatures` records what this supervisor can use to confine programs."""

    mechanisms: Mechanisms
    has_broker: bool  # A filter can hand calls to the broker.
    capability: int | None  # the one capability that programs keep
    # the other tasks that the kernel's process limit counts; None for all of the user's tasks
    other_tasks: int | None


class ConfinedLauncher:
    """A `ConfinedLauncher` starts programs that have the same access, one after another."""

    def __init__(
        self, folder: Path, access: Access, features: KernelFeatures, tree: ProcessTree
    ) -> None:
        self._access, self._features, self._tree = access, features, tree
        scratch, has_namespaces = folder / "scratch", features.mechanisms.namespaces
        self.workspace = Workspace(
            mounts.make_tmpfs(scratch) if has_namespaces else scratch,
            partial(broker.unlock, scratch),
        )
        self._mount_tree = (
            mounts.MountTree(folder / "view", access, self.workspace) if has_namespaces else None
        )
        self._home = mounts.HOME if has_namespaces else self.workspace.home
        self.working_folder = str(self._home / WORKING_FOLDER)
        self._thread = None if features.mechanisms == UNCONFINED else DedicatedThread()
        self.listener = self._thread.call(self._confine) if self._thread else None

    def _confine(self) -> int | None:
        """Confine the calling thread. Return the descriptor for the broker, if there is one."""
        mechanisms = self._features.mechanisms
        readable, hidden = (*self._access.readable, Path("/proc")), self._access.hidden
        writable = (self._home, *mounts.DEVICES)
        if self._mount_tree:
            self._mount_tree.enter()
            readable, hidden, writable = (Path("/"),), (), (*writable, mounts.SHARED_MEMORY)
        if mechanisms.landlock:
            landlock.restrict(mechanisms.landlock, readable, hidden, writable)
        identity.drop_capabilities(but=self._features.capability)
        if mechanisms.seccomp:
            return seccomp.install(self._rules())
        return None

    def _rules(self) -> list[seccomp.Rule]:
        return policy.rules(self._features.mechanisms, self._features.has_broker)

    def fill(self, job: Job) -> None:
        """Put the job's files in the workspace, and cap the workspace's size if possible."""
        try:
            self.workspace.fill(job)
        except OSError as error:
            if not (self._mount_tree and error.errno == errno.ENOSPC):
                raise
            self.workspace.clear()  # The size cap is still that of the last job.
            self._mount_tree.cap(_NO_CAP)
            self.workspace.fill(job)
        if self._mount_tree:
            self._mount_tree.cap(job.bounds.disk)

    def start(self, job: Job, stdin: int, stdout: int, stderr: int) -> int:
        """Start the job's program with these streams, and return its process id."""
        return self._spawn(job, stdin, stdout, stderr)

    def _spawn(
        self, job: Job, stdin: int, stdout: int, stderr: int, others: tuple[int, ...] = ()
    ) -> int:
        start = partial(
            subprocess.Popen,
            job.command,
            cwd=self.working_folder,
            env=environment(str(self._home), job.env, job.access.search_path),
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            pass_fds=others,
            process_group=0,
        )
        try:
            _set_limits(self._resource_limits(job))  # The program inherits them.
            process = self._thread.call(start) if self._thread else start()
        finally:
            _set_limits(_usual_limits())
        process.returncode = 0  # `ProcessTree` reaps the process, so Popen must not.
        return process.pid

    def _resource_limits(self, job: Job) -> dict[int, tuple[int, int]]:
        """Return the soft and hard resource limits of the job's program.

        Those that the meter watches are one above the job's bound, so that it sees the excess.
        """
        if self._features.other_tasks is not None:
            others = threading.active_count() + len(self._tree.servers) + self._features.other_tasks
        else:
            others = proc.tasks_on_machine() + _ROOM_FOR_OTHERS
        wanted = {
            resource.RLIMIT_FSIZE: job.bounds.disk + 1,
            resource.RLIMIT_NPROC: job.bounds.processes + others + 1,
            resource.RLIMIT_STACK: job.bounds.stack,
        }
        return {
            limit: (
                wanted[limit] if hard == resource.RLIM_INFINITY else min(wanted[limit], hard),
                hard,
            )
            for limit, (_, hard) in _usual_limits().items()
        }


def _set_limits(limits: dict[int, tuple[int, int]]) -> None:
    for limit, values in limits.items():
        resource.setrlimit(limit, values)


@cache
def _usual_limits() -> dict[int, tuple[int, int]]:
    limits = resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC, resource.RLIMIT_STACK
    return {limit: resource.getrlimit(limit) for limit in limits}
