"""This module makes the scratch copy of a submission."""

import os
import shutil
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

from grader.core.errors import GraderFault, Unrunnable
from grader.core.submission import Submission
from grader.core.text import escape
from grader.sandbox.scratch import is_real_folder, remove, scratch_folder
from grader.submissions.archive_formats import UnreadableArchive, archive_suffix
from grader.submissions.archives import unpack
from grader.submissions.budget import Budget
from grader.submissions.junk import (
    CACHE_MARK,
    ENVIRONMENT_MARK,
    is_backup,
    is_document,
    is_generated,
    is_junk,
    is_report,
)

_ARCHIVE_LEVELS = 3
_MAX_DEPTH = 40


class Stager:
    """A `Stager` copies one submission, and records in `notes` what it leaves out or unpacks."""

    def __init__(
        self, submission: Submission, target: Path, notes: list[str], packages: Container[str]
    ) -> None:
        """Pass in `packages` the names of the folders that are imported, and so are no wrappers."""
        self._packages = packages
        self._source = submission.path.resolve()
        self._name = submission.path.name
        self._parts, self._refusal = submission.parts, submission.refusal
        self._leave_out = submission.leave_out
        self._is_from_platform = submission.is_from_platform
        self._target = target
        self._notes = notes
        self._budget = Budget()
        self._levels = 0

    def copy(self) -> Path:
        """Copy the submission. Return the program's folder, inside any that only wrap it."""
        self._target.mkdir()
        if self._refusal:
            raise Unrunnable(self._refusal)
        try:
            self._copy_all()
        except PermissionError as error:
            name = self._name_of(Path(error.filename or self._source))
            raise GraderFault(
                f"{name} could not be read: {error.strerror}. "
                "Make it and its folder readable, then run this again."
            ) from None
        return _program_folder(self._target, self._packages)

    def _name_of(self, path: Path) -> str:
        """Return a path as the student knows it, without the folders of this machine."""
        is_inside = self._source in path.parents
        return escape(path.relative_to(self._source).as_posix() if is_inside else path.name)

    def _copy_all(self) -> None:
        if self._parts:
            for part in self._parts:
                self._copy_part(part.source.resolve(), self._target / part.name)
        elif self._source.is_dir():
            self._copy_folder(self._source, self._source, self._target)
        elif not self._source.is_file():
            raise Unrunnable(f"{self._name} is neither a file nor a folder.")
        elif archive_suffix(self._name):
            self._levels = 1
            self._unpack(self._source, self._target)
        else:
            self._copy_file(self._source, self._target / self._name)

    def unpack_inner_archives(self) -> Path | None:
        """Unpack the next level of archives, and return the program's folder as `copy` does.

        Return None if there are no archives.
        """
        archives = archives_under(self._target)
        if not archives:
            return None
        self._levels += 1
        if self._levels > _ARCHIVE_LEVELS:
            raise Unrunnable("It has more than three levels of archives. Pack the files once.")
        for relative in archives:
            archive = self._target / relative
            folder = archive.with_name(archive.name[: -len(archive_suffix(archive.name))] or "_")
            while os.path.lexists(folder):
                folder = folder.with_name(f"{folder.name}_")
            self._unpack(archive, folder)
            archive.unlink()
            self._notes.append(f"Unpacked {relative}.")
        return _program_folder(self._target, self._packages)

    def merge_archives(self, root: Path) -> None:
        """Unpack archives that were uploaded to a platform along with loose files, which stay."""
        if not self._is_from_platform:
            return
        for archive in sorted(path for path in root.iterdir() if is_packed_work(path)):
            with suppress(Unrunnable, UnreadableArchive), scratch_folder() as folder:
                if archive.is_file():
                    self._unpack(archive, folder)
                    for path in _program_folder(folder, self._packages).iterdir():
                        if not os.path.lexists(root / path.name):
                            shutil.move(path, root / path.name)
                    archive.unlink()
                    self._notes.append(f"Unpacked {archive.name} beside the other files.")

    def _unpack(self, archive: Path, folder: Path) -> None:
        for parts, reason, is_lost, _ in unpack(archive, folder, self._budget):
            if is_lost:
                raise Unrunnable(f"{'/'.join(parts)} in {archive.name} is unusable: {reason}.")
            self._notes.append(f"Left out {'/'.join(parts)}: {reason}.")

    def _copy_part(self, source: Path, target: Path) -> None:
        self._budget.count_file()
        if source.is_dir():
            target.mkdir(exist_ok=True)
            self._copy_folder(source, source, target)
        elif source.is_file():
            self._copy_file(source, target)
        else:
            self._notes.append(f"Left out {target.name}: it is neither a file nor a folder.")

    def _copy_folder(self, folder: Path, top: Path, target: Path) -> None:
        for path in sorted(folder.iterdir()):
            relative = path.relative_to(top)
            # The scratch folder lies inside the submission when that is, say, /tmp.
            if path in self._leave_out or self._target.is_relative_to(path):
                continue
            if is_junk(path.name) or (path.is_dir() and is_generated(path)):
                continue
            self._budget.count_file()
            if len(relative.parts) > _MAX_DEPTH:
                raise Unrunnable("Its folders are nested too deeply.")
            if path.is_symlink() and not self._leads_to_own_file(path, top):
                self._notes.append(f"Left out {relative}: it is a link.")
            elif path.is_file():
                self._copy_file(path, target / relative)
            elif not path.is_dir():
                self._notes.append(f"Left out {relative}: it is neither a file nor a folder.")
            elif not is_report(path):
                (target / relative).mkdir(exist_ok=True)
                self._copy_folder(path, top, target)

    def _leads_to_own_file(self, link: Path, top: Path) -> bool:
        real = Path(os.path.realpath(link))
        foreign = any(real.is_relative_to(path) for path in self._leave_out)
        return real.is_relative_to(top) and os.path.isfile(real) and not foreign

    def _copy_file(self, source: Path, target: Path) -> None:
        self._budget.require_room(source.stat().st_size)
        with source.open("rb") as stream:
            self._budget.copy(stream, target)
        if source.stat().st_mode & 0o100:
            target.chmod(0o700)


def _program_folder(folder: Path, packages: Container[str]) -> Path:
    """Remove the virtual environments that hold no work, and look inside wrapper folders."""
    for mark in list(folder.glob(f"*/**/{ENVIRONMENT_MARK}")):
        names = {path.name for path in files_under(mark.parent)}
        if names and names <= {ENVIRONMENT_MARK, CACHE_MARK, ".lock"}:
            shutil.rmtree(mark.parent)
    while True:
        inside = [path for path in folder.iterdir() if not (is_document(path) or is_backup(path))]
        if len(inside) != 1 or not inside[0].is_dir():
            return folder
        name = inside[0].name
        is_module = (inside[0] / f"{name}.py").exists() and not (inside[0] / "__init__.py").exists()
        if name in packages and not (is_module or (inside[0] / name).is_dir()):
            return folder
        folder = inside[0]


def files_under(folder: Path) -> list[Path]:
    """Return the relative paths of the files in a folder, skipping installed dependencies."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if name != "node_modules" and not is_generated(Path(parent, name))
        ]
        found += [Path(parent, name).relative_to(folder) for name in names]
    return sorted(found)


def archives_under(folder: Path) -> list[Path]:
    """Return the relative paths of the archives in a folder, at any depth."""
    return [path for path in files_under(folder) if archive_suffix(path.name)]


def is_packed_work(path: Path) -> bool:
    """Return True for an archive that may hold work, though source code lies beside it."""
    return archive_suffix(path.name) not in ("", ".jar")  # A jar is then a library.


def copy_support_files(
    folder: Path, support: Iterable[Path], withheld: Container[Path]
) -> list[Path]:
    """Copy support files in, in place of any of the same name, and return their new paths."""
    copied = []
    for source in support:
        for inner in files_under(source) if source.is_dir() else [Path()]:
            if (source / inner).resolve() in withheld:
                continue
            relative = source.name / inner
            write_over(folder, relative, (source / inner).read_bytes())
            (folder / relative).chmod(0o600 | (source / inner).stat().st_mode & 0o100)
            copied.append(relative)
    return copied


def write_over(folder: Path, relative: Path, content: bytes) -> None:
    """Write a file into a folder, in place of any file, folder or link that is in its way."""
    for parent in reversed(relative.parents[:-1]):
        if not is_real_folder(folder / parent):
            remove(folder / parent)
            (folder / parent).mkdir()
    remove(folder / relative)
    (folder / relative).write_bytes(content)
