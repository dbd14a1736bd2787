"""This module makes the system calls that Python lacks, and lists the numbers of those we use."""

import ctypes
import errno
import os
import re
import sys
from pathlib import Path

_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBC.syscall.restype = ctypes.c_long

# For each machine: the kernel's name for it in a filter, and its column in the table.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
ARCHITECTURE, _COLUMN = _MACHINES.get(os.uname().machine if sys.maxsize >> 32 else "", (0, 0))
KERNEL = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
PR_SET_DUMPABLE = 4
O_TMPFILE = 0o20000000 | os.O_DIRECTORY
_SEALABLE_AND_NOT_INHERITED = 3
NEWEST_KNOWN = 450  # The filter refuses newer calls, since nobody has checked what they can do.

TABLE: dict[str, tuple[int | None, int | None]] = {
    "add_key": (248, 217),
    "bind": (49, 200),
    "bpf": (321, 280),
    "chmod": (90, None),
    "chown": (92, None),
    "clock_nanosleep": (230, 115),
    "clone": (56, 220),
    "clone3": (435, 435),
    "connect": (42, 203),
    "epoll_pwait": (281, 22),
    "epoll_wait": (232, None),
    "fallocate": (285, 47),
    "fanotify_init": (300, 262),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "fcntl": (72, 25),
    "fremovexattr": (199, 16),
    "fsetxattr": (190, 7),
    "futimesat": (261, None),
    "inotify_add_watch": (254, 27),
    "io_uring_setup": (425, 425),
    "ioctl": (16, 29),
    "ioprio_set": (251, 30),
    "keyctl": (250, 219),
    "kill": (62, 129),
    "landlock_add_rule": (445, 445),
    "landlock_create_ruleset": (444, 444),
    "landlock_restrict_self": (446, 446),
    "lchown": (94, None),
    "lremovexattr": (198, 15),
    "lsetxattr": (189, 6),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "migrate_pages": (256, 238),
    "move_pages": (279, 239),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "msgctl": (71, 187),
    "msgget": (68, 186),
    "msgrcv": (70, 188),
    "msgsnd": (69, 189),
    "nanosleep": (35, 101),
    "open": (2, None),
    "open_by_handle_at": (304, 265),
    "openat": (257, 56),
    "openat2": (437, 437),
    "perf_event_open": (298, 241),
    "pidfd_getfd": (438, 438),
    "pidfd_open": (434, 434),
    "pidfd_send_signal": (424, 424),
    "poll": (7, None),
    "ppoll": (271, 73),
    "prctl": (157, 167),
    "prlimit64": (302, 261),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pselect6": (270, 72),
    "ptrace": (101, 117),
    "read": (0, 63),
    "readv": (19, 65),
    "removexattr": (197, 14),
    "request_key": (249, 218),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "seccomp": (317, 277),
    "select": (23, None),
    "semctl": (66, 191),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "setns": (308, 268),
    "setpgid": (109, 154),
    "setpriority": (141, 140),
    "setrlimit": (160, 164),
    "setsid": (112, 157),
    "setxattr": (188, 5),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "shmget": (29, 194),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "splice": (275, 76),
    "syslog": (103, 116),
    "tgkill": (234, 131),
    "tkill": (200, 130),
    "truncate": (76, 45),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
    "utime": (132, None),
    "utimensat": (280, 88),
    "utimes": (235, None),
}
NUMBERS = {
    name: number
    for name, numbers in TABLE.items()
    if ARCHITECTURE and (number := numbers[_COLUMN]) is not None
}
NAMES = {number: name for name, number in NUMBERS.items()}


def libc(name: str, *arguments: int | bytes | Path | str | None) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    converted = [
        ctypes.c_long(value) if isinstance(value, int) else value and os.fsencode(value)
        for value in arguments
    ]
    result: int = getattr(_LIBC, name)(*converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def syscall(name: str, *arguments: int | bytes | None) -> int:
    """Make a system call by its name in `TABLE`, and raise OSError if it fails."""
    if name not in NUMBERS:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    return libc("syscall", NUMBERS[name], *arguments)


def prctl(option: int, first: int, second: int = 0) -> None:
    """Call prctl(2), with its unused arguments set to zero."""
    libc("prctl", option, first, second, 0, 0)


def memory_file() -> int:
    """Return the descriptor of a new in-memory file that can be sealed.

    Some builds of Python lack memfd_create, and so do some C libraries.
    """
    if hasattr(os, "memfd_create"):
        return os.memfd_create("memory", _SEALABLE_AND_NOT_INHERITED)
    if "memfd_create" in NUMBERS:
        return syscall("memfd_create", b"memory", _SEALABLE_AND_NOT_INHERITED)
    return libc("memfd_create", b"memory", _SEALABLE_AND_NOT_INHERITED)


def forbid_new_privileges() -> None:
    """Keep this thread and its children from gaining privileges. Landlock and seccomp need it."""
    prctl(38, 1)  # PR_SET_NO_NEW_PRIVS
