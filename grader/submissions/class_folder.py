"""This module finds the submissions in a class folder or archive, and notes what it skips."""

import os
from collections import Counter
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import FileLocation, Unrunnable, UserError
from grader.core.submission import Platform, Submission
from grader.core.text import count, escape
from grader.sandbox.scratch import is_real_folder
from grader.submissions.archive_formats import UnreadableArchive, archive_suffix
from grader.submissions.archives import LeftOut, unpack
from grader.submissions.budget import Budget
from grader.submissions.junk import is_backup, is_document, is_environment, is_junk, is_report
from grader.submissions.known_names import KnownNames
from grader.submissions.platforms import Download, recognise
from grader.submissions.single import id_of

_CLASS_BUDGET = {"max_bytes": 8 << 30, "max_files": 1_000_000}
_MAX_WRAPPERS = 3
_LAYOUT_ADVICE = "Give a folder or archive with one file, folder or archive for each student."


class ClassSubmissions(NamedTuple):
    """`ClassSubmissions` holds a class's submissions and the platform they came from, if any."""

    submissions: list[Submission]
    platform: Platform | None = None


def read_class(
    path: Path,
    scratch: Path,
    not_students: tuple[Path, ...],
    notes: list[str],
    known_names: KnownNames,
) -> ClassSubmissions:
    """Find every submission in a folder, or in an archive that is unpacked into `scratch`.

    `not_students` are the suite, the reports and the like, which may lie in the class folder.
    """
    if not os.path.exists(path):
        raise UserError("there is no such file or folder.", _LAYOUT_ADVICE, FileLocation(path))
    top, left_out = (path, []) if path.is_dir() else (scratch, _unpack_class(path, scratch, notes))
    folder, download = _find_download(top, not_students, known_names)
    if not download and top is scratch:
        folder = _class_folder(scratch)
    if folder != top:
        container = "the archive" if top is scratch else "the folder"
        notes.append(f"Took the submissions from {folder.relative_to(top)} in {container}.")
        beside = [entry.name for entry in top.iterdir() if entry.is_file()]
        notes += [f"Passed over {name}: it lies outside that folder." for name in beside]
    entries = _student_entries(folder, not_students, notes)
    if not entries:
        raise UserError("there are no submissions here.", _LAYOUT_ADVICE, FileLocation(path))
    if (
        not download
        and len(entries) == 1
        and entries[0].is_dir()
        and len(os.listdir(entries[0])) > 1
    ):
        notes.append(
            f"{entries[0].name} is the only entry, and is graded as one student. "
            "If it holds the whole class, give that folder."
        )
    submissions = (
        _all_submissions(download, notes) if download else _submissions_from(entries, set())
    )
    shown = Path() if top is scratch else top
    for index, submission in enumerate(submissions):
        origin = "." if len(submission.parts) > 1 else str(shown / submission.path.relative_to(top))
        submissions[index] = _with_losses(replace(submission, origin=origin), scratch, left_out)
    return ClassSubmissions(submissions, download.platform if download else None)


def _student_entries(folder: Path, not_students: tuple[Path, ...], notes: list[str]) -> list[Path]:
    entries = []
    for entry in sorted(folder.iterdir(), key=lambda entry: (entry.name.casefold(), entry.name)):
        if is_junk(entry.name) or is_backup(entry):
            continue
        if _is_not_a_student(entry, not_students):
            notes.append(f"Passed over {entry.name}: it is not a submission.")
        else:
            entries.append(entry)
    return entries


def _find_download(
    top: Path, not_students: tuple[Path, ...], known_names: KnownNames
) -> tuple[Path, Download | None]:
    """Return a platform's download and its folder, looking inside folders that only wrap it."""
    folder = top
    for _ in range(_MAX_WRAPPERS):
        entries = _student_entries(folder, not_students, [])
        if download := recognise(folder, entries, known_names):
            return folder, download
        inside = [entry for entry in entries if not _is_readme(entry)]
        if len(inside) != 1 or not is_real_folder(inside[0]):
            break
        folder = inside[0]
    return top, None


def _all_submissions(download: Download, notes: list[str]) -> list[Submission]:
    """Return the download's submissions, and one for each entry that staff added by hand."""
    found, platform = download.submissions, download.platform
    if platform is not Platform.GIT:
        notes.append(f"Read as a {platform} download, with {count(len(found), 'submission')}.")
    notes += [f"Passed over {path.name}: it is {platform}'s own." for path in download.own_files]
    note = f"It is not named as {platform} names its files, so it is graded under its own name."
    others = _submissions_from(download.others, {submission.id for submission in found})
    if platform is not Platform.GIT:
        others = [replace(submission, notes=(*submission.notes, note)) for submission in others]
    return sorted(
        found + others, key=lambda submission: (submission.name.casefold(), submission.id)
    )


def _submissions_from(entries: list[Path], taken: set[str]) -> list[Submission]:
    submissions = []
    for entry, identifier in zip(entries, _unique_ids(entries, taken), strict=True):
        submission = Submission(identifier, identifier, entry, "")
        if identifier != id_of(entry):
            note = f"Another entry is also called {id_of(entry)}. Each is graded on its own."
            submission = replace(submission, notes=(note,), aliases=(id_of(entry),))
        submissions.append(submission)
    return submissions


def _unpack_class(archive: Path, scratch: Path, notes: list[str]) -> list[LeftOut]:
    if not archive_suffix(archive.name):
        fix = f"{_LAYOUT_ADVICE} For a single submission, use grader check."
        raise UserError("this is not a folder or an archive.", fix, FileLocation(archive))
    try:
        left_out = unpack(archive, scratch, Budget(**_CLASS_BUDGET), for_a_class=True)
    except (Unrunnable, UnreadableArchive) as error:
        fix = "Download it again, or unpack it yourself and give the folder."
        raise UserError(error.reason, fix, FileLocation(archive)) from None
    for parts, reason, is_lost, is_over_budget in left_out:
        if not is_over_budget:
            notes.append(f"Left out {'/'.join(parts)}: {reason}.")
        # A student whose only file is left out must still appear.
        needs_placeholder = is_lost or is_over_budget
        inside = tuple(
            takewhile(lambda part: part != "..", parts if needs_placeholder else parts[:-1])
        )
        inside = inside[: _MAX_WRAPPERS + 1]
        with suppress(OSError, ValueError):
            if inside and not os.path.lexists(path := scratch.joinpath(*inside)):
                path.parent.mkdir(parents=True, exist_ok=True)
                if inside == parts:
                    path.touch()
                else:
                    path.mkdir()
    return left_out


def _class_folder(folder: Path) -> Path:
    """Return the folder that zipping put around a class, or else `folder` itself."""
    inside = [path for path in folder.iterdir() if not _is_readme(path)]
    if len(inside) == 1 and inside[0].is_dir():
        students = list(inside[0].iterdir())
        if len(students) > 1 or any(path.is_dir() for path in students):
            return inside[0]
    return folder


def _is_readme(path: Path) -> bool:
    return is_document(path) and path.name.lower().startswith("readme")


def _is_not_a_student(entry: Path, not_students: tuple[Path, ...]) -> bool:
    real = Path(os.path.realpath(entry))
    if real in not_students or is_report(entry):
        return True
    if entry.name == "reports" and any(path.is_relative_to(real) for path in not_students):
        return True
    return entry.name in ("venv", ".venv") and is_environment(entry)


def _unique_ids(entries: list[Path], taken: set[str]) -> list[str]:
    """Return an id for each entry. Entries that would share an id keep their extensions."""
    uses = Counter((*map(id_of, entries), *taken))
    taken = taken | {identifier for identifier, times in uses.items() if times == 1}
    ids = []
    for entry in entries:
        identifier = id_of(entry)
        if uses[identifier] > 1:
            identifier = escape(entry.name)
            while identifier in taken:
                identifier += "_"
            taken.add(identifier)
        ids.append(identifier)
    return ids


def _with_losses(submission: Submission, scratch: Path, left_out: list[LeftOut]) -> Submission:
    for parts, reason, is_lost, is_over_budget in left_out:
        if any(map(scratch.joinpath(*parts).is_relative_to, submission.sources)):
            if is_over_budget:
                return replace(submission, refusal=reason)
            if is_lost:
                fault = f"{parts[-1]} is missing from the class archive: {reason}."
                return replace(submission, fault=f"{fault} Download the archive again.")
            note = f"Left out {'/'.join(parts)}: {reason}."
            submission = replace(submission, notes=(*submission.notes, note))
    return submission
