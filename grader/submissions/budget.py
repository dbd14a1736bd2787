"""This module limits how much may be copied or unpacked for one submission or class."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

from grader.core.errors import Unrunnable
from grader.core.model import MEGABYTE
from grader.core.text import size

# An archive may list this many times the budget, as long as the excess is junk.
_LISTING_FACTOR = 10


@dataclass
class Budget:
    """A `Budget` counts bytes and files, and raises `Unrunnable` when either exceeds its limit."""

    max_bytes: int = 100 * MEGABYTE
    max_files: int = 5_000
    used_bytes: int = 0
    used_files: int = 0
    listed_bytes: int = 0
    listed_files: int = 0

    def count_file(self) -> None:
        """Count one more file or folder."""
        self.used_files += 1
        self._check(0, self.used_files)

    def count_listed(self, length: int) -> None:
        """Count an entry that an archive lists, whether or not it will be unpacked."""
        self.listed_bytes, self.listed_files = self.listed_bytes + length, self.listed_files + 1
        self._check(self.listed_bytes // _LISTING_FACTOR, self.listed_files // _LISTING_FACTOR)

    def require_room(self, length: int) -> None:
        """Raise `Unrunnable` unless `length` more bytes would fit."""
        self._check(self.used_bytes + length, 0)

    def spend(self, length: int) -> None:
        """Count `length` more bytes."""
        self.require_room(length)
        self.used_bytes += length

    def copy(self, source: IO[bytes], target: Path) -> None:
        """Copy a stream to a file, counting its bytes."""
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while chunk := source.read(MEGABYTE):
                self.spend(len(chunk))
                file.write(chunk)

    def _check(self, length: int, files: int) -> None:
        if length > self.max_bytes:
            raise Unrunnable(f"It holds more than {size(self.max_bytes)}. Hand in less.")
        if files > self.max_files:
            raise Unrunnable(f"It holds more than {self.max_files:,} files. Hand in fewer.")
