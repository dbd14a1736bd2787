"""This module is the supervisor: a small process that runs one job at a time for the grader.

It stands between the grader and a program, so it can still end the program if the grader is killed.
"""

import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Access
from grader.core.errors import GraderFault, fault_cause
from grader.sandbox.linux import identity, landlock, namespaces, python_server, seccomp, syscalls
from grader.sandbox.linux.channel import receive, send
from grader.sandbox.linux.execution import Execution
from grader.sandbox.linux.launcher import ConfinedLauncher, KernelFeatures
from grader.sandbox.linux.tree import ProcessTree
from grader.sandbox.protocol import UNCONFINED, Job, Mechanisms, NotStarted, Replies, Run
from grader.sandbox.scratch import remove

_PR_SET_CHILD_SUBREAPER = 36
_BATCH_SECONDS, _BATCH_BYTES = 0.2, 1 << 18
# the Linux versions that added these
_COUNTS_BY_NAMESPACE, _BROKER_CAN_CONTINUE = (5, 14), (5, 5)


def supervise(fd_socket: socket.socket) -> int:
    """Set up confinement, and run jobs until the grader closes the pipe. Return the exit status."""
    wanted, folder, is_validator = receive(sys.stdin.buffer)
    is_root = identity.can_leave_root()
    set_up_features = partial(_set_up_features, wanted, folder, is_root, is_validator)
    serve = partial(_serve, set_up_features, folder, fd_socket)
    try:
        if wanted.namespaces:
            serve_inside = partial(serve, in_namespaces=True)
            status = namespaces.run_inside(serve_inside, folder / "inside", privileged=is_root)
            if status is not None:
                return status
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
        serve(in_namespaces=False)
        return 0
    finally:
        remove(folder)


def _set_up_features(
    wanted: Mechanisms, folder: Path, is_root: bool, is_validator: bool, in_namespaces: bool
) -> KernelFeatures:
    """Find out which mechanisms work here, and give up root if that is needed."""
    has_seccomp = wanted.seccomp and seccomp.accepts([])
    has_broker = has_seccomp and syscalls.KERNEL >= _BROKER_CAN_CONTINUE
    has_broker = has_broker and seccomp.accepts([seccomp.Rule("bpf", seccomp.ASK)])
    mechanisms = Mechanisms(in_namespaces, min(wanted.landlock, landlock.version()), has_seccomp)
    if wanted.bare_account and os.geteuid() == 0 and not (in_namespaces or mechanisms.landlock):
        folder.chmod(0o711)
        # A checker or interactor runs beside the submission and has the answer among its files, so
        # it gets another user id.
        identity.leave_root_bare(identity.unused_id() if is_validator else identity.NOBODY)
        mechanisms = replace(mechanisms, bare_account=True)
        return KernelFeatures(mechanisms, has_broker, capability=None, other_tasks=None)
    if is_root and in_namespaces:
        capability = identity.leave_root(identity.unused_id(), files_are_guarded=True)
        return KernelFeatures(mechanisms, has_broker, capability, other_tasks=0)
    if is_root and mechanisms != UNCONFINED:
        # Programs crash under a user id with no account, and only a mount tree can add an account.
        capability = identity.leave_root(identity.NOBODY, bool(mechanisms.landlock))
        return KernelFeatures(mechanisms, has_broker, capability, other_tasks=None)
    only_our_parent = in_namespaces and syscalls.KERNEL >= _COUNTS_BY_NAMESPACE
    other_tasks = 1 if only_our_parent else None
    return KernelFeatures(mechanisms, has_broker, capability=None, other_tasks=other_tasks)


def _serve(
    set_up_features: Callable[[bool], KernelFeatures],
    folder: Path,
    fd_socket: socket.socket,
    in_namespaces: bool,
) -> None:
    tempfile.tempdir = str(folder)
    peak_reset_fd = _open_peak_reset()
    features = set_up_features(in_namespaces)
    syscalls.prctl(syscalls.PR_SET_DUMPABLE, 0)  # No program may look into this process.
    syscalls.prctl(_PR_SET_CHILD_SUBREAPER, 1)
    child_ended, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    launchers: dict[tuple[Access, type], ConfinedLauncher] = {}
    processes = ProcessTree()

    def run(job: Job, link: socket.socket | None) -> Run | NotStarted:
        if python_server.can_fork(job, link, features.mechanisms):
            reply = run_with(python_server.ForkingLauncher, job, link)
            if python_server.is_final(job, reply):
                return reply
        return run_with(ConfinedLauncher, job, link)

    def run_with(
        kind: type[ConfinedLauncher], job: Job, link: socket.socket | None
    ) -> Run | NotStarted:
        try:
            if not (launcher := launchers.pop((job.access, kind), None)):
                parent = folder / "inside" if in_namespaces else None
                launcher = kind(Path(tempfile.mkdtemp(dir=parent)), job.access, features, processes)
        except OSError as error:
            return NotStarted(f"it cannot be confined ({error.strerror})", fault_cause(error))
        with suppress(OSError):
            os.write(peak_reset_fd, b"5")
        reply = Execution(job, launcher, processes, child_ended).run(link)
        launchers[job.access, kind] = launcher  # After an error, its workspace may not be clear.
        return reply

    with suppress(EOFError, BrokenPipeError):
        send(sys.stdout.buffer, features.mechanisms)
        access = Access()
        while True:
            new_access, jobs, has_link = receive(sys.stdin.buffer)
            access = new_access or access
            with _receive_link(fd_socket) if has_link else nullcontext() as link:
                try:
                    runs = (run(replace(job, access=access), link) for job in jobs)
                    send(sys.stdout.buffer, _collect_batch(runs))
                except (OSError, GraderFault) as error:
                    send(sys.stdout.buffer, error)


def _collect_batch(runs: Iterator[Run | NotStarted]) -> Replies:
    """Take runs from a batch until one is stopped, or the batch has used its time or bytes.

    Batches save round trips, which matters only for quick runs. After a slow or stopped run, the
    grader may also want to schedule the remaining jobs differently.
    """
    replies: Replies = []
    deadline, bytes_left = time.monotonic() + _BATCH_SECONDS, _BATCH_BYTES
    for run in runs:
        replies.append(run)
        if isinstance(run, NotStarted) or run.stop or time.monotonic() > deadline:
            break
        if (bytes_left := bytes_left - run.size) < 0:
            break
    return replies


def _receive_link(fd_socket: socket.socket) -> socket.socket:
    return socket.socket(fileno=socket.recv_fds(fd_socket, 1, 1)[1][0])


def _open_peak_reset() -> int:
    """Open the file that resets this process's peak memory, or return -1.

    A program's peak can be measured only if it is above the supervisor's.
    """
    try:
        return os.open("/proc/self/clear_refs", os.O_WRONLY)
    except OSError:
        return -1
