"""This module finds the grader's own files, wherever the package is installed."""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE_ROOT = Path(__file__).resolve().parents[1]
_SAMPLE_FOLDERS = ("assignments", "starter")


def own_files() -> Iterator[Path]:
    """Yield the grader's code and data files in a fixed order, without the sample assignments."""
    for folder, subfolders, names in os.walk(PACKAGE_ROOT):
        left_out = {"__pycache__", *(_SAMPLE_FOLDERS if folder == str(PACKAGE_ROOT) else ())}
        subfolders[:] = sorted(set(subfolders) - left_out)
        yield from (Path(folder, name) for name in sorted(names))


@cache
def digest_of_code() -> str:
    """Return a short digest of the grader's own code and data."""
    digest = hashlib.sha256()
    for path in own_files():
        if path.suffix in (".py", ".yaml", ".java", ".h"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
