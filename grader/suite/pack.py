"""The record of an exported suite. Students keep these: add, but never rename or remove."""

import json
import re
from collections.abc import Iterable
from pathlib import PurePath

import msgspec

from grader.core.encoding import without_bom
from grader.core.model import Pack, RecordedMistake
from grader.core.results import Withheld
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.paths import named_path, read_file

FORMAT = 1
STATEMENT_FOLDER = "statement"  # beside the suite file
_AGAIN = "Download the pack again, and copy your own files into it."
_FOR_STAFF = re.compile(r"solution|editorial|answer|analysis|spoiler", re.I)


def is_for_students(statement_file: PurePath) -> bool:
    """By its path in the statement's folder."""
    return not _FOR_STAFF.search(str(statement_file))


class PackRecord(msgspec.Struct, frozen=True):
    format: int
    withheld: Withheld | None = None
    mistakes: tuple[RecordedMistake, ...] = ()
    files: dict[str, str] = {}  # the digest of each that the export wrote


def encode_record(
    withheld: Withheld | None, mistakes: Iterable[RecordedMistake], files: dict[str, str]
) -> bytes:
    record = msgspec.to_builtins(PackRecord(FORMAT, withheld, tuple(mistakes), files))
    return json.dumps(record, indent=1).encode() + b"\n"


def decode_record(data: bytes) -> PackRecord | None:
    try:
        return msgspec.convert(json.loads(without_bom(data)), PackRecord)
    except (ValueError, RecursionError):
        return None


def read_pack(name: str | None, node: Node) -> Pack | None:
    if name is None:
        return None
    path = named_path(name, node)
    if (record := decode_record(read_file(path, node))) is None:
        raise node.error(f"{quote(name)} is damaged.", _AGAIN)
    if record.format != FORMAT:
        cause = f"this grader reads packs of format {FORMAT}, not {record.format}."
        raise node.error(cause, "Install the grader that came with the pack.")
    return Pack(record.withheld, record.mistakes, path.parent)
