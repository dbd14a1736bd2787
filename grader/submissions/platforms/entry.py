"""This module defines what a platform's reader returns for each entry of a download."""

from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.core.text import common_prefix_length


class DownloadEntry(NamedTuple):
    """A `DownloadEntry` says whose a file or folder is. The platform's own files have no id."""

    path: Path
    id: str
    name: str
    # The entry's name in the submission. It is "" for a folder that holds the submission,
    # and None for an entry that is not part of the submission.
    file: str | None
    submitted: datetime | None = None
    is_marked_late: bool = False
    aliases: tuple[str, ...] = ()  # further ids of the student's
    note: str = ""
    fault: str = ""


def shared_start(names: Collection[str]) -> str:
    """Return the longest prefix that all the names share."""
    first, last = min(names, default=""), max(names, default="")
    return first[: common_prefix_length(first, last)]


def may_be_a_whole_class(users: Collection[str], files: Collection[str]) -> bool:
    """Return True if what looks like one user's files may be one file from each student."""
    extensions = {Path(file).suffix for file in files}
    has_main = any(file.lower().startswith("main") for file in files)
    return len(users) == 1 and len(files) > 2 and len(extensions) == 1 and not has_main


def plain_name(name: str) -> str:
    """Return the last part of a name, so that it cannot lead into another folder.

    Return "" if that part is not usable as a file name.
    """
    last = name.replace("\\", "/").replace("\0", "").rpartition("/")[2].strip()
    return last if last.strip(".") and len(last.encode(errors="replace")) < 250 else ""
