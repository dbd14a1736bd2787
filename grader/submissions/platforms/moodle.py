"""This module reads a Moodle download.

"Name_731_assignsubmission_file" names a folder, or stands in front of each file's name.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.entry import DownloadEntry, plain_name

# The default group has no number.
_ENTRY = re.compile(r"(.*?)(?:_([0-9]+))?_assignsubmission_([a-z0-9]+)(?:_(.*))?", re.DOTALL)


def read(_folder: Path, entries: Sequence[Path], _known_names: KnownNames) -> list[DownloadEntry]:
    """Return the entries that Moodle named. Online text and the like are skipped, with a note."""
    items = []
    for entry in entries:
        if match := _ENTRY.fullmatch(entry.name):
            name, number, plugin, file = match.groups("")
            file = plain_name(file) or ("" if entry.is_dir() else entry.name)
            item = DownloadEntry(entry, number or name or entry.name, name, file)
            if plugin != "file":
                what = "online text" if plugin == "onlinetext" else f'entry "{plugin}"'
                item = item._replace(file=None, note=f"Passed over the {what}: only files count.")
            items.append(item)
    return items
