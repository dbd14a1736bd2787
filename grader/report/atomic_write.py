"""This module replaces one report with another, so that an interruption loses nothing."""

import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

import msgspec
from msgspec.structs import replace

from grader.core.file_lock import locked
from grader.report.previous import (
    PAGE_FOLDERS,
    RECORD,
    FolderRecord,
    digest,
    looks_generated,
    read_chunks,
    read_record,
)
from grader.submissions.junk import REPORT_FILES

File = tuple[str, bytes | Iterator[bytes]]  # its name in the folder, and its content
_DRAFT = ".grader-{}.tmp"
_UPLOADS = ("gradebook.csv", "feedback.zip")


def replace_files(folder: Path, files: Iterable[File]) -> None:
    """Write files into a folder. None is replaced until all of them are written."""
    with _drafting(folder) as drafts:
        for name, content in files:
            drafts.add(name, content)
        drafts.put_in_place(list(drafts.digests))


def replace_report(folder: Path, files: Iterable[File], record: FolderRecord) -> list[str]:
    """Replace the folder's report, and return notes for the user.

    Files that only the last report had are removed. Files that the user edited are kept.
    """
    with _drafting(folder) as drafts:
        earlier = read_record(folder).files
        for name, content in files:
            drafts.add(name, content)
        new = {name: [hashed] for name, hashed in drafts.digests.items()}
        old_and_new = earlier | {
            name: [*earlier.get(name, ()), *hashes] for name, hashes in new.items()
        }
        notes = [note for name in new for note in _back_up_if_edited(drafts, name, earlier)]
        backups = [name for name in drafts.digests if name not in new]
        drafts.add(RECORD, _encoded(replace(record, files=old_and_new, marks="")))
        drafts.put_in_place([RECORD, *backups, *new])
        for name in sorted(earlier.keys() - new.keys()):
            notes += _remove_if_unedited(folder, name, earlier[name])
        with suppress(OSError):  # The record that was written above is still valid.
            drafts.add(RECORD, _encoded(replace(record, files=new)))
            drafts.put_in_place([RECORD])
    return notes


class _Drafts:
    """A `_Drafts` writes files under temporary names, so a full disk leaves the old ones whole."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.digests: dict[str, str] = {}
        self.paths: dict[str, Path] = {}

    def add(self, name: str, content: bytes | Iterator[bytes]) -> None:
        target = self.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        self.paths[name] = target.with_name(_DRAFT.format(secrets.token_hex(8)))
        parts = [content] if isinstance(content, bytes) else content
        with self.paths[name].open("wb") as file:
            self.digests[name] = digest(part for part in parts if file.write(part))

    def put_in_place(self, names: list[str]) -> None:
        try:
            for name in names:
                os.replace(self.paths[name], self.folder / name)
        except KeyboardInterrupt:  # Finish first, so that two reports are not left mixed.
            self.put_in_place([name for name in names if self.paths[name].exists()])
            raise


@contextmanager
def _drafting(folder: Path) -> Iterator[_Drafts]:
    folder.mkdir(parents=True, exist_ok=True)
    drafts = _Drafts(folder)
    with locked(folder) as has_lock:
        if has_lock:  # No other grader is writing, so any drafts are from one that was killed.
            for directory in (folder, *(folder / name for name in PAGE_FOLDERS)):
                _unlink(directory.glob(_DRAFT.format("[0-9a-f]" * 16)))
        try:
            yield drafts
        finally:
            _unlink(drafts.paths.values())


def _back_up_if_edited(drafts: _Drafts, name: str, earlier: dict[str, list[str]]) -> Iterator[str]:
    """Copy a file that is about to be replaced, unless it is just as the grader wrote it."""
    path = drafts.folder / name
    if not path.is_file():
        return
    current = digest(read_chunks(path))
    if current in (*earlier.get(name, ()), drafts.digests[name]):
        return
    # `check` also writes some of these files, and does not record their digests.
    if looks_generated(path) and (name not in earlier or name in REPORT_FILES):
        return
    copy = PurePosixPath(name).with_stem(f"{path.stem}.edited-{current[:6]}")
    drafts.add(str(copy), read_chunks(path))
    note = f"{name} was changed outside the grader, so it is kept as {copy}."
    if path.suffix == ".csv":
        note += " To keep a changed score after a regrade, use --adjustments."
    yield note


def _remove_if_unedited(folder: Path, name: str, digests: list[str]) -> Iterator[str]:
    parts, path = PurePosixPath(name).parts, folder / name
    if name in _UPLOADS or (len(parts) == 2 and parts[0] in PAGE_FOLDERS):
        with suppress(OSError):
            if path.is_symlink() or digest(read_chunks(path)) not in digests:
                yield f"{name} is from an earlier grading. It has been edited, so it stays."
                return
            path.unlink()
            if name in _UPLOADS:
                advice = " To write it again, add --roster." if path.suffix == ".csv" else ""
                yield f"Removed the earlier {name}, whose scores may be out of date.{advice}"


def _unlink(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _encoded(record: FolderRecord) -> bytes:
    return json.dumps(msgspec.structs.asdict(record), indent=1).encode()
