"""This module reads a Gradescope export, whose submission_metadata.yml names the students."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct, ValidationError, convert, field

from grader.core.encoding import without_bom
from grader.core.errors import FileLocation, UserError
from grader.submissions.known_names import KnownNames
from grader.submissions.platforms.entry import DownloadEntry, plain_name

_METADATA = "submission_metadata.yml"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Submitter(Struct):
    name: str = field(name=":name", default="")
    sid: str = field(name=":sid", default="")
    email: str = field(name=":email", default="")


class _SubmissionMetadata(Struct):
    submitters: list[_Submitter] | str = field(name=":submitters", default="")
    created_at: str = field(name=":created_at", default="")


def read(folder: Path, entries: Sequence[Path], _known_names: KnownNames) -> list[DownloadEntry]:
    """Return an entry for each submitter that the metadata lists, so each member of a group too."""
    if folder / _METADATA not in entries:
        return []
    items = [
        item
        for key, record in _read_metadata(folder).items()
        for item in _entries_of(folder, key, record)
    ]
    # Students may type their own SID, so two can have the same.
    owners: dict[str, set[tuple[str, ...]]] = {}
    for item in items:
        owners.setdefault(item.id, set()).add(item.aliases)
    items = [
        item._replace(id=item.aliases[0] or item.path.name) if len(owners[item.id]) > 1 else item
        for item in items
    ]
    return [*items, DownloadEntry(folder / _METADATA, id="", name="", file=None)]


def _read_metadata(folder: Path) -> dict[str, _SubmissionMetadata]:
    try:
        data: Any = yaml.load(without_bom((folder / _METADATA).read_bytes()), _LOADER)
        return convert(data or {}, dict[str, _SubmissionMetadata])
    except (yaml.YAMLError, ValidationError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        location = FileLocation(Path(_METADATA), mark and mark.line + 1)
        fix = "Export the submissions again. Without this file, nobody's name is known."
        raise UserError(
            "this file is not in the form that Gradescope writes.", fix, location
        ) from None


def _entries_of(folder: Path, key: str, record: _SubmissionMetadata) -> Iterator[DownloadEntry]:
    entry = folder / (plain_name(key) or "_")
    file = "" if entry.is_dir() else entry.name
    fault = "" if entry.exists() else f"The export lists {key}, but lacks it. Export it again."
    members = [] if isinstance(record.submitters, str) else record.submitters
    note = f"Handed in by a group of {len(members)}." if len(members) > 1 else ""
    for member in members or [_Submitter()]:
        name, sid, email = (_or_empty(text) for text in (member.name, member.sid, member.email))
        identifier = sid or email or (f"{key} {name}" if note else key)
        submitted = _parse_time(record.created_at)
        yield DownloadEntry(
            entry, identifier, name, file, submitted, aliases=(email,), note=note, fault=fault
        )


def _or_empty(text: str) -> str:
    return "" if text in ("~", "null") else text.strip()


def _parse_time(text: str) -> datetime | None:
    """Parse a YAML time such as 2026-03-04 13:10:00.123456000 -08:00. No offset means UTC."""
    with suppress(ValueError):
        time = datetime.fromisoformat(re.sub(r"\s+(?=[-+Z])", "", text.replace("UTC", "Z")))
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None
