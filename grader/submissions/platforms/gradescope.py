"""Gradescope: a folder for each submission, and submission_metadata.yml to say whose it is."""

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


class _Record(Struct):
    submitters: list[_Submitter] | str = field(name=":submitters", default="")
    created_at: str = field(name=":created_at", default="")


def read(folder: Path, entries: Sequence[Path], _clues: KnownNames) -> list[DownloadEntry]:
    """Each member of a group gets a submission."""
    if folder / _METADATA not in entries:
        return []
    pieces = [piece for each in _records(folder).items() for piece in _pieces(folder, *each)]
    # Students may type their own SID, so two can have the same.
    owners: dict[str, set[tuple[str, ...]]] = {}
    for piece in pieces:
        owners.setdefault(piece.id, set()).add(piece.aliases)
    pieces = [
        piece._replace(id=piece.aliases[0] or piece.entry.name)
        if len(owners[piece.id]) > 1
        else piece
        for piece in pieces
    ]
    return [*pieces, DownloadEntry(folder / _METADATA, "", "", None)]


def _records(folder: Path) -> dict[str, _Record]:
    try:
        data: Any = yaml.load(without_bom((folder / _METADATA).read_bytes()), _LOADER)
        return convert(data or {}, dict[str, _Record])
    except (yaml.YAMLError, ValidationError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = FileLocation(Path(_METADATA), mark and mark.line + 1)
        fix = "Export the submissions again. Without this file, nobody's name is known."
        raise UserError("this is not as Gradescope writes it.", fix, place) from None


def _pieces(folder: Path, key: str, record: _Record) -> Iterator[DownloadEntry]:
    entry = folder / (plain_name(key) or "_")
    file = "" if entry.is_dir() else entry.name
    fault = "" if entry.exists() else f"The export lists {key}, but lacks it. Export it again."
    members = [] if isinstance(record.submitters, str) else record.submitters
    note = f"Handed in by a group of {len(members)}." * (len(members) > 1)
    for member in members or [_Submitter()]:
        name, sid, email = (_or_empty(text) for text in (member.name, member.sid, member.email))
        identifier = sid or email or (f"{key} {name}" if note else key)
        submitted = _time(record.created_at)
        yield DownloadEntry(entry, identifier, name, file, submitted, False, (email,), note, fault)


def _or_empty(text: str) -> str:
    return "" if text in ("~", "null") else text.strip()


def _time(text: str) -> datetime | None:
    """As YAML has it: 2026-03-04 13:10:00.123456000 -08:00, and UTC if there is no offset."""
    with suppress(ValueError):
        time = datetime.fromisoformat(re.sub(r"\s+(?=[-+Z])", "", text.replace("UTC", "Z")))
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None
