"""This package recognises a course platform's bulk download, and gathers each student's files."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from grader.core.submission import Part, Platform, Submission
from grader.core.text import escape, listing
from grader.submissions.junk import is_junk
from grader.submissions.known_names import KnownNames
from grader.submissions.platforms import blackboard, brightspace, canvas, github, gradescope, moodle
from grader.submissions.platforms.entry import DownloadEntry

# The platforms whose file names are easiest to mistake come last.
_READERS = {
    Platform.GRADESCOPE: gradescope.read,
    Platform.MOODLE: moodle.read,
    Platform.BLACKBOARD: blackboard.read,
    Platform.BRIGHTSPACE: brightspace.read,
    Platform.CANVAS: canvas.read,
    Platform.GIT: github.read,
}


class Download(NamedTuple):
    """A `Download` sorts the entries of a platform's download into submissions and other files."""

    platform: Platform
    submissions: list[Submission]
    own_files: list[Path]  # the platform's, and no student's
    others: list[Path]  # entries that do not follow the platform's naming


def recognise(folder: Path, entries: Sequence[Path], known_names: KnownNames) -> Download | None:
    """Return the entries as a download of the first platform that they fit, if any does."""
    for platform, read in _READERS.items():
        items = read(folder, entries, known_names)
        students: dict[str, list[DownloadEntry]] = {}
        for item in items:
            students.setdefault(item.id, []).append(item)
        own_files = [item.path for item in students.pop("", [])]
        if students:
            explained = {item.path for item in items}
            others = [entry for entry in entries if entry not in explained]
            return Download(
                platform, list(map(_make_submission, students.values())), own_files, others
            )
    return None


def _make_submission(items: list[DownloadEntry]) -> Submission:
    notes, fault = [], next((item.fault for item in items if item.fault), "")
    times = {item.submitted for item in items}
    if len(times) > 1 and None in times:
        fault = "There are several attempts, and not every one has a date that can be read."
    elif len(times) > 1:
        latest = max(filter(None, times))
        every_name = _file_names(items)
        items = [item for item in items if item.submitted == latest]
        notes.append(f"Graded the latest of {len(times)} attempts, of {latest:%Y-%m-%d %H:%M}.")
        if dropped := sorted(every_name - _file_names(items)):
            notes.append(f"Passed over {listing(dropped)}: only an earlier attempt has that.")
    first, parts = items[0], _parts(items, notes)
    return Submission(
        escape(first.id),
        escape(normalize("NFC", first.name or first.id)),
        parts[0].source if parts else first.path,
        origin="",
        notes=tuple(dict.fromkeys((*notes, *(item.note for item in items if item.note)))),
        fault=fault,
        refusal="" if parts else "There is nothing to run: no file was handed in.",
        parts=parts,
        aliases=tuple(filter(None, first.aliases)),
        submitted=first.submitted,
        is_marked_late=any(item.is_marked_late for item in items),
        is_from_platform=True,
    )


def _file_names(items: list[DownloadEntry]) -> set[str]:
    folders = (item.path for item in items if item.file == "" and item.path.is_dir())
    names = {path.name for folder in folders for path in folder.iterdir()}
    names |= {item.file for item in items if item.file}
    return {name for name in names if not is_junk(name)}


def _parts(items: list[DownloadEntry], notes: list[str]) -> tuple[Part, ...]:
    parts: list[Part] = []
    for item in items:
        if item.file is None or is_junk(item.file):
            continue
        name, taken = item.file, {part.name for part in parts}
        if name and name in taken:
            choices = (f"{Path(name).stem}~{n}{Path(name).suffix}" for n in count(2))
            name = next(choice for choice in choices if choice not in taken)
            notes.append(f"Two files are called {item.file}, so one became {name}.")
        parts.append(Part(item.path, name))
    return tuple(parts)
