"""Names that stay apart, even on a disk that does not tell capitals from small letters."""

import re
import unicodedata
from collections.abc import Iterable

_UNFIT_FOR_FILES = re.compile(r'[\\/:*?"<>|]')
_LONGEST = 200  # bytes, of the 255 that most file systems allow


def distinct(names: Iterable[str]) -> list[str]:
    """The names in order, with ~2, ~3 and so on after each that is already taken."""
    wanted = list(names)
    reserved = set(map(_folded, wanted))
    taken: set[str] = set()
    given = []
    for name in wanted:
        choice, number = name, 1
        while _folded(choice) in taken or (number > 1 and _folded(choice) in reserved):
            number += 1
            choice = f"{name}~{number}"
        taken.add(_folded(choice))
        given.append(choice)
    return given


def page_names(ids: Iterable[str]) -> list[str]:
    stems = (
        _UNFIT_FOR_FILES.sub("_", id).encode()[:_LONGEST].decode(errors="ignore") for id in ids
    )
    return [f"{stem}.html" for stem in distinct(stems)]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
