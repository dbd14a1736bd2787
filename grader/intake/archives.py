"""Unpacking zip and tar archives: regular files only, and only inside the target folder."""

import errno
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import IO, NamedTuple

from grader.errors import Unrunnable
from grader.intake.budget import Budget
from grader.intake.junk import is_junk

_SUFFIXES = (".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".zip")
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError, RuntimeError),
)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DEEPEST = 40


class LeftOut(NamedTuple):
    parts: tuple[str, ...]
    reason: str
    lost: bool  # a real file is missing, as opposed to one that was refused


class _Member(NamedTuple):
    name: str
    kind: str  # "file", "folder", or what is wrong with it
    executable: bool
    open: Callable[[], IO[bytes] | None]


def archive_suffix(name: str) -> str:
    return next((suffix for suffix in _SUFFIXES if name.lower().endswith(suffix)), "")


def unpack(archive: Path, target: Path, budget: Budget) -> list[LeftOut]:
    left_out = []
    folders: set[tuple[str, ...]] = set()
    with archive.open("rb") as file:
        try:
            for member in _members(file):
                parts = tuple(p for p in member.name.replace("\\", "/").split("/") if p.strip())
                whole = tuple(part for part in parts if part != ".")
                parts = tuple(takewhile(lambda part: not is_junk(part), whole))
                if parts != whole:  # The folder around junk may be all that a student has.
                    member = member._replace(kind="folder")
                if not parts or (member.kind == "folder" and parts in folders):
                    continue
                folders.add(parts if member.kind == "folder" else parts[:-1])
                budget.count_file()
                if problem := _extract(member, parts, target, budget):
                    left_out.append(problem)
        except _DAMAGE as error:
            _raise_if_ours(error)
            raise Unrunnable(f"The archive {archive.name} is damaged. Pack it again.") from None
    return left_out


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


def _members(file: IO[bytes]) -> Iterator[_Member]:
    """Go by content, not name. Tar comes first, since one that holds a zip passes for a zip."""
    if tarfile.is_tarfile(file):
        with tarfile.open(fileobj=file, encoding="utf-8") as tar:
            for info in tar:
                kind = "file" if info.isfile() else "folder" if info.isdir() else "a link"
                yield _Member(
                    info.name, kind, bool(info.mode & 0o100), partial(tar.extractfile, info)
                )
        return
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            mode = entry.external_attr >> 16
            kind = "folder" if entry.filename.endswith(("/", "\\")) else "file"
            if stat.S_ISLNK(mode):
                kind = "a link"
            elif entry.flag_bits & _ENCRYPTED:
                kind = "locked with a password"
            yield _Member(_zip_name(entry), kind, bool(mode & 0o100), partial(archive.open, entry))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return entry.filename.encode("cp437").decode()
    return entry.filename
