"""This module reads a Canvas download: one folder of name[_LATE]_userid_attachmentid_filename."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from grader.core.encoding import as_unix_text, decode
from grader.submissions.archive_formats import archive_suffix
from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.entry import DownloadEntry, may_be_a_whole_class, plain_name

_AFTER_NAME = re.compile(r"(_LATE)?_([1-9][0-9]*)_(?:([1-9][0-9]*)_(.+)|(?:text|link)\.html)", re.S)
_ANONYMOUS = re.compile(r"(LATE_)?anon_([0-9A-Za-z]+)_(?:([0-9]+)_(.+)|(?:text|link)\.html)", re.S)
_NAME = re.compile(r"[^A-Z\s.]*")
_CLASH = re.compile(r"(.+?)-([1-9][0-9]?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_USUAL_NAMES = re.compile(r"(?i)main(\.\w+)?|makefile|go\.mod|package\.json|__\w+__\.py")
_MAX_READ_BYTES = 1 << 18


class _Upload(NamedTuple):
    entry: Path
    name: str
    is_late: bool
    user: str
    attachment: str
    file: str  # empty for a text entry or a link


def read(_folder: Path, entries: Sequence[Path], known_names: KnownNames) -> list[DownloadEntry]:
    """Return the entries that Canvas named, or none if the names only happen to look like it."""
    readings = [found for entry in entries if (found := list(_readings(entry)))]
    unambiguous = [found[0] for found in readings if len(found) == 1 and found[0].attachment]
    uploads = [_likeliest_reading(found, unambiguous, known_names) for found in readings]
    if not _is_plausible(uploads, len(entries), known_names):
        return []
    students: defaultdict[tuple[str, str], list[_Upload]] = defaultdict(list)
    for upload in uploads:
        students[upload.user, upload.name].append(upload)
    users = Counter(user for user, _ in students)
    expected = known_names.file_names | {upload.file for upload in uploads}
    return [
        DownloadEntry(
            upload.entry,
            user if users[user] == 1 else f"{name}_{user}",
            name,
            file,
            is_marked_late=upload.is_late,
            note=note,
        )
        for (user, name), own_uploads in students.items()
        for upload, file, note in _restore_names(own_uploads, expected)
    ]


def _readings(entry: Path) -> Iterator[_Upload]:
    """Yield each way to split a file name into Canvas's fields.

    There are several where a group's name ends in a number, or a file's name starts with one.
    """
    whole = entry.name
    ends = (index for index, character in enumerate(whole) if character == "_")
    found = [("", _ANONYMOUS.fullmatch(whole))]
    if not found[0][1]:
        found = [(whole[:end], _AFTER_NAME.fullmatch(whole, end)) for end in ends]
    for name, match in found:
        if match and _NAME.fullmatch(name):
            late, user, attachment, file = match.groups("")
            file = (plain_name(file) or whole) if file else ""
            yield _Upload(entry, name, bool(late), user, attachment, file)


def _likeliest_reading(
    readings: list[_Upload], unambiguous: list[_Upload], known_names: KnownNames
) -> _Upload:
    """Choose a reading by the roster, and then by the lengths of the other uploads' ids."""
    if len(readings) == 1:
        return readings[0]
    users = median(len(upload.user) for upload in unambiguous) if unambiguous else None
    attachments = median(len(upload.attachment) for upload in unambiguous) if unambiguous else None

    def oddness(reading: _Upload) -> tuple[bool, float]:
        user, attachment = len(reading.user), len(reading.attachment)
        if users is None or attachments is None:
            return reading.user not in known_names.ids, user < 3 <= attachment
        distance = abs(user - users) + bool(attachment) * abs(attachment - attachments)
        return reading.user not in known_names.ids, distance

    return min(readings, key=oddness)


def _is_plausible(uploads: list[_Upload], entries: int, known_names: KnownNames) -> bool:
    """Return True if the names are likely to be Canvas's.

    Names such as alice_2026_1_hw.py or lab_3_17_alice.py must not merge a class into one student.
    """
    users, names = {upload.user for upload in uploads}, {upload.name for upload in uploads}
    if users & known_names.ids or any(upload.is_late for upload in uploads):
        return True
    is_one_file_per_student = may_be_a_whole_class(users, [upload.file for upload in uploads])
    return (
        2 * len(uploads) >= entries and 2 * len(users) > len(names) and not is_one_file_per_student
    )


def _restore_names(
    uploads: list[_Upload], expected: frozenset[str]
) -> Iterator[tuple[_Upload, str | None, str]]:
    """Yield each upload with its original name (None to skip it) and a note.

    Canvas adds -1 to a name that the student has used before, but so may the student.
    """
    wanted = {upload: _original_name(upload, uploads, expected) for upload in uploads}
    for upload, name in wanted.items():
        rivals = (other for other in uploads if wanted[other] == name)
        latest = max(rivals, key=lambda other: int(other.attachment or 0))
        if not name:
            yield upload, None, "Passed over a text entry or a link: only files count."
        elif latest is not upload:
            yield upload, None, f"Passed over an earlier upload of {name}."
        else:
            yield upload, name, f"Renamed {upload.file} to {name}." if name != upload.file else ""


def _original_name(upload: _Upload, uploads: list[_Upload], expected: frozenset[str]) -> str:
    suffix = archive_suffix(upload.file) or Path(upload.file).suffix
    stem = upload.file[: len(upload.file) - len(suffix)]
    if not (clash := _CLASH.fullmatch(stem)):
        return upload.file
    name = clash[1] + upload.file[len(stem) :]
    text = "\n".join(_read_text(other.entry) for other in uploads if other is not upload)
    if re.search(rf"(?<![\w-]){re.escape(stem)}(?![\w-])", text):
        return upload.file
    is_used = re.search(rf"(?<![\w-]){re.escape(clash[1])}(?![\w-])", text)
    alike = [other.file for other in uploads if other.file.startswith(f"{clash[1]}-")]
    is_series = sum(file.endswith(suffix) for file in alike) > 1  # part-1.py and part-2.py
    is_sure = len(clash[2]) > 2 or name in expected or _USUAL_NAMES.fullmatch(name)
    return name if is_sure or (is_used and not is_series) else upload.file


def _read_text(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return decode(as_unix_text(file.read(_MAX_READ_BYTES)))
