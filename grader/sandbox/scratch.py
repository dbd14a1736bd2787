"""Scratch folders, and the environment that a program sees in one."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from grader.text import encode

_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="grader-", dir=parent)).resolve()
    try:
        yield folder
    finally:
        _remove(folder)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # A program may leave folders that are locked, or nested deeper than Python can follow.
        script = '[ -L "$1" ] || chmod -R u+rwx "$1"; rm -rf "$1"'
        subprocess.run(
            ["/bin/sh", "-c", script, "sh", folder], env={"PATH": os.defpath}, capture_output=True
        )


def environment(home: Path, extra: Mapping[str, str]) -> dict[bytes, bytes]:
    variables = {
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": str(home),
        "TMPDIR": str(home),
        "LANG": _LOCALE,
        "LC_ALL": _LOCALE,
        **extra,
    }
    return {encode(name): encode(value) for name, value in variables.items()}


def without_folder(messages: bytes, folder: Path) -> bytes:
    """Make the paths in error messages the student's own."""
    prefix = encode(f"{folder}/")
    for spelling in (b"file://" + prefix, prefix + b"./", prefix):
        messages = messages.replace(spelling, b"")
    return messages
