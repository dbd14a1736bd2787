"""This module lists the system calls that a program may not make.

A refused call fails and does not kill the program, so that a runtime can go on without it.
"""

import os
import resource
import threading
from collections.abc import Iterator
from errno import EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM

from grader.sandbox.linux import landlock, syscalls
from grader.sandbox.linux.seccomp import ASK, Condition, Rule, fail
from grader.sandbox.protocol import Mechanisms

SIGNALLING = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
ADJUSTING = (
    "sched_setaffinity sched_setparam sched_setscheduler sched_setattr "
    "prlimit64 migrate_pages move_pages"
)
_AF_UNIX, _SOCK_STREAM, _SOCK_SEQPACKET, _SOCKET_TYPE = 1, 1, 5, 0xF
_NEW_NAMESPACES = 0x7E020000
_TERMINAL_REQUESTS, _TIOCSTI, _TIOCLINUX, _TIOCSETD = 0x5400, 0x5412, 0x541C, 0x5423
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE, _F_NOTIFY = 8, 15, 1024, 1026
_REFUSED, _ABSENT = fail(EPERM), fail(ENOSYS)
NO_TRACING = Rule("ptrace process_vm_readv process_vm_writev", _REFUSED)


def rules(mechanisms: Mechanisms, has_broker: bool) -> list[Rule]:
    """Return the seccomp rules for the calling thread. They cover what other mechanisms do not."""
    found = [*_sockets(mechanisms), *_persistent_state(), *_limits(), *_bypasses()]
    found += _other_processes(has_broker)
    if has_broker:  # A new session gets its own share of the cores, whatever its priority.
        found.append(Rule("setsid", ASK))
    if mechanisms.namespaces:
        return found
    found += _attributes(has_broker)
    if mechanisms.landlock and has_broker:
        as_tmpfile = syscalls.O_TMPFILE | os.O_EXCL | os.O_RDWR
        found.append(
            Rule("openat", ASK, (Condition(2, as_tmpfile, mask=as_tmpfile | os.O_ACCMODE),))
        )
    if not mechanisms.landlock:
        found.append(NO_TRACING)
    elif mechanisms.landlock < landlock.COVERS_TRUNCATION:
        found += _truncation()
    if mechanisms.landlock < landlock.COVERS_SIGNALS and has_broker:
        found.append(Rule(SIGNALLING, ASK))
    return found


def _sockets(mechanisms: Mechanisms) -> Iterator[Rule]:
    if mechanisms.namespaces and mechanisms.landlock >= landlock.COVERS_UNIX_SOCKETS:
        yield Rule("socket socketpair", fail(EACCES), (Condition(0, _AF_UNIX, equal=False),))
        return
    yield Rule("socket connect bind", fail(EACCES))
    # Runtimes use pairs as pipes. But a datagram socket, even of a pair, can send anywhere.
    yield Rule("socketpair", fail(EACCES), (Condition(0, _AF_UNIX, equal=False),))
    kinds = (Condition(1, kind, False, _SOCKET_TYPE) for kind in (_SOCK_STREAM, _SOCK_SEQPACKET))
    yield Rule("socketpair", fail(EACCES), tuple(kinds))


def _persistent_state() -> Iterator[Rule]:
    yield Rule("shmget shmat shmctl semget semop semtimedop semctl", _REFUSED)
    yield Rule("msgget msgsnd msgrcv msgctl mq_open mq_unlink", _REFUSED)
    yield Rule("add_key request_key keyctl", _REFUSED)
    yield Rule("setxattr lsetxattr fsetxattr", fail(EOPNOTSUPP))
    yield Rule("removexattr lremovexattr fremovexattr", fail(EOPNOTSUPP))
    # Other requests set a file's flags, or name a process to be signalled.
    yield Rule("ioctl", fail(ENOTTY), (Condition(1, _TERMINAL_REQUESTS, False, 0xFF00),))
    for request in (_TIOCSTI, _TIOCLINUX, _TIOCSETD):
        yield Rule("ioctl", _REFUSED, (Condition(1, request),))


def _other_processes(has_broker: bool) -> Iterator[Rule]:
    # The thread that starts programs shares their confinement, so only these rules protect it.
    for target in (os.getpid(), threading.get_native_id(), -1):
        yield Rule(SIGNALLING, _REFUSED, (Condition(0, target),))
    if group := os.getpgrp():
        yield Rule("kill", _REFUSED, (Condition(0, -group),))
        yield Rule("setpgid", _REFUSED, (Condition(1, group),))
    yield Rule("pidfd_open pidfd_send_signal pidfd_getfd", _ABSENT)
    for command in (_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE, _F_NOTIFY):
        yield Rule("fcntl", _REFUSED, (Condition(1, command),))
    own_processes_only = ASK if has_broker else _REFUSED
    yield Rule(ADJUSTING, own_processes_only, (Condition(0, 0, equal=False),))
    yield Rule("setpriority", _REFUSED, (Condition(0, os.PRIO_PROCESS, equal=False),))
    yield Rule("setpriority", own_processes_only, (Condition(1, 0, equal=False),))
    yield Rule("ioprio_set", _REFUSED)


def _limits() -> Iterator[Rule]:
    for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC):
        yield Rule("setrlimit", _REFUSED, (Condition(0, limit),))
        for upper_half in (False, True):
            sets_it = Condition(2, 0, equal=False, upper_half=upper_half)
            yield Rule("prlimit64", _REFUSED, (Condition(1, limit), sets_it))
    # These would take memory or disk unseen, or faster than it is measured.
    yield Rule("memfd_create memfd_secret", _ABSENT)
    yield Rule("fallocate", fail(EOPNOTSUPP))
    yield Rule("prctl", _REFUSED, (Condition(0, syscalls.PR_SET_DUMPABLE), Condition(1, 0)))


def _bypasses() -> Iterator[Rule]:
    yield Rule("io_uring_setup clone3 openat2", _ABSENT)  # A filter cannot see their arguments.
    yield Rule("unshare setns open_by_handle_at", _REFUSED)
    yield Rule("clone", _REFUSED, (Condition(0, 0, False, _NEW_NAMESPACES),))
    yield Rule("bpf perf_event_open userfaultfd syslog fanotify_init inotify_add_watch", _REFUSED)


def _attributes(has_broker: bool) -> Iterator[Rule]:
    """Yield the rules for changing a file's owner, mode and times, which Landlock ignores.

    A linker needs chmod in its own folder, so the broker decides on that.
    """
    yield Rule("chown fchown lchown fchownat utime utimes futimesat", _REFUSED)
    if has_broker:
        yield Rule("chmod fchmod fchmodat utimensat", ASK)


def _truncation() -> Iterator[Rule]:
    yield Rule("truncate", fail(EACCES))
    for call, flags in (("open", 1), ("openat", 2)):
        for without_writing in (os.O_RDONLY, os.O_ACCMODE):
            test = Condition(flags, os.O_TRUNC | without_writing, mask=os.O_TRUNC | os.O_ACCMODE)
            yield Rule(call, fail(EACCES), (test,))
