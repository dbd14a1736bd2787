"""This module writes an export to its folder. It overwrites only files of an earlier export."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.commands.export.bundle import RECORD, Bundle
from grader.core.errors import FileLocation, UserError
from grader.core.model import Suite
from grader.core.text import listing, quote
from grader.report.atomic_write import replace_files
from grader.suite.pack import decode_record


def digest(content: bytes) -> str:
    """Return a short hash of a file. It ignores line endings, which Git may have changed."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def require_apart_from_suite(suite: Suite, folder: Path) -> None:
    """Refuse a folder for students that contains the suite file or one of its programs."""
    real = folder.resolve()
    programs = (program.path for program in suite.own_programs)
    for path in (suite.path.resolve(), *programs, *filter(None, [suite.starter])):
        if path.is_relative_to(real):
            cause = f"this folder will be handed out to students, but it holds {quote(path.name)}."
            raise UserError(cause, "Name a folder of its own with -o.", FileLocation(folder))


def write_files(bundle: Bundle, folder: Path) -> None:
    """Write the bundle's files to a folder, and make its scripts executable."""
    replace_files(folder, bundle.files.items())
    for name in bundle.executable:
        (folder / name).chmod((folder / name).stat().st_mode | 0o111)


def replace_pack(bundle: Bundle, folder: Path) -> None:
    """Write a student pack, without overwriting a file that somebody else made or edited.

    Files that only the earlier pack had are removed, because they may belong to a case now hidden.
    """
    earlier = _earlier_files(folder)
    replaceable = {name for name in earlier if _digest_of(folder / name) == earlier[name]}
    if earlier:
        replaceable.add(RECORD)
    replaceable |= {
        name for name, data in bundle.files.items() if _digest_of(folder / name) == digest(data)
    }
    edited = {name for name in bundle.editable - replaceable if os.path.lexists(folder / name)}
    if edited:
        bundle.notes.append(f"Kept the edits to {listing(sorted(edited))}.")
        files = {name: data for name, data in bundle.files.items() if name not in edited}
        earlier = {name: old for name, old in earlier.items() if name not in edited}
        bundle = replace(bundle, files=files, executable=bundle.executable - edited)
    if conflicts := [
        name for name in bundle.files if name not in replaceable and os.path.lexists(folder / name)
    ]:
        cause = (
            f"the export would overwrite {listing(conflicts)}, which somebody made or edited, "
            "so nothing was written."
        )
        raise UserError(
            cause,
            "Move what you want to keep out of this folder, or name another folder with -o.",
            FileLocation(folder),
        )
    for name in sorted(earlier.keys() - bundle.files.keys()):
        if name in replaceable:
            (folder / name).unlink()
            with suppress(OSError):
                for parent in PurePosixPath(name).parents[:-1]:
                    (folder / parent).rmdir()
        elif os.path.lexists(folder / name):
            bundle.notes.append(f"{name} is from an earlier export. It was edited, so it stays.")
    write_files(bundle, folder)


def _earlier_files(folder: Path) -> dict[str, str]:
    """Return the digests in the folder's pack.json, except for paths that lead outside it."""
    path, real = folder / RECORD, folder.resolve()
    record = decode_record(path.read_bytes()) if path.is_file() else None
    files = record.files if record else {}
    return {
        name: file_digest
        for name, file_digest in files.items()
        if "\0" not in name and real in (real / name).resolve().parents
    }


def _digest_of(path: Path) -> str:
    return digest(path.read_bytes()) if os.path.isfile(path) else ""
