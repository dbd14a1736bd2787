"""Putting one report in the place of another, so that nothing is lost wherever it stops."""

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
    looks_like_ours,
    parts_of,
    read_record,
)
from grader.submissions.junk import REPORT_FILES

File = tuple[str, bytes | Iterator[bytes]]  # its name in the folder, and its content
_DRAFT = ".grader-{}.tmp"
_UPLOADS = ("gradebook.csv", "feedback.zip")


def replace_files(folder: Path, files: Iterable[File]) -> None:
    with _drafting(folder) as drafts:
        for name, content in files:
            drafts.add(name, content)
        drafts.put_in_place(list(drafts.digests))


def replace_report(folder: Path, files: Iterable[File], record: FolderRecord) -> list[str]:
    """Also removes what the last report had and this has not. Returns what the user should know."""
    with _drafting(folder) as drafts:
        earlier = read_record(folder).files
        for name, content in files:
            drafts.add(name, content)
        new = {name: [each] for name, each in drafts.digests.items()}
        both = earlier | {name: [*earlier.get(name, ()), *each] for name, each in new.items()}
        notes = [note for name in new for note in _keep_theirs(drafts, name, earlier)]
        kept = [name for name in drafts.digests if name not in new]
        drafts.add(RECORD, _encoded(replace(record, files=both)))
        drafts.put_in_place([RECORD, *kept, *new])
        for name in sorted(earlier.keys() - new.keys()):
            notes += _remove_if_ours(folder, name, earlier[name])
        with suppress(OSError):  # The record that is there serves as well.
            drafts.add(RECORD, _encoded(replace(record, files=new)))
            drafts.put_in_place([RECORD])
    return notes


class _Drafts:
    """All are written before any is put in place, so a full disk leaves the old report whole."""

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
        except KeyboardInterrupt:  # The rest takes a moment, and makes one report of it.
            self.put_in_place([name for name in names if self.paths[name].exists()])
            raise


@contextmanager
def _drafting(folder: Path) -> Iterator[_Drafts]:
    folder.mkdir(parents=True, exist_ok=True)
    drafts = _Drafts(folder)
    with locked(folder) as is_alone:
        for place in (folder, *(folder / each for each in PAGE_FOLDERS)) if is_alone else ():
            _unlink(place.glob(_DRAFT.format("[0-9a-f]" * 16)))
        try:
            yield drafts
        finally:
            _unlink(drafts.paths.values())


def _keep_theirs(drafts: _Drafts, name: str, earlier: dict[str, list[str]]) -> Iterator[str]:
    """Copy a file that is about to be replaced, unless it is just as the grader wrote it."""
    path = drafts.folder / name
    if not path.is_file():
        return
    found = digest(parts_of(path))
    if found in (*earlier.get(name, ()), drafts.digests[name]):
        return
    # `check` writes some of them too, and keeps no record.
    if looks_like_ours(path) and (name not in earlier or name in REPORT_FILES):
        return
    copy = PurePosixPath(name).with_stem(f"{path.stem}.edited-{found[:6]}")
    drafts.add(str(copy), parts_of(path))
    advice = " To have a score survive a regrade, use --adjustments." * (path.suffix == ".csv")
    yield f"{name} was not as the grader wrote it, so it is kept as {copy}.{advice}"


def _remove_if_ours(folder: Path, name: str, digests: list[str]) -> Iterator[str]:
    parts, path = PurePosixPath(name).parts, folder / name
    if name in _UPLOADS or (len(parts) == 2 and parts[0] in PAGE_FOLDERS):
        with suppress(OSError):
            if path.is_symlink() or digest(parts_of(path)) not in digests:
                yield f"{name} is from an earlier grading. It has been edited, so it stays."
                return
            path.unlink()
            if name in _UPLOADS:
                yield f"Removed the earlier {name}, whose scores may be out of date."


def _unlink(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _encoded(record: FolderRecord) -> bytes:
    return json.dumps(msgspec.structs.asdict(record), indent=1).encode()
