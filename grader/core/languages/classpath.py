"""This module lists the files of a classpath, so that they can be checked and copied."""

import os
from collections.abc import Iterator
from pathlib import Path


def paths_under(top: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield a path and all that lies under it. Symbolic links are followed, but not in a circle."""
    yield top
    if os.path.isdir(top) and os.access(top, os.R_OK) and (real := top.resolve()) not in above:
        for path in sorted(top.iterdir()):
            yield from paths_under(path, (*above, real))


def linked_from(top: Path) -> list[Path]:
    """Return the real path of each symbolic link in a folder."""
    return [Path(os.path.realpath(path)) for path in paths_under(top) if path.is_symlink()]
