"""What a platform's reader makes of each entry of a download."""

from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.core.text import common_prefix


class DownloadEntry(NamedTuple):
    entry: Path
    id: str
    name: str
    # Its name in the submission. "": it is a folder that holds the submission. None: it is no part.
    file: str | None
    submitted: datetime | None = None
    is_marked_late: bool = False
    aliases: tuple[str, ...] = ()  # further ids of the student's
    note: str = ""
    fault: str = ""


def shared_start(names: Collection[str]) -> str:
    first, last = min(names, default=""), max(names, default="")
    return first[: common_prefix(first, last)]


def plain_name(name: str) -> str:
    """A name from a download never leads into another folder."""
    last = name.replace("\\", "/").replace("\0", "").rpartition("/")[2].strip()
    return last if last.strip(".") and len(last.encode(errors="replace")) < 250 else ""
