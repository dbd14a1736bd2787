"""This module unpacks zip and tar archives: regular files only, and only inside the target."""

import errno
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from grader.core.errors import Unrunnable
from grader.submissions.budget import Budget
from grader.submissions.junk import GENERATED_MARKS, is_junk
from grader.submissions.zip_names import names_of

_SUFFIXES = (".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".zip")
_DAMAGE_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    RuntimeError,
)
_ENCRYPTED = 0x1
# At the top of an archive, a folder with any other name may be a student's.
_ENVIRONMENTS = (("venv",), (".venv",), ("env",))
_MAX_DEPTH = 40


class LeftOut(NamedTuple):
    """A `LeftOut` names an entry of an archive that was not unpacked, and says why."""

    parts: tuple[str, ...]
    reason: str
    is_lost: bool  # True if a real file is missing, and False if the entry was refused.
    is_over_budget: bool = False  # If True, `reason` is a sentence about the whole submission.


class _Member(NamedTuple):
    name: str
    kind: str  # "file", "folder", or what is wrong with it
    executable: bool
    open: Callable[[], IO[bytes] | None]
    size: int  # Neither format yields more than it declares.
    must_be_read_past: bool = False  # A tar must read through this member to list the next.


def archive_suffix(name: str) -> str:
    """Return the archive extension of a file name, such as ".tar.gz", or "" if it has none."""
    return next((suffix for suffix in _SUFFIXES if name.lower().endswith(suffix)), "")


def unpack(archive: Path, target: Path, budget: Budget, for_a_class: bool = False) -> list[LeftOut]:
    """Unpack an archive into `target`, and return the entries that were left out.

    With `for_a_class`, each student's entry also has a budget of its own. A student who exceeds it
    does not stop the others.
    """
    left_out: list[LeftOut] = []
    folders: set[tuple[str, ...]] = set()
    budgets: dict[tuple[str, ...], Budget | None] = {}
    with archive.open("rb") as file, ExitStack() as stack:
        try:
            members = _wanted_members(_members(file, stack), budget)
            depth = 1 + _count_wrappers([parts for parts, _ in members]) if for_a_class else 0
            for parts, member in members:
                own_budget = budgets.setdefault(parts[:depth], Budget() if for_a_class else budget)
                if not own_budget or (member.kind == "folder" and parts in folders):
                    continue
                folders.add(parts if member.kind == "folder" else parts[:-1])
                try:
                    own_budget.count_file()
                    own_budget.require_room(member.size)
                    if omitted := _extract(member, parts, target, own_budget):
                        left_out.append(omitted)
                except Unrunnable as excess:
                    if not for_a_class:
                        raise
                    budgets[parts[:depth]] = None
                    left_out.append(
                        LeftOut(parts, excess.reason, is_lost=False, is_over_budget=True)
                    )
                if for_a_class and budgets[parts[:depth]]:
                    budget.spend(member.size)
        except _DAMAGE_ERRORS as error:
            _raise_if_disk_error(error)
            raise Unrunnable(f"The archive {archive.name} is damaged. Pack it again.") from None
    return left_out


def _wanted_members(
    members: Iterator[_Member], budget: Budget
) -> list[tuple[tuple[str, ...], _Member]]:
    """Return each member with its path, leaving out junk and virtual environments.

    The folder around those is kept, since it may be all that a student handed in.
    """
    listed = []
    for member in members:
        budget.count_listed(member.size if member.must_be_read_past else 0)
        names = member.name.replace("\\", "/").split("/")
        listed.append((tuple(name for name in names if name.strip() and name != "."), member))
    generated = {
        parts[:-1] for parts, _ in listed if len(parts) > 2 and parts[-1] in GENERATED_MARKS
    }
    generated |= {
        parts[:-1]
        for parts, _ in listed
        if parts[:-1] in _ENVIRONMENTS and parts[-1] in GENERATED_MARKS
    }
    wanted = []
    for whole, member in listed:
        ends = (n for n, part in enumerate(whole) if is_junk(part) or whole[: n + 1] in generated)
        parts = whole[: next(ends, None)]
        if parts:
            wanted.append(
                (parts, member if parts == whole else member._replace(kind="folder", size=0))
            )
    return wanted


def _count_wrappers(paths: list[tuple[str, ...]]) -> int:
    """Count the folders that wrap a whole class."""
    depth = 0
    while True:
        inner = {parts[: depth + 1] for parts in paths if len(parts) > depth + 1}
        beside = {parts[: depth + 1] for parts in paths if len(parts) == depth + 1} - inner
        if len(inner) != 1 or any(not parts[-1].lower().startswith("readme") for parts in beside):
            return depth
        depth += 1


def _extract(
    member: _Member, parts: tuple[str, ...], target: Path, budget: Budget
) -> LeftOut | None:
    if ".." in parts:
        return LeftOut(parts, "its path leads outside the archive", is_lost=False)
    if len(parts) > _MAX_DEPTH:
        return LeftOut(parts, "it is nested too deeply", is_lost=True)
    if member.kind not in ("file", "folder"):
        return LeftOut(parts, f"it is {member.kind}", is_lost=member.kind != "a link")
    path = target.joinpath(*parts)
    replaces = member.kind == "file" and os.path.isfile(path)
    try:
        if member.kind == "folder":
            path.mkdir(parents=True, exist_ok=True)
        elif stream := member.open():
            with stream:
                budget.copy(stream, path)
            if member.executable:
                path.chmod(0o700)
    except _DAMAGE_ERRORS as error:
        _raise_if_disk_error(error)
        return LeftOut(parts, "it cannot be unpacked", is_lost=True)
    return LeftOut(parts, "a later entry has the same name", is_lost=False) if replaces else None


def _raise_if_disk_error(error: Exception) -> None:
    """Raise the error again if the disk is full or failing: the archive is not at fault."""
    disk_errors = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.EROFS)
    if isinstance(error, OSError) and error.errno in disk_errors:
        raise error


def _members(file: IO[bytes], stack: ExitStack) -> Iterator[_Member]:
    """List an archive's members, telling its format by content and not by name.

    Tar is tried first, since a tar that holds a zip also passes for a zip.
    """
    if tarfile.is_tarfile(file):
        tar = stack.enter_context(tarfile.open(fileobj=file, encoding="utf-8"))  # noqa: SIM115
        for info in tar:
            kind = "file" if info.isfile() else "folder" if info.isdir() else "a link"
            executable = bool(info.mode & 0o100)
            opener = partial(tar.extractfile, info)
            yield _Member(info.name, kind, executable, opener, info.size, must_be_read_past=True)
        return
    archive = stack.enter_context(zipfile.ZipFile(file))
    for entry, name in zip(archive.infolist(), names_of(archive.infolist()), strict=True):
        mode = entry.external_attr >> 16
        kind = "folder" if name.endswith(("/", "\\")) else "file"
        if stat.S_ISLNK(mode):
            kind = "a link"
        elif entry.flag_bits & _ENCRYPTED:
            kind = "locked with a password"
        yield _Member(name, kind, bool(mode & 0o100), partial(archive.open, entry), entry.file_size)
