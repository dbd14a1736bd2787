"""The system calls that a program is refused. They fail, so that a runtime can do without."""

import os
import resource
import threading
from collections.abc import Iterator
from errno import EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM

from grader.sandbox.linux import landlock, syscalls
from grader.sandbox.linux.seccomp import ASK, Rule, Test, fail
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


def rules(mechanisms: Mechanisms, can_ask: bool) -> list[Rule]:
    """For the calling thread. What no other mechanism covers here, seccomp must."""
    found = [*_sockets(mechanisms), *_lasting_state(), *_limits(), *_ways_around()]
    found += _other_processes(can_ask)
    if can_ask:  # Each session gets its own share of the cores, whatever its priority.
        found.append(Rule("setsid", ASK))
    if mechanisms.namespaces:
        return found
    found += _attributes(can_ask)
    if mechanisms.landlock and can_ask:
        as_tmpfile = syscalls.O_TMPFILE | os.O_EXCL | os.O_RDWR
        found.append(Rule("openat", ASK, (Test(2, as_tmpfile, mask=as_tmpfile | os.O_ACCMODE),)))
    if not mechanisms.landlock:
        found.append(Rule("ptrace process_vm_readv process_vm_writev", _REFUSED))
    elif mechanisms.landlock < landlock.COVERS_TRUNCATION:
        found += _truncation()
    if mechanisms.landlock < landlock.COVERS_SIGNALS and can_ask:
        found.append(Rule(SIGNALLING, ASK))
    return found


def _sockets(mechanisms: Mechanisms) -> Iterator[Rule]:
    if mechanisms.namespaces and mechanisms.landlock >= landlock.COVERS_UNIX_SOCKETS:
        yield Rule("socket socketpair", fail(EACCES), (Test(0, _AF_UNIX, equal=False),))
        return
    yield Rule("socket connect bind", fail(EACCES))
    # Runtimes use pairs as pipes. But a datagram socket, even of a pair, can send anywhere.
    yield Rule("socketpair", fail(EACCES), (Test(0, _AF_UNIX, equal=False),))
    kinds = (Test(1, kind, False, _SOCKET_TYPE) for kind in (_SOCK_STREAM, _SOCK_SEQPACKET))
    yield Rule("socketpair", fail(EACCES), tuple(kinds))


def _lasting_state() -> Iterator[Rule]:
    yield Rule("shmget shmat shmctl semget semop semtimedop semctl", _REFUSED)
    yield Rule("msgget msgsnd msgrcv msgctl mq_open mq_unlink", _REFUSED)
    yield Rule("add_key request_key keyctl", _REFUSED)
    yield Rule("setxattr lsetxattr fsetxattr", fail(EOPNOTSUPP))
    yield Rule("removexattr lremovexattr fremovexattr", fail(EOPNOTSUPP))
    # Other requests set a file's flags, or name a process to be signalled.
    yield Rule("ioctl", fail(ENOTTY), (Test(1, _TERMINAL_REQUESTS, False, 0xFF00),))
    for request in (_TIOCSTI, _TIOCLINUX, _TIOCSETD):
        yield Rule("ioctl", _REFUSED, (Test(1, request),))


def _other_processes(can_ask: bool) -> Iterator[Rule]:
    # The thread that starts programs shares their confinement, so only this shields it.
    for target in (os.getpid(), threading.get_native_id(), -1):
        yield Rule(SIGNALLING, _REFUSED, (Test(0, target),))
    if group := os.getpgrp():
        yield Rule("kill", _REFUSED, (Test(0, -group),))
        yield Rule("setpgid", _REFUSED, (Test(1, group),))
    yield Rule("pidfd_open pidfd_send_signal pidfd_getfd", _ABSENT)
    for command in (_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE, _F_NOTIFY):
        yield Rule("fcntl", _REFUSED, (Test(1, command),))
    if_its_own = ASK if can_ask else _REFUSED
    yield Rule(ADJUSTING, if_its_own, (Test(0, 0, equal=False),))
    yield Rule("setpriority", _REFUSED, (Test(0, os.PRIO_PROCESS, equal=False),))
    yield Rule("setpriority", if_its_own, (Test(1, 0, equal=False),))
    yield Rule("ioprio_set", _REFUSED)


def _limits() -> Iterator[Rule]:
    for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC):
        yield Rule("setrlimit", _REFUSED, (Test(0, limit),))
        for upper_half in (False, True):
            sets_it = Test(2, 0, equal=False, upper_half=upper_half)
            yield Rule("prlimit64", _REFUSED, (Test(1, limit), sets_it))
    # These would take memory or disk unseen, or faster than it is measured.
    yield Rule("memfd_create memfd_secret", _ABSENT)
    yield Rule("fallocate", fail(EOPNOTSUPP))
    yield Rule("prctl", _REFUSED, (Test(0, syscalls.PR_SET_DUMPABLE), Test(1, 0)))


def _ways_around() -> Iterator[Rule]:
    yield Rule("io_uring_setup clone3 openat2", _ABSENT)  # A filter cannot see their arguments.
    yield Rule("unshare setns open_by_handle_at", _REFUSED)
    yield Rule("clone", _REFUSED, (Test(0, 0, False, _NEW_NAMESPACES),))
    yield Rule("bpf perf_event_open userfaultfd syslog fanotify_init inotify_add_watch", _REFUSED)


def _attributes(can_ask: bool) -> Iterator[Rule]:
    """Landlock leaves these alone, and a linker needs chmod in its own folder."""
    yield Rule("chown fchown lchown fchownat utime utimes futimesat", _REFUSED)
    if can_ask:
        yield Rule("chmod fchmod fchmodat utimensat", ASK)


def _truncation() -> Iterator[Rule]:
    yield Rule("truncate", fail(EACCES))
    for call, flags in (("open", 1), ("openat", 2)):
        for without_writing in (os.O_RDONLY, os.O_ACCMODE):
            test = Test(flags, os.O_TRUNC | without_writing, mask=os.O_TRUNC | os.O_ACCMODE)
            yield Rule(call, fail(EACCES), (test,))
