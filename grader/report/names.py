"""This module makes names unique, even on a file system that ignores letter case."""

import re
import unicodedata
from collections.abc import Iterable

_FORBIDDEN_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|]')
_LONGEST = 200  # bytes, of the 255 that most file systems allow


def distinct(names: Iterable[str]) -> list[str]:
    """Return the names in order, adding ~2, ~3 and so on to each that is already taken."""
    requested = list(names)
    reserved = set(map(_folded, requested))
    taken: set[str] = set()
    chosen = []
    for name in requested:
        choice, number = name, 1
        while _folded(choice) in taken or (number > 1 and _folded(choice) in reserved):
            number += 1
            choice = f"{name}~{number}"
        taken.add(_folded(choice))
        chosen.append(choice)
    return chosen


def page_names(ids: Iterable[str]) -> list[str]:
    """Return a safe and unique file name for the page of each submission."""
    stems = (
        _FORBIDDEN_IN_FILE_NAMES.sub("_", id).encode()[:_LONGEST].decode(errors="ignore")
        for id in ids
    )
    return [f"{stem}.html" for stem in distinct(stems)]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
