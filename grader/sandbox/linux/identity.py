"""This module sets a program's user and capabilities. Under root, programs get another user id."""

import os
import struct
from pathlib import Path

from grader.sandbox.linux.syscalls import forbid_new_privileges, libc, prctl

NOBODY = 65534
_DAC_OVERRIDE, _DAC_READ_SEARCH, _FOWNER, _SETGID, _SETUID, _SETPCAP = 1, 2, 3, 6, 7, 8
_NEEDED = sum(1 << bit for bit in (_DAC_OVERRIDE, _FOWNER, _SETGID, _SETUID, _SETPCAP))
_UNUSED_IDS = range(0x70000000, 0x7F000000)  # above those of accounts and of containers
_PR_GET_SECUREBITS, _PR_SET_SECUREBITS, _KEEP_CAPABILITIES = 27, 28, 1 << 2
_PR_SET_KEEPCAPS = 8
_PR_CAP_AMBIENT, _IS_SET, _RAISE = 47, 1, 2
_CAPABILITY_FORMAT = 0x20080522


def _capabilities() -> int:
    status = Path("/proc/thread-self/status").read_bytes()
    return int(status.partition(b"\nCapEff:")[2].split()[0], 16)


def can_leave_root() -> bool:
    """Return True if this process is root, and is able to switch to another user id.

    Programs should not run as root: root is exempt from the process limit, and owns too many files
    even without its capabilities.
    """
    if os.geteuid() != 0 or _capabilities() & _NEEDED != _NEEDED:
        return False
    try:  # Some emulated Linux kernels lack these calls.
        prctl(_PR_GET_SECUREBITS, 0)
        prctl(_PR_CAP_AMBIENT, _IS_SET, _DAC_OVERRIDE)
    except OSError:
        return False
    maps = (Path("/proc/self", name) for name in ("uid_map", "gid_map"))
    return all(not path.exists() or path.read_text().split()[2] == "4294967295" for path in maps)


def unused_id() -> int:
    """Return a random user id from a range that accounts and containers do not use."""
    return _UNUSED_IDS[int.from_bytes(os.urandom(8)) % len(_UNUSED_IDS)]


def leave_root(user: int, files_are_guarded: bool) -> int:
    """Switch to another user id, but keep the capabilities.

    Return the one capability that programs need, since a toolchain may lie in root's private home.
    """
    prctl(_PR_SET_SECUREBITS, _KEEP_CAPABILITIES)
    _take_id(user)
    # _DAC_READ_SEARCH cannot start a tool that only root may run, but it cannot write either.
    if files_are_guarded or not _capabilities() & 1 << _DAC_READ_SEARCH:
        return _DAC_OVERRIDE
    return _DAC_READ_SEARCH


def leave_root_bare(user: int) -> None:
    """Switch to another user id, and keep the capabilities for this process only.

    Unlike `leave_root`, this uses no feature that an emulated Linux kernel may lack.
    """
    held = _capabilities()
    prctl(_PR_SET_KEEPCAPS, 1)
    _take_id(user)
    _set_capabilities(held & 0xFFFFFFFF, inheritable=0)


def _take_id(user: int) -> None:
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def _set_capabilities(held: int, inheritable: int) -> None:
    sets = struct.pack("6I", held, held, inheritable, 0, 0, 0)
    libc("capset", struct.pack("Ii", _CAPABILITY_FORMAT, 0), sets)


def drop_capabilities(but: int | None) -> None:
    """Drop all capabilities except `but`, for good, for this thread and all that it starts."""
    kept = 0 if but is None else 1 << but
    _set_capabilities(kept, inheritable=kept)
    if but is not None:
        prctl(_PR_CAP_AMBIENT, _RAISE, but)
    forbid_new_privileges()
