"""This module finds the grader's own files, wherever the package is installed."""

import os
from collections.abc import Iterator
from pathlib import Path

PACKAGE_ROOT = Path(__file__).resolve().parents[1]
_SAMPLE_FOLDERS = ("assignments", "starter")


def own_files() -> Iterator[Path]:
    """Yield the grader's code and data files in a fixed order, without the sample assignments."""
    for folder, subfolders, names in os.walk(PACKAGE_ROOT):
        left_out = {"__pycache__", *(_SAMPLE_FOLDERS if folder == str(PACKAGE_ROOT) else ())}
        subfolders[:] = sorted(set(subfolders) - left_out)
        yield from (Path(folder, name) for name in sorted(names))
