"""This module copies a suite's classpath to where programs can read it, as on a cluster worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.languages.classpath import paths_under
from grader.core.languages.model import Language
from grader.core.model import Suite
from grader.sandbox.scratch import scratch_folder


class Libraries(NamedTuple):
    """`Libraries` holds the files of each jar or folder on a suite's classpath."""

    files: dict[Path, dict[Path, bytes]]

    @classmethod
    def of(cls, suite: Suite) -> "Libraries":
        """Read the classpath of every language into memory."""
        return cls({path: _read(path) for each in suite.languages for path in each.classpath})

    @contextmanager
    def unpacked(self) -> Iterator["LibraryCopies"]:
        """Write the files to a scratch folder that any account may read, but only we may change."""
        with scratch_folder() as scratch:
            # Entries of one folder stay together, because a jar may name its neighbours.
            parents = list(dict.fromkeys(entry.parent for entry in self.files))
            copies = {at: scratch / str(parents.index(at.parent)) / at.name for at in self.files}
            for entry, files in self.files.items():
                for name, content in files.items():
                    path = copies[entry].parent / name
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
            for path in scratch.rglob("*"):
                os.chmod(path, 0o755 if path.is_dir() else 0o644)
            os.chmod(scratch, 0o711)
            yield LibraryCopies(copies)


def _read(entry: Path) -> dict[Path, bytes]:
    files = (path for path in paths_under(entry) if path.is_file())
    return {path.relative_to(entry.parent): path.read_bytes() for path in files}


class LibraryCopies(NamedTuple):
    """`LibraryCopies` says where the copy of each jar or folder lies."""

    copies: dict[Path, Path]

    def in_language(self, language: Language) -> Language:
        """Return the language with the copies on its classpath."""
        return replace(language, classpath=tuple(self.copies.get(p, p) for p in language.classpath))

    def in_suite(self, suite: Suite) -> Suite:
        """Return the suite with the copies on the classpath of each language."""
        return replace(suite, languages=tuple(map(self.in_language, suite.languages)))
