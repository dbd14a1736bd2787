"""This module builds the file system that a program sees: read-only, except its scratch folder."""

import os
import re
from pathlib import Path

from grader.core.build import Access
from grader.sandbox.environment import USER
from grader.sandbox.linux.syscalls import libc
from grader.sandbox.workspace import MOST_FILES, Workspace

HOME, SHARED_MEMORY = Path("/tmp"), Path("/dev/shm")
DEVICES = tuple(Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom"))
_STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_EXECUTE, _REMOUNT = 1, 2, 4, 8, 32
_BIND, _RECURSIVE, _PRIVATE = 1 << 12, 1 << 14, 1 << 18
_NO_SETUID_OR_DEVICES = _NO_SETUID | _NO_DEVICES
_OWN_ROOT_AND_FOLDER = 0x200  # CLONE_FS
_PAGE, _SLACK = os.sysconf("SC_PAGE_SIZE"), 16 << 20


def prepare(folder: Path) -> None:
    """Separate this mount namespace from the host's. Raise OSError if mounts do not work in it."""
    libc("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)
    libc("mount", "proc", "/proc", "proc", _NO_SETUID_OR_DEVICES | _NO_EXECUTE, None)
    scratch = Workspace(make_tmpfs(make_tmpfs(folder) / "scratch"))
    MountTree(folder / "trial", Access(readable=(Path("/etc").resolve(),)), scratch)
    os.chroot("/")


def make_tmpfs(folder: Path) -> Path:
    """Create `folder` as an empty file system in memory, and return it."""
    folder.mkdir()
    _mount_empty(folder, f"nr_inodes={4 * MOST_FILES}")
    return folder


class MountTree:
    """A `MountTree` is a root folder that holds only what a program may see."""

    def __init__(self, root: Path, access: Access, workspace: Workspace) -> None:
        self._root, self._workspace, self._cap = root, workspace, 0
        self._host_mounts = _mount_points()
        self._blanks: list[Path] = []
        self._mount_blank(Path("/"))
        self._show(Path("/proc"))
        for device in filter(Path.exists, DEVICES):
            self._show(device)
        for name, number in _STREAMS.items():
            self._inside(Path("/dev", name)).symlink_to(f"/proc/self/fd{number}")
        self._share(workspace.home, HOME, access, workspace)
        self._share(workspace.root / "shm", SHARED_MEMORY, access, workspace)
        for path in filter(os.path.exists, sorted((*access.readable, *access.hidden))):
            if path in access.readable:
                self._show(path)
            else:
                self._hide(path)
        for link in filter(os.path.islink, access.links):
            if not os.path.lexists(inside := self._inside(link)):
                inside.parent.mkdir(parents=True, exist_ok=True)
                inside.symlink_to(link.readlink())
        self._add_account("passwd", f"{USER}:x:{os.getuid()}:{os.getgid()}::{HOME}:/bin/sh")
        self._add_account("group", f"{USER}:x:{os.getgid()}:")
        for blank in self._blanks:
            _make_read_only(blank)

    def enter(self) -> None:
        """Make the tree the root folder of this thread and all that it starts.

        A process without capabilities cannot leave it.
        """
        libc("unshare", _OWN_ROOT_AND_FOLDER)
        os.chroot(self._root)
        os.chdir("/")

    def cap(self, size: int) -> None:
        """Cap the scratch folder a little above `size`, so that the meter sees `size` exceeded."""
        workspace = self._workspace
        size += workspace.given_bytes + workspace.given_files * _PAGE + _SLACK
        if size != self._cap:
            libc(
                "mount",
                None,
                workspace.root,
                None,
                _REMOUNT | _NO_SETUID_OR_DEVICES,
                f"size={size}",
            )
            self._cap = size

    def _inside(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _mount_blank(self, path: Path) -> None:
        self._inside(path).mkdir(parents=True, exist_ok=True)
        _mount_empty(self._inside(path))
        self._blanks.append(self._inside(path))

    def _bind(self, source: Path, path: Path) -> None:
        target = self._inside(path)
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                target.mkdir()
            else:
                target.touch()
        libc("mount", source, target, None, _BIND | _RECURSIVE, None)

    def _show(self, path: Path) -> None:
        self._bind(path, path)
        mounts_below = [mount for mount in self._host_mounts if path in mount.parents]
        for mount in sorted({path, *mounts_below}):
            if os.path.exists(self._inside(mount)):
                _make_read_only(self._inside(mount))

    def _hide(self, path: Path) -> None:
        if path.is_dir():
            self._mount_blank(path)
        else:  # A device cannot be opened where devices are forbidden.
            self._bind(Path(os.devnull), path)
            _make_read_only(self._inside(path), _NO_DEVICES)

    def _add_account(self, table: str, line: str) -> None:
        """Add a line to the program's copy of /etc/passwd or /etc/group.

        The program's user id may have no account, or one that only a network service knows.
        """
        path, copy = Path("/etc", table).resolve(), self._root.with_name(table)
        if self._inside(path).is_file():
            copy.write_bytes(f"{line}\n".encode() + path.read_bytes())
            self._bind(copy, path)
            _make_read_only(self._inside(path))

    def _share(self, scratch: Path, path: Path, access: Access, workspace: Workspace) -> None:
        """Mount a scratch folder at `path`. A toolchain under the host's `path` stays visible."""
        scratch.mkdir(exist_ok=True)
        workspace.permanent_paths.add(str(scratch))
        self._bind(scratch, path)
        within = [shown for shown in (*access.readable, *access.links) if path in shown.parents]
        for name in {shown.relative_to(path).parts[0] for shown in within}:
            workspace.permanent_paths.add(str(scratch / name))
            if path / name not in within:
                self._mount_blank(path / name)


def _mount_empty(folder: Path, options: str = "mode=755") -> None:
    libc("mount", "tmpfs", folder, "tmpfs", _NO_SETUID_OR_DEVICES, options)


def _make_read_only(mount: Path, extra_flags: int = 0) -> None:
    # A user namespace may not drop a restriction that the host's mount has.
    flags = os.statvfs(mount).f_flag & (_NO_SETUID | _NO_DEVICES | _NO_EXECUTE | _READ_ONLY)
    if extra_flags or not flags & _READ_ONLY:
        libc("mount", None, mount, None, _REMOUNT | _BIND | _READ_ONLY | flags | extra_flags, None)


def _mount_points() -> list[Path]:
    fields = (
        line.split(b" ")[4] for line in Path("/proc/self/mountinfo").read_bytes().splitlines()
    )
    unescaped = (re.sub(rb"\\(\d{3})", lambda m: bytes([int(m[1], 8)]), raw) for raw in fields)
    return [Path(os.fsdecode(name)) for name in unescaped]
