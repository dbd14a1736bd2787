"""This module reads and writes pack.json, the record of an exported suite.

Students keep old packs, so you may add fields, but never rename or remove one.
"""

import json
import re
from collections.abc import Iterable
from itertools import chain, repeat
from pathlib import PurePath

import msgspec
from msgspec.structs import replace

from grader.core.encoding import without_bom
from grader.core.model import Pack, RecordedMistake
from grader.core.results import Withheld
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.paths import named_path, read_file

FORMAT = 1
STATEMENT_FOLDER = "statement"  # beside the suite file
_DOWNLOAD_AGAIN = "Download the pack again, and copy your own files into it."
_FOR_STAFF = re.compile(r"solution|editorial|answer|analysis|spoiler", re.I)


def is_for_students(statement_file: PurePath) -> bool:
    """Return False if the file's path in the statement folder suggests that it is for staff."""
    return not _FOR_STAFF.search(str(statement_file))


class PackRecord(msgspec.Struct, frozen=True):
    """A `PackRecord` holds the contents of pack.json."""

    format: int
    withheld: Withheld | None = None
    mistakes: tuple[RecordedMistake, ...] = ()
    files: dict[str, str] = {}  # the digest of each file that the export wrote
    examples: dict[str, str] = {}
    # This has the `wrong_lines` of each mistake, so that the form of `mistakes` never changes.
    wrong_lines: tuple[dict[str, tuple[str, ...]], ...] = ()


def encode_record(
    withheld: Withheld | None,
    mistakes: Iterable[RecordedMistake],
    files: dict[str, str],
    examples: dict[str, str],
) -> bytes:
    """Return the bytes of pack.json."""
    record = msgspec.to_builtins(PackRecord(FORMAT, withheld, tuple(mistakes), files, examples))
    record["wrong_lines"] = [mistake.pop("wrong_lines") for mistake in record["mistakes"]]
    return json.dumps(record, indent=1).encode() + b"\n"


def decode_record(data: bytes) -> PackRecord | None:
    """Parse the bytes of pack.json, or return None if they are damaged."""
    try:
        return msgspec.convert(json.loads(without_bom(data)), PackRecord)
    except (ValueError, RecursionError):
        return None


def read_pack(name: str | None, node: Node) -> Pack | None:
    """Read the record that the `pack` key names, or return None if there is no such key."""
    if name is None:
        return None
    path = named_path(name, node)
    if (record := decode_record(read_file(path, node))) is None:
        raise node.error(f"{quote(name)} is damaged.", _DOWNLOAD_AGAIN)
    if record.format != FORMAT:
        cause = f"this grader reads packs of format {FORMAT}, not {record.format}."
        raise node.error(cause, "Install the grader that came with the pack.")
    lines = chain(record.wrong_lines, repeat({}))
    mistakes = tuple(replace(each, wrong_lines=next(lines)) for each in record.mistakes)
    return Pack(record.withheld, mistakes, path.parent, record.examples)
