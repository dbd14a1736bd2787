"""This module reads a Brightspace download.

"50417-88213 - Name - Mar 4, 2026 110 PM" names a folder, or stands in front of a file's name.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.entry import DownloadEntry, plain_name

_ENTRY = re.compile(r"([0-9]+)-[0-9]+ - (.+?) - ([^-]*[0-9]{4},?\s[^-]+?)(?: - (.+))?", re.DOTALL)
_MONTHS = "january february march april may june july august september october november december"
_DATE = re.compile(
    r"(?:([a-z]{3,})\.? (\d\d?)|(\d\d?) ([a-z]{3,})\.?),? (\d{4}),? "
    r"(\d\d?)[:_.]?(\d\d)(?: ?([ap])\.?m\.?)?"
)


def read(_folder: Path, entries: Sequence[Path], _known_names: KnownNames) -> list[DownloadEntry]:
    """Return the entries that Brightspace named, each with its student and time."""
    found = [(entry, match) for entry in entries if (match := _ENTRY.fullmatch(entry.name))]
    attempts = Counter(number for number, _ in {(match[1], match[3]) for _, match in found})
    items = [
        DownloadEntry(entry, id="", name="", file=None)
        for entry in entries
        if entry.name == "index.html"
    ]
    for entry, match in found:
        number, who, date, file = match.groups("")
        *usernames, name = sorted(who.split(" - ")[:2], key=lambda part: " " in part)
        usernames += (word for word in name.split()[:1] if word.islower() or word.isdecimal())
        file = plain_name(file) or ("" if entry.is_dir() else entry.name)
        item = DownloadEntry(entry, number, name, file, _parse_time(date), aliases=tuple(usernames))
        if item.submitted is None and attempts[number] > 1:
            fault = f'Which attempt is the latest is not clear from "{date}". Remove the others.'
            item = item._replace(fault=fault)
        items.append(item)
    return items


def _parse_time(text: str) -> datetime | None:
    """Parse an English date and time, in which "110 PM" is ten past one."""
    if match := _DATE.fullmatch(" ".join(text.lower().split())):
        month, day = match[1] or match[4], match[2] or match[3]
        year, hour, minute = map(int, match.group(5, 6, 7))
        hour = hour % 12 + 12 * (match[8] == "p") if match[8] else hour
        is_named = [name.startswith(month) for name in _MONTHS.split()]
        with suppress(ValueError):
            return datetime(year, is_named.index(True) + 1, int(day), hour, minute)
    return None
