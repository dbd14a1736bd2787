"""Unpacking zip and tar archives: regular files only, and only inside the target folder."""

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
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError, RuntimeError),
)
_ENCRYPTED = 0x1
_ENVIRONMENTS = (("venv",), (".venv",), ("env",))  # Any other at the top may be a student's folder.
_DEEPEST = 40


class LeftOut(NamedTuple):
    parts: tuple[str, ...]
    reason: str
    lost: bool  # a real file is missing, as opposed to one that was refused
    is_too_much: bool = False  # The reason is then a sentence about its whole submission.


class _Member(NamedTuple):
    name: str
    kind: str  # "file", "folder", or what is wrong with it
    executable: bool
    open: Callable[[], IO[bytes] | None]
    size: int  # Neither format yields more than it declares.
    must_be_read_past: bool = False  # to list the next


def archive_suffix(name: str) -> str:
    return next((suffix for suffix in _SUFFIXES if name.lower().endswith(suffix)), "")


def unpack(archive: Path, target: Path, budget: Budget, for_a_class: bool = False) -> list[LeftOut]:
    """In a class, each entry also has a submission's budget, and passing that stops no other."""
    left_out: list[LeftOut] = []
    folders: set[tuple[str, ...]] = set()
    shares: dict[tuple[str, ...], Budget | None] = {}
    with archive.open("rb") as file, ExitStack() as stack:
        try:
            members = _wanted(_members(file, stack), budget)
            depth = 1 + _wrapping([parts for parts, _ in members]) if for_a_class else 0
            for parts, member in members:
                share = shares.setdefault(parts[:depth], Budget() if for_a_class else budget)
                if not share or (member.kind == "folder" and parts in folders):
                    continue
                folders.add(parts if member.kind == "folder" else parts[:-1])
                try:
                    share.count_file()
                    share.require_room(member.size)
                    left_out += filter(None, [_extract(member, parts, target, share)])
                except Unrunnable as excess:
                    if not for_a_class:
                        raise
                    shares[parts[:depth]] = None
                    left_out.append(LeftOut(parts, excess.reason, lost=False, is_too_much=True))
                if for_a_class and shares[parts[:depth]]:
                    budget.spend(member.size)
        except _DAMAGE as error:
            _raise_if_ours(error)
            raise Unrunnable(f"The archive {archive.name} is damaged. Pack it again.") from None
    return left_out


def _wanted(members: Iterator[_Member], budget: Budget) -> list[tuple[tuple[str, ...], _Member]]:
    """Less junk and virtual environments. The folder around those may be all that a student has."""
    listed = []
    for member in members:
        budget.count_listed(member.size if member.must_be_read_past else 0)
        names = member.name.replace("\\", "/").split("/")
        listed.append((tuple(name for name in names if name.strip() and name != "."), member))
    generated = {parts[:-1] for parts, _ in listed if parts[2:] and parts[-1] in GENERATED_MARKS}
    generated |= {p[:-1] for p, _ in listed if p[:-1] in _ENVIRONMENTS and p[-1] in GENERATED_MARKS}
    wanted = []
    for whole, member in listed:
        ends = (n for n, part in enumerate(whole) if is_junk(part) or whole[: n + 1] in generated)
        parts = whole[: next(ends, None)]
        if parts:
            wanted.append(
                (parts, member if parts == whole else member._replace(kind="folder", size=0))
            )
    return wanted


def _wrapping(paths: list[tuple[str, ...]]) -> int:
    """How many folders lie around a whole class."""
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
        return LeftOut(parts, "its path leads outside the archive", lost=False)
    if len(parts) > _DEEPEST:
        return LeftOut(parts, "it is nested too deeply", lost=True)
    if member.kind not in ("file", "folder"):
        return LeftOut(parts, f"it is {member.kind}", lost=member.kind != "a link")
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
    except _DAMAGE as error:
        _raise_if_ours(error)
        return LeftOut(parts, "it cannot be unpacked", lost=True)
    return LeftOut(parts, "a later entry has the same name", lost=False) if replaces else None


def _raise_if_ours(error: Exception) -> None:
    """A full or failing disk is not a damaged archive."""
    ours = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.EROFS)
    if isinstance(error, OSError) and error.errno in ours:
        raise error


def _members(file: IO[bytes], stack: ExitStack) -> Iterator[_Member]:
    """Go by content, not name. Tar comes first, since one that holds a zip passes for a zip."""
    if tarfile.is_tarfile(file):
        tar = stack.enter_context(tarfile.open(fileobj=file, encoding="utf-8"))  # noqa: SIM115
        for info in tar:
            kind = "file" if info.isfile() else "folder" if info.isdir() else "a link"
            opener = partial(tar.extractfile, info)
            yield _Member(info.name, kind, bool(info.mode & 0o100), opener, info.size, True)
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
