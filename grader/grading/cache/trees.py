"""This module records how a build changed a folder, and repeats the changes on another copy."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.sandbox.scratch import remove

_Kind = Literal["folder", "file", "program", "link"]
Listing = dict[bytes, tuple[_Kind, bytes]]  # by path, with a digest of the content


class Delta(Struct, frozen=True):
    """A `Delta` lists the paths that were removed from a folder, and those added or changed."""

    removed: list[bytes] = []
    made: list[tuple[bytes, _Kind, bytes]] = []  # a folder comes before its contents


def list_tree(folder: Path) -> Listing:
    """Return the kind of each path under `folder`, and a digest of its content."""
    return {name: (kind, hashlib.sha256(content).digest()) for name, kind, content in _walk(folder)}


def delta_since(before: Listing, folder: Path) -> Delta:
    """Return the changes to `folder` since the listing `before` was made."""
    made, gone = [], set(before)
    for name, kind, content in _walk(folder):
        gone.discard(name)
        if before.get(name) != (kind, hashlib.sha256(content).digest()):
            made.append((name, kind, content))
    return Delta(sorted(gone), made)


def apply(delta: Delta, folder: Path) -> None:
    """Make the changes of `delta` in `folder`."""
    for name in delta.removed:
        remove(folder / os.fsdecode(name))
    for name, kind, content in delta.made:
        remove(path := folder / os.fsdecode(name))
        if kind == "folder":
            path.mkdir()
        elif kind == "link":
            path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)
            path.chmod(0o755 if kind == "program" else 0o644)


def _walk(folder: Path) -> Iterator[tuple[bytes, _Kind, bytes]]:
    pending = [folder]
    while pending:
        for path in sorted(pending.pop().iterdir()):
            name = os.fsencode(path.relative_to(folder))
            if path.is_symlink():
                yield name, "link", os.fsencode(path.readlink())
            elif path.is_dir():
                pending.append(path)
                yield name, "folder", b""
            else:
                yield name, "program" if path.stat().st_mode & 0o100 else "file", path.read_bytes()
