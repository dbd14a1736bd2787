"""This module finds the files that a tool needs to run confined, wherever it is installed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_PARTS = ("bin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg", "*-linux-*")
_MAX_LINKS = 40


def installation(tool: Path, further_parts: tuple[str, ...] = ()) -> Iterator[Path]:
    """Yield a tool and its installation's folders, following links and `#!` lines to others."""
    for _ in range(_MAX_LINKS):
        yield tool
        folder = Path(os.path.realpath(tool.parent))
        prefix = folder.parent if folder.name in ("bin", "sbin", "shims") else folder
        if folder.name == "shims":  # A version manager may choose any of its versions.
            yield prefix
        elif not (tool.is_symlink() and _is_personal(prefix)):
            yield from _parts_of(prefix, further_parts)
            yield from _base_of_environment(prefix)
        if tool.is_symlink():
            tool = folder / tool.readlink()
        elif interpreter := _interpreter(tool):
            tool = interpreter
        else:
            return


def _interpreter(script: Path) -> Path | None:
    with suppress(OSError), script.open("rb") as file:
        if first_line := re.match(rb"#! *(/[^\s\0]+)", file.read(256)):
            return Path(os.fsdecode(first_line[1]))
    return None


def _parts_of(prefix: Path, further_parts: tuple[str, ...] = ()) -> Iterator[Path]:
    """Yield the standard folders under `prefix`.

    `prefix` itself is never yielded: it may be a project or a home folder, with private files in
    it.
    """
    parts = _PARTS if _is_personal(prefix) else (*_PARTS, "share", *further_parts)
    for part in parts:
        yield from prefix.glob(part)


def _base_of_environment(prefix: Path) -> Iterator[Path]:
    """Yield the folders of the Python that a virtual environment was made from.

    The environment may hold a copy of the interpreter, so there may be no link to follow.
    """
    with suppress(OSError):
        if home := re.search(rb"(?m)^home = (/.*)", (prefix / "pyvenv.cfg").read_bytes()):
            yield from _parts_of(Path(os.fsdecode(home[1].strip())).parent)


def _is_personal(prefix: Path) -> bool:
    return prefix.name == ".local" or str(prefix) == os.path.realpath(os.path.expanduser("~"))
