"""This module lists and opens the members of zip, tar and 7z archives."""

import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from grader.core.errors import GraderFault, Unrunnable
from grader.sandbox.scratch import scratch_folder
from grader.submissions.zip_names import names_of

_READABLE_SUFFIXES = (
    *(".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tbz2", ".txz", ".tar"),
    *(".zip", ".jar", ".7z"),
)
_OTHER_SUFFIXES = (".rar", ".zipx", ".tar.zst", ".zst", ".gz", ".bz2", ".xz", ".cab", ".dmg")
_SEVEN_ZIP_START, _RAR_START = b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07"
_ENCRYPTED = 0x1
_LOCKED = "locked with a password"
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


class UnreadableArchive(GraderFault):
    """This error means that an archive may well be sound, but its format cannot be read here."""

    def __init__(self, name: str) -> None:
        self.reason = f"The archive {name} is in a format that the grader cannot read."
        super().__init__(f"{self.reason} Unpack it, or pack it as a zip, and run this again.")


class Member(NamedTuple):
    """A `Member` is one entry of an archive."""

    name: str
    kind: str  # "file", "folder", or what is wrong with it
    executable: bool
    open: Callable[[], IO[bytes] | None]
    size: int  # No format yields more than it declares.
    must_be_read_past: bool = False  # A tar must read through this member to list the next.


def archive_suffix(name: str) -> str:
    """Return the archive extension of a file name, such as ".tar.gz", or "" if it has none."""
    suffixes = _READABLE_SUFFIXES + _OTHER_SUFFIXES
    return next((suffix for suffix in suffixes if name.lower().endswith(suffix)), "")


def list_members(file: BinaryIO, name: str, stack: ExitStack) -> Iterator[Member]:
    """List an archive's members, telling its format by content and not by name.

    Zip is tried last, since any archive that holds a zip may also pass for one.
    """
    start = file.read(len(_RAR_START))
    file.seek(0)
    if start == _SEVEN_ZIP_START:
        return _seven_zip_members(file, name, stack)
    if tarfile.is_tarfile(file):
        return _tar_members(file, stack)
    is_other = archive_suffix(name) in _OTHER_SUFFIXES
    if start == _RAR_START or (is_other and not start.startswith(b"PK")):
        raise UnreadableArchive(name)
    return _zip_members(file, name, stack)


def _tar_members(file: BinaryIO, stack: ExitStack) -> Iterator[Member]:
    tar = stack.enter_context(tarfile.open(fileobj=file, encoding="utf-8"))  # noqa: SIM115
    for info in tar:
        kind = "file" if info.isfile() else "folder" if info.isdir() else "a link"
        executable = bool(info.mode & 0o100)
        opener = partial(tar.extractfile, info)
        yield Member(info.name, kind, executable, opener, info.size, must_be_read_past=True)


def _zip_members(file: BinaryIO, name: str, stack: ExitStack) -> Iterator[Member]:
    archive = stack.enter_context(zipfile.ZipFile(file))

    def open_file(entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.compress_type not in _ZIP_METHODS:
            raise UnreadableArchive(name)
        return archive.open(entry)

    for entry, path in zip(archive.infolist(), names_of(archive.infolist()), strict=True):
        mode = entry.external_attr >> 16
        kind = "folder" if path.endswith(("/", "\\")) else "file"
        if stat.S_ISLNK(mode):
            kind = "a link"
        elif entry.flag_bits & _ENCRYPTED:
            kind = _LOCKED
        yield Member(path, kind, bool(mode & 0o100), partial(open_file, entry), entry.file_size)


def _seven_zip_members(file: BinaryIO, name: str, stack: ExitStack) -> Iterator[Member]:
    """List a 7z archive. Its files are compressed as one, so the first read unpacks them all."""
    try:
        import py7zr
    except ImportError:  # A student pack does without it.
        raise UnreadableArchive(name) from None

    @contextmanager
    def errors_translated() -> Iterator[None]:
        try:
            yield
        except py7zr.UnsupportedCompressionMethodError:
            raise UnreadableArchive(name) from None
        except py7zr.PasswordRequired:
            raise Unrunnable(f"The archive {name} is {_LOCKED}. Pack it without one.") from None
        except OSError:
            raise
        except Exception as error:  # Each of its decoders has errors of its own.
            raise ValueError from error

    with errors_translated():
        archive = stack.enter_context(py7zr.SevenZipFile(file))
        entries = list(archive.files)
    links = {entry.filename for entry in entries if entry.is_symlink or entry.is_junction}
    paths = {entry.filename for entry in entries if not entry.is_directory} - links
    paths = {path for path in paths if ".." not in path.split("/")}

    @cache
    def unpacked() -> Path:
        folder = stack.enter_context(scratch_folder())
        with errors_translated():
            archive.extract(folder, paths)
        return folder

    def open_file(path: str) -> IO[bytes]:
        return (unpacked() / path.lstrip("/")).open("rb")

    plain = _LOCKED if archive.needs_password() else "file"
    for entry in entries:
        kind = "a link" if entry.filename in links else "folder" if entry.is_directory else plain
        executable = bool((entry.posix_mode or 0) & 0o100)
        opener, size = partial(open_file, entry.filename), entry.uncompressed
        yield Member(entry.filename, kind, executable, opener, size, must_be_read_past=True)
