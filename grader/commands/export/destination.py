"""Putting an export in its folder: in place of an earlier one, and of nothing else."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.commands.export.bundle import RECORD, Bundle
from grader.core.errors import FileLocation, UserError
from grader.core.model import Suite
from grader.core.text import listing, quote
from grader.report.atomic_write import replace_files
from grader.suite.pack import decode_record


def digest(content: bytes) -> str:
    """Git may have changed the line endings."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def require_apart_from(suite: Suite, folder: Path) -> None:
    real = folder.resolve()
    for path in (suite.path.resolve(), *(each.path for each in suite.own_programs)):
        if path.is_relative_to(real):
            cause = f"this folder is to be handed out, and it holds {quote(path.name)}."
            raise UserError(cause, "Name a folder of its own with -o.", FileLocation(folder))


def write_files(bundle: Bundle, folder: Path) -> None:
    replace_files(folder, bundle.files.items())
    for name in bundle.executable:
        (folder / name).chmod((folder / name).stat().st_mode | 0o111)


def replace_pack(bundle: Bundle, folder: Path) -> None:
    """What the earlier pack had and this has not is removed: it may be a hidden case now."""
    earlier = _earlier_files(folder)
    ours = {name for name in earlier if _digest_of(folder / name) == earlier[name]}
    ours |= {RECORD} if earlier else set()
    ours |= {n for n, data in bundle.files.items() if _digest_of(folder / n) == digest(data)}
    if theirs := [n for n in bundle.files if n not in ours and os.path.lexists(folder / n)]:
        cause = f"it has {listing(theirs)}, not as an export wrote that, so nothing was written."
        raise UserError(
            cause, "Move that away, or name another folder with -o.", FileLocation(folder)
        )
    for name in sorted(earlier.keys() - bundle.files.keys()):
        if name in ours:
            (folder / name).unlink()
            with suppress(OSError):
                for parent in PurePosixPath(name).parents[:-1]:
                    (folder / parent).rmdir()
        elif os.path.lexists(folder / name):
            bundle.notes.append(f"{name} is from an earlier export. It was edited, so it stays.")
    write_files(bundle, folder)


def _earlier_files(folder: Path) -> dict[str, str]:
    path, real = folder / RECORD, folder.resolve()
    record = decode_record(path.read_bytes()) if path.is_file() else None
    files = record.files if record else {}
    return {
        n: d for n, d in files.items() if "\0" not in n and real in (real / n).resolve().parents
    }


def _digest_of(path: Path) -> str:
    return digest(path.read_bytes()) if os.path.isfile(path) else ""
