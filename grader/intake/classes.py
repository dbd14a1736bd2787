"""From a class folder or archive to its submissions. Nobody is passed over in silence."""

import os
import sys
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from grader.errors import Place, Unrunnable, UserError
from grader.intake.archives import LeftOut, archive_suffix, unpack
from grader.intake.budget import Budget
from grader.intake.junk import is_backup, is_document, is_generated, is_junk, is_report
from grader.model import Submission, Suite
from grader.text import escape

_CLASS_BUDGET = {"most_bytes": 8 << 30, "most_files": 1_000_000}
_SHAPE = "Give a folder or archive with one file, folder or archive for each student."


def one_submission(path: Path, leave_out: tuple[Path, ...] = ()) -> Submission:
    if not os.path.exists(path):
        raise UserError("there is no such file or folder.", "Check the path.", Place(path))
    name = _id(Path(os.path.abspath(path)))
    return Submission(name, name, path, str(path), leave_out=leave_out)


def read_class(
    path: Path, scratch: Path, not_students: tuple[Path, ...], notes: list[str]
) -> list[Submission]:
    """`not_students` are the suite and the reports, which may lie in the class folder."""
    folder, left_out = path, list[LeftOut]()
    if not os.path.exists(path):
        raise UserError("there is no such file or folder.", _SHAPE, Place(path))
    if not path.is_dir():
        folder, left_out = _unpack_class(path, scratch, notes)
    entries = []
    for entry in sorted(folder.iterdir(), key=lambda entry: (entry.name.casefold(), entry.name)):
        if is_junk(entry.name) or is_backup(entry):
            continue
        if _is_not_a_student(entry, not_students):
            notes.append(f"Passed over {entry.name}: it is not a submission.")
        else:
            entries.append(entry)
    if not entries:
        raise UserError("there are no submissions here.", _SHAPE, Place(path))
    if len(entries) == 1 and entries[0].is_dir() and len(os.listdir(entries[0])) > 1:
        notes.append(
            f"{entries[0].name} is the only entry, and is graded as one student. "
            "If it holds the whole class, give that folder."
        )
    shown = folder if folder is path else Path()
    submissions = []
    for entry, identifier in zip(entries, _unique_ids(entries), strict=True):
        origin = str(shown / entry.relative_to(folder if folder is path else scratch))
        submission = Submission(identifier, identifier, entry, origin)
        if identifier != _id(entry):
            note = f"Another entry is also called {_id(entry)}. Each is graded on its own."
            submission = replace(submission, notes=(note,))
        submissions.append(_with_losses(submission, scratch, left_out))
    return submissions


def _unpack_class(archive: Path, scratch: Path, notes: list[str]) -> tuple[Path, list[LeftOut]]:
    if not archive_suffix(archive.name):
        fix = f"{_SHAPE} For a single submission, use grader check."
        raise UserError("this is not a folder or an archive.", fix, Place(archive))
    try:
        left_out = unpack(archive, scratch, Budget(**_CLASS_BUDGET))
    except Unrunnable as error:
        fix = "Download it again, or unpack it yourself and give the folder."
        raise UserError(error.reason, fix, Place(archive)) from None
    for parts, reason, _ in left_out:
        notes.append(f"Left out {'/'.join(parts)}: {reason}.")
    folder = _class_folder(scratch)
    for parts, _, lost in left_out:  # A student whose only file is lost must still appear.
        path = scratch.joinpath(*parts)
        if lost and path.is_relative_to(folder) and path != folder:
            entry = folder / path.relative_to(folder).parts[0]
            if not os.path.lexists(entry):
                entry.touch()
    if folder != scratch:
        notes.append(f"Took the submissions from {folder.relative_to(scratch)} in the archive.")
        beside = [entry.name for entry in scratch.iterdir() if entry.is_file()]
        notes += [f"Passed over {name}: it lies outside that folder." for name in beside]
    return folder, left_out


def _class_folder(folder: Path) -> Path:
    """Look inside the one folder that zipping a class folder puts around it."""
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
    return entry.name in ("venv", ".venv") and is_generated(entry)


def _id(entry: Path) -> str:
    if os.path.isdir(entry):
        return escape(entry.name)
    suffix = archive_suffix(entry.name) or entry.suffix
    return escape(entry.name[: len(entry.name) - len(suffix)] or entry.name)


def _unique_ids(entries: list[Path]) -> list[str]:
    """Entries that would share an id keep their extensions."""
    uses = Counter(map(_id, entries))
    taken = {identifier for identifier, times in uses.items() if times == 1}
    ids = []
    for entry in entries:
        identifier = _id(entry)
        if uses[identifier] > 1:
            identifier = escape(entry.name)
            while identifier in taken:
                identifier += "_"
            taken.add(identifier)
        ids.append(identifier)
    return ids


def refusing_false_links(submission: Submission, source: Path, suite: Suite) -> Submission:
    """Staff may gather a class with links. A student's link may lead only to their own files."""
    link = submission.path
    if not (link.is_symlink() and os.path.exists(link)):
        return submission
    real = link.resolve()
    is_borrowed = real.is_relative_to(source.resolve()) or real in suite.private
    is_borrowed |= bool(suite.reference and real.is_relative_to(suite.reference.path))
    is_borrowed |= real.is_file() and real.suffix != link.suffix  # Any file could pass for code.
    owners = {real.stat().st_uid}
    if sys.platform != "win32":
        owners.add(os.geteuid())
    if link.lstat().st_uid in owners and not is_borrowed:
        return replace(submission, notes=(*submission.notes, f"Followed the link {link.name}."))
    fault = f"{link.name} is a link to files that may not be this student's, so it is not followed."
    return replace(submission, fault=f"{fault} To grade them, put a copy in its place.")


def _with_losses(submission: Submission, scratch: Path, left_out: list[LeftOut]) -> Submission:
    for parts, reason, lost in left_out:
        if lost and scratch.joinpath(*parts).is_relative_to(submission.path):
            fault = f"{parts[-1]} is missing from the class archive: {reason}."
            return replace(submission, fault=f"{fault} Download the archive again.")
    return submission
