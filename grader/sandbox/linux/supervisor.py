"""A small process that runs one job at a time, and outlives none of them.

It stands between the grader and a program, and still ends the program when the grader is killed.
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

from grader.core.errors import GraderFault
from grader.core.model import Access
from grader.sandbox.linux import identity, landlock, namespaces, seccomp, syscalls
from grader.sandbox.linux.channel import receive, send
from grader.sandbox.linux.execution import Execution
from grader.sandbox.linux.launcher import ConfinedLauncher, KernelFeatures
from grader.sandbox.linux.tree import ProcessTree
from grader.sandbox.protocol import UNCONFINED, Job, Mechanisms, NotStarted, Replies, Run
from grader.sandbox.scratch import remove

_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_A_ROW, _BYTES_A_ROW = 0.2, 1 << 18
_COUNTS_BY_NAMESPACE, _ANSWERS_MAY_GO_ON = (5, 14), (5, 5)  # the kernels that brought these


def supervise(fd_socket: socket.socket) -> int:
    wanted, folder, is_validator = receive(sys.stdin.buffer)
    is_root = identity.can_leave_root()
    take_means = partial(_take_means, wanted, folder, is_root, is_validator)
    serve = partial(_serve, take_means, folder, fd_socket)
    try:
        if wanted.namespaces:
            status = namespaces.run_inside(partial(serve, True), folder / "inside", is_root)
            if status is not None:
                return status
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
        serve(False)
        return 0
    finally:
        remove(folder)


def _take_means(
    wanted: Mechanisms, folder: Path, is_root: bool, is_validator: bool, in_namespaces: bool
) -> KernelFeatures:
    filters = wanted.seccomp and seccomp.accepts([])
    can_ask = filters and syscalls.KERNEL >= _ANSWERS_MAY_GO_ON
    can_ask = can_ask and seccomp.accepts([seccomp.Rule("bpf", seccomp.ASK)])
    mechanisms = Mechanisms(in_namespaces, min(wanted.landlock, landlock.version()), filters)
    if wanted.bare_account and os.geteuid() == 0 and not (in_namespaces or mechanisms.landlock):
        folder.chmod(0o711)
        # A referee runs beside the submission, with the answer among its files.
        identity.leave_root_bare(identity.unused_id() if is_validator else identity.NOBODY)
        return KernelFeatures(
            replace(mechanisms, bare_account=True), can_ask, None, other_tasks=None
        )
    if is_root and in_namespaces:
        capability = identity.leave_root(identity.unused_id(), files_are_guarded=True)
        return KernelFeatures(mechanisms, can_ask, capability, other_tasks=0)
    if is_root and mechanisms != UNCONFINED:
        # Programs crash on an id with no account, and only a view can make one up.
        capability = identity.leave_root(identity.NOBODY, bool(mechanisms.landlock))
        return KernelFeatures(mechanisms, can_ask, capability, other_tasks=None)
    only_our_parent = in_namespaces and syscalls.KERNEL >= _COUNTS_BY_NAMESPACE
    return KernelFeatures(mechanisms, can_ask, None, other_tasks=1 if only_our_parent else None)


def _serve(
    take_means: Callable[[bool], KernelFeatures],
    folder: Path,
    fd_socket: socket.socket,
    in_namespaces: bool,
) -> None:
    tempfile.tempdir = str(folder)
    forget_peak = _open_peak_memory()
    means = take_means(in_namespaces)
    syscalls.prctl(syscalls.PR_SET_DUMPABLE, 0)  # No program may look into this process.
    syscalls.prctl(_PR_SET_CHILD_SUBREAPER, 1)
    child_ended, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    cells: dict[Access, ConfinedLauncher] = {}
    processes = ProcessTree()

    def run(job: Job, link: socket.socket | None) -> Run | NotStarted:
        try:
            if job.access not in cells:
                place = Path(tempfile.mkdtemp(dir=folder / "inside" if in_namespaces else None))
                cells[job.access] = ConfinedLauncher(place, job.access, means)
        except OSError as error:
            return NotStarted(f"it cannot be confined ({error.strerror})")
        with suppress(OSError):
            os.write(forget_peak, b"5")
        return Execution(job, cells[job.access], processes, child_ended).run(link)

    with suppress(EOFError, BrokenPipeError):
        send(sys.stdout.buffer, means.mechanisms)
        access = Access()
        while True:
            other_access, jobs, has_link = receive(sys.stdin.buffer)
            access = other_access or access
            with _take_link(fd_socket) if has_link else nullcontext() as link:
                try:
                    runs = (run(replace(job, access=access), link) for job in jobs)
                    send(sys.stdout.buffer, _while_brief(runs))
                except (OSError, GraderFault) as error:
                    cells.pop(access, None)  # It may not have been cleared.
                    send(sys.stdout.buffer, error)


def _while_brief(runs: Iterator[Run | NotStarted]) -> Replies:
    """For any other, a message of its own costs little, and the grader may have a better plan."""
    replies: Replies = []
    until, room = time.monotonic() + _SECONDS_A_ROW, _BYTES_A_ROW
    for run in runs:
        replies.append(run)
        if isinstance(run, NotStarted) or run.stop or time.monotonic() > until:
            break
        if (room := room - run.size) < 0:
            break
    return replies


def _take_link(fd_socket: socket.socket) -> socket.socket:
    return socket.socket(fileno=socket.recv_fds(fd_socket, 1, 1)[1][0])


def _open_peak_memory() -> int:
    """Where to reset our peak, above which alone a program's can be told."""
    try:
        return os.open("/proc/self/clear_refs", os.O_WRONLY)
    except OSError:
        return -1
