"""This module reads a folder of git clones called assignment-login. Git is never run in them."""

import os
from collections.abc import Sequence
from pathlib import Path

from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.entry import DownloadEntry, shared_start


def read(folder: Path, entries: Sequence[Path], _known_names: KnownNames) -> list[DownloadEntry]:
    """Return an entry for each clone, with its folder's name as the id and the login as an alias.

    No time of submission is taken, since students can set a commit's time.
    """
    name = Path(os.path.abspath(folder)).name
    folders = [entry for entry in entries if entry.is_dir()]
    prefix = name.removesuffix("submissions") if name.endswith("-submissions") else ""
    clones = [entry for entry in folders if os.path.lexists(entry / ".git")]
    if prefix and any(entry.name.startswith(prefix) for entry in folders):
        clones = folders
    elif 2 * len(clones) > len(entries):
        shared = shared_start([entry.name for entry in clones])
        prefix = shared[: shared.rfind("-") + 1]
    else:
        return []
    logins = (entry.name.removeprefix(prefix) for entry in clones)
    return [
        DownloadEntry(entry, id=entry.name, name=entry.name, file="", aliases=(login,))
        for entry, login in zip(clones, logins, strict=True)
    ]
