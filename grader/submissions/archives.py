"""This module unpacks archives: regular files only, and only inside the target."""

import errno
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import Unrunnable
from grader.submissions.archive_formats import (
    Member,
    UnreadableArchive,
    list_members,
)
from grader.submissions.budget import Budget
from grader.submissions.junk import ACTIVATE, CACHE_MARK, ENVIRONMENT_MARK, is_generated, is_junk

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
# At the top of a class's archive, a folder with any other name may be a student's.
_ENVIRONMENTS = (("venv",), (".venv",), ("env",))
_MAX_DEPTH = 40
_NOT_ON_WINDOWS = re.compile(r'[\0-\x1f:*?"<>|]|[. ]\Z')
_DEVICE = re.compile(r"\A(?:con|prn|aux|nul|(?:com|lpt)\d)(?= *(?:\.|\Z))", re.IGNORECASE)


class LeftOut(NamedTuple):
    """A `LeftOut` names an entry of an archive that was not unpacked, and says why."""

    parts: tuple[str, ...]
    reason: str
    is_lost: bool  # True if a real file is missing, and False if the entry was refused.
    is_over_budget: bool = False  # If True, `reason` is a sentence about the whole submission.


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
            members = _wanted_members(list_members(file, archive.name, stack), budget, for_a_class)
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
                except UnreadableArchive:
                    if not for_a_class:
                        raise
                    left_out.append(LeftOut(parts, "it cannot be unpacked", is_lost=True))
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
    members: Iterator[Member], budget: Budget, for_a_class: bool
) -> list[tuple[tuple[str, ...], Member]]:
    """Return each member with its path, leaving out junk and generated folders.

    The folder around those is kept, since it may be all that a student handed in.
    """
    listed = []
    for member in members:
        budget.count_listed(member.size if member.must_be_read_past else 0)
        names = member.name.replace("\\", "/").split("/")
        parts = tuple(_allowed_here(name) for name in names if name.strip() and name != ".")
        listed.append((parts, member))
    marks = {
        Path(*parts)
        for parts, _ in listed
        if parts[-1:] in ((ENVIRONMENT_MARK,), (ACTIVATE,))
        or (parts[-1:] == (CACHE_MARK,) and len(parts) > 2)
    }

    @cache
    def is_unwanted(parts: tuple[str, ...]) -> bool:
        if for_a_class and parts in _ENVIRONMENTS:
            return Path(*parts, ENVIRONMENT_MARK) in marks
        return is_junk(parts[-1]) or bool(marks and is_generated(Path(*parts), marks.__contains__))

    wanted = []
    for whole, member in listed:
        ends = (n for n in range(min(len(whole), _MAX_DEPTH + 1)) if is_unwanted(whole[: n + 1]))
        parts = whole[: next(ends, None)]
        if parts:
            wanted.append(
                (parts, member if parts == whole else member._replace(kind="folder", size=0))
            )
    return wanted


def _allowed_here(name: str) -> str:
    """Return a name with an underscore in place of, or after, each part that Windows forbids."""
    if sys.platform != "win32" or name == "..":
        return name
    return _DEVICE.sub(r"\g<0>_", _NOT_ON_WINDOWS.sub("_", name))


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
    member: Member, parts: tuple[str, ...], target: Path, budget: Budget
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
