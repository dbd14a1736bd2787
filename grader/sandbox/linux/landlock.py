"""This module uses Landlock to limit the files that a thread and its children can use."""

import os
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from grader.sandbox.linux.syscalls import forbid_new_privileges, syscall

# the versions that added these
COVERS_TRUNCATION, COVERS_SIGNALS, COVERS_UNIX_SOCKETS = 3, 6, 9
_EXECUTE, _WRITE_FILE, _READ_FILE, _LIST = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE, _DEVICE_REQUESTS = 1 << 14, 1 << 15
_REACH_SOCKETS = 1 << 16  # A program reaches those that it made itself even without this.
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _DEVICE_REQUESTS
_RIGHTS_BY_VERSION = (0, 13, 14, 15, 15, 16, 16, 16, 16, 17)  # how many rights each has
_TCP, _ABSTRACT_SOCKETS_AND_SIGNALS = 3, 3
_PATH_BENEATH = 1
_LISTED_BY_PYTHON = ("site-packages", "dist-packages")


def version() -> int:
    """Return the version of the kernel's Landlock interface, or 0 if it has none."""
    try:
        return syscall("landlock_create_ruleset", None, 0, 1)
    except OSError:
        return 0


def restrict(
    version: int, readable: Iterable[Path], hidden: Iterable[Path], writable: Iterable[Path]
) -> None:
    """Limit this thread, and all that it starts, to these paths. This cannot be undone."""
    handled = (1 << _RIGHTS_BY_VERSION[version]) - 1
    network = _TCP if version >= 4 else 0
    scopes = _ABSTRACT_SOCKETS_AND_SIGNALS if version >= COVERS_SIGNALS else 0
    attributes = struct.pack("QQQ", handled, network, scopes)
    ruleset = syscall("landlock_create_ruleset", attributes, len(attributes), 0)
    try:
        secrets = set(hidden)
        above_secrets = {parent for path in secrets for parent in path.parents}
        for top in readable:
            for path, rights in _read_rules(top, secrets, above_secrets):
                _grant(ruleset, path, rights)
        for path in writable:
            _grant(ruleset, path, handled & ~(_MAKE_DEVICES | _REACH_SOCKETS))
        forbid_new_privileges()
        syscall("landlock_restrict_self", ruleset, 0)
    finally:
        os.close(ruleset)


def _read_rules(path: Path, secrets: set[Path], above: set[Path]) -> Iterator[tuple[Path, int]]:
    """Yield the paths and rights that allow reading under `path`, except for the secrets.

    A right on a folder cannot be taken back further down, so a secret's neighbours are granted one
    by one.
    """
    if path in secrets or os.path.islink(path):
        return
    if path not in above:
        yield path, _EXECUTE | _READ_FILE | _LIST
        return
    if path.name in _LISTED_BY_PYTHON:
        yield path, _LIST
    with suppress(PermissionError):
        for inner in list(path.iterdir()):
            yield from _read_rules(inner, secrets, above)


def _grant(ruleset: int, path: Path, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except (FileNotFoundError, PermissionError):
        return
    try:
        rule = struct.pack("=Qi", rights if path.is_dir() else rights & _FOR_FILES, descriptor)
        syscall("landlock_add_rule", ruleset, _PATH_BENEATH, rule, 0)
    finally:
        os.close(descriptor)
