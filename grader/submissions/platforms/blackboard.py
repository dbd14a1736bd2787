"""This module reads a Blackboard download.

Files are named Assignment_username_attempt_TIME_file, and each attempt has a receipt that ends in
TIME.txt.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from grader.core.encoding import as_unix_text, decode
from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.entry import DownloadEntry, plain_name, shared_start

# The word "attempt" and the receipt's labels vary with the language.
_ENTRY = re.compile(r"(.+_.+?)_[^\W\d_]+_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)", re.DOTALL)
_STUDENT = re.compile(r"[^:\n]*: *(.*) \((.+)\) *$", re.MULTILINE)
_FILE = re.compile(r"^(?=[ \t]+[^:\n]+: *(.+)\n[ \t]+[^:\n]+: *(.+))", re.MULTILINE)
_LONGEST_RECEIPT = 1 << 20


def read(_folder: Path, entries: Sequence[Path], known_names: KnownNames) -> list[DownloadEntry]:
    """Return the entries that Blackboard named, with the names that the receipts give."""
    found = [(entry, match) for entry in entries if (match := _ENTRY.fullmatch(entry.name))]
    students: dict[str, tuple[str, str]] = {}
    originals: dict[tuple[str, str], str] = {}
    for entry, match in found:
        if match[3] is None and entry.is_file() and not entry.is_symlink():
            with entry.open("rb") as file:
                receipt = decode(as_unix_text(file.read(_LONGEST_RECEIPT)))
            student = _STUDENT.match(receipt)
            if student and match[1].endswith(f"_{student[2]}"):
                students[match[1]] = student[2], student[1]
            originals |= {(match[1], new.strip()): old for old, new in _FILE.findall(receipt)}
    stems = {match[1] for _, match in found}
    known = (stem.removesuffix(username) for stem, (username, _) in students.items())
    assignment = next(known, "") or _guess_assignment_prefix(stems, known_names)
    items = []
    for entry, match in found:
        stem, time, name = match.groups()
        username = stem.removeprefix(assignment) if stem.startswith(assignment) else stem
        username, full_name = students.get(stem, (username, ""))
        item = DownloadEntry(entry, username, full_name, file=None, submitted=_parse_time(time))
        if name is not None:
            name = plain_name(name) or entry.name
            original = plain_name(originals.get((stem, entry.name), "")) or name
            note = f"Renamed {name} to {original}." if original != name else ""
            item = item._replace(file=original, note=note)
        items.append(item)
    return items


def _guess_assignment_prefix(stems: set[str], known_names: KnownNames) -> str:
    """Guess the assignment's prefix from what all the names share, for want of a receipt.

    Both the assignment and a username may hold underscores, so the roster decides where to cut.
    """
    shared = shared_start(stems)
    choices = [shared[: match.end()] for match in re.finditer("_", shared)][::-1]
    return max(
        choices or [""],
        key=lambda choice: sum(stem.removeprefix(choice) in known_names.ids for stem in stems),
    )


def _parse_time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None
