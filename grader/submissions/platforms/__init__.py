"""Recognising a course platform's bulk download, and gathering each student's files from it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from grader.core.model import Part, Platform, Submission
from grader.core.text import escape, listing
from grader.submissions.junk import is_junk
from grader.submissions.known_names import KnownNames
from grader.submissions.platforms import blackboard, brightspace, canvas, github, gradescope, moodle
from grader.submissions.platforms.entry import DownloadEntry

# Those whose names are easiest to mistake come last.
_READERS = {
    Platform.GRADESCOPE: gradescope.read,
    Platform.MOODLE: moodle.read,
    Platform.BLACKBOARD: blackboard.read,
    Platform.BRIGHTSPACE: brightspace.read,
    Platform.CANVAS: canvas.read,
    Platform.GIT: github.read,
}


class Download(NamedTuple):
    platform: Platform
    submissions: list[Submission]
    own_files: list[Path]  # the platform's, and no student's
    others: list[Path]  # entries that it does not explain


def recognise(folder: Path, entries: Sequence[Path], known_names: KnownNames) -> Download | None:
    for platform, read in _READERS.items():
        pieces = read(folder, entries, known_names)
        students: dict[str, list[DownloadEntry]] = {}
        for piece in pieces:
            students.setdefault(piece.id, []).append(piece)
        own_files = [piece.entry for piece in students.pop("", [])]
        if students:
            explained = {piece.entry for piece in pieces}
            others = [entry for entry in entries if entry not in explained]
            return Download(platform, list(map(_gathered, students.values())), own_files, others)
    return None


def _gathered(pieces: list[DownloadEntry]) -> Submission:
    notes, fault = [], next((piece.fault for piece in pieces if piece.fault), "")
    times = {piece.submitted for piece in pieces}
    if len(times) > 1 and None in times:
        fault = "There are several attempts, and not every one has a date that can be read."
    elif len(times) > 1:
        latest = max(filter(None, times))
        every_name = _file_names(pieces)
        pieces = [piece for piece in pieces if piece.submitted == latest]
        notes.append(f"Graded the latest of {len(times)} attempts, of {latest:%Y-%m-%d %H:%M}.")
        if dropped := sorted(every_name - _file_names(pieces)):
            notes.append(f"Passed over {listing(dropped)}: only an earlier attempt has that.")
    first, parts = pieces[0], _parts(pieces, notes)
    return Submission(
        escape(first.id),
        escape(normalize("NFC", first.name or first.id)),
        parts[0].source if parts else first.entry,
        origin="",
        notes=tuple(dict.fromkeys((*notes, *(piece.note for piece in pieces if piece.note)))),
        fault=fault,
        refusal="" if parts else "There is nothing to run: no file was handed in.",
        parts=parts,
        aliases=tuple(filter(None, first.aliases)),
        submitted=first.submitted,
        is_marked_late=any(piece.is_marked_late for piece in pieces),
        is_from_platform=True,
    )


def _file_names(pieces: list[DownloadEntry]) -> set[str]:
    folders = (piece.entry for piece in pieces if piece.file == "" and piece.entry.is_dir())
    names = {path.name for folder in folders for path in folder.iterdir()}
    names |= {piece.file for piece in pieces if piece.file}
    return {name for name in names if not is_junk(name)}


def _parts(pieces: list[DownloadEntry], notes: list[str]) -> tuple[Part, ...]:
    parts: list[Part] = []
    for piece in pieces:
        if piece.file is None or is_junk(piece.file):
            continue
        name, taken = piece.file, {part.name for part in parts}
        if name and name in taken:
            choices = (f"{Path(name).stem}~{n}{Path(name).suffix}" for n in count(2))
            name = next(choice for choice in choices if choice not in taken)
            notes.append(f"Two files are called {piece.file}, so one became {name}.")
        parts.append(Part(piece.entry, name))
    return tuple(parts)
