"""This module reads a Brightspace download.

"50417-88213 - Name - Mar 4, 2026 110 PM" names a folder, or stands in front of a file's name.
Some sites add a username, and some leave out the date.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.dates import parse_time
from grader.submissions.platforms.entry import DownloadEntry, may_be_a_whole_class, plain_name

_ENTRY = re.compile(r"([0-9]+)-([0-9]+) - (.+)", re.DOTALL)
# In every language and calendar, a date has a year, a day and a time.
_DATE = re.compile(r"(?=.*(?<!\d)\d{4}(?!\d))(?:\D*\d+(?!\d)){3}")
_SEPARATOR = " - "


class _Upload(NamedTuple):
    entry: Path
    user: str
    second_number: str
    who: list[str]
    date: str
    file: list[str]  # in pieces, since a file's name may hold the separator


def read(_folder: Path, entries: Sequence[Path], _known_names: KnownNames) -> list[DownloadEntry]:
    """Return the entries that Brightspace named, each with its student and time."""
    items = [
        DownloadEntry(entry, id="", name="", file=None)
        for entry in entries
        if entry.name == "index.html"
    ]
    uploads = [upload for entry in entries if (upload := _split(entry))]
    undated = [upload for upload in uploads if not upload.date]
    uploads = [upload for upload in uploads if upload.date]
    if uploads or items or _is_plausible(undated):
        uploads += _with_usernames(undated)
    distinct = {(upload.user, upload.date or upload.second_number) for upload in uploads}
    attempts = Counter(user for user, _ in distinct)
    for entry, user, _, who, date, pieces in uploads:
        *usernames, name = sorted(who[:2], key=lambda part: " " in part)
        usernames += (word for word in name.split()[:1] if word.islower() or word.isdecimal())
        file = plain_name(_SEPARATOR.join(pieces)) or ("" if entry.is_dir() else entry.name)
        item = DownloadEntry(entry, user, name, file, parse_time(date), aliases=tuple(usernames))
        if item.submitted is None and attempts[user] > 1:
            clue = date or entry.name
            fault = f'Which attempt is the latest is not clear from "{clue}". Remove the others.'
            item = item._replace(fault=fault)
        items.append(item)
    return items


def _split(entry: Path) -> _Upload | None:
    if not (match := _ENTRY.fullmatch(entry.name)):
        return None
    parts = match[3].split(_SEPARATOR)
    end = len(parts) if entry.is_dir() else len(parts) - 1
    for index in range(1, end):
        if _DATE.match(parts[index]):
            date, *file = parts[index:]
            return _Upload(entry, match[1], match[2], parts[:index], date, file)
    cut = end if entry.is_dir() else 1
    return _Upload(entry, match[1], match[2], parts[:cut], "", parts[cut:]) if end else None


def _is_plausible(undated: list[_Upload]) -> bool:
    """Return True if names with no date are likely to be Brightspace's.

    Names such as "2026-01 - Ann - hw.py" or "10-03 - Lab - ann.py" must not merge students.
    """
    users = {upload.user for upload in undated}
    names = {upload.who[0] for upload in undated}
    has_one_name_each = len({(upload.user, upload.who[0]) for upload in undated}) == len(users)
    has_one_name_each &= len(names) > 1 or len(users) == 1
    files = [upload.file[-1] for upload in undated if upload.file]
    return has_one_name_each and not may_be_a_whole_class(users, files)


def _with_usernames(undated: list[_Upload]) -> list[_Upload]:
    """Take a second field from the front of each file's name, if the site adds a username."""
    if not all(
        len(upload.file) > 1 and not (" " in upload.who[0] and " " in upload.file[0])
        for upload in undated
    ):
        return undated
    return [
        upload._replace(who=[*upload.who, upload.file[0]], file=upload.file[1:])
        for upload in undated
    ]
