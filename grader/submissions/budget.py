"""How much may be copied or unpacked for one submission or class."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

from grader.core.errors import Unrunnable
from grader.core.model import MEGABYTE
from grader.core.text import size

_JUNK = 10  # An archive may list this many times the budget, as long as the rest is passed over.


@dataclass
class Budget:
    most_bytes: int = 100 * MEGABYTE
    most_files: int = 5_000
    used_bytes: int = 0
    used_files: int = 0
    listed_bytes: int = 0
    listed_files: int = 0

    def count_file(self) -> None:
        self.used_files += 1
        self._check(0, self.used_files)

    def count_listed(self, length: int) -> None:
        self.listed_bytes, self.listed_files = self.listed_bytes + length, self.listed_files + 1
        self._check(self.listed_bytes // _JUNK, self.listed_files // _JUNK)

    def require_room(self, length: int) -> None:
        self._check(self.used_bytes + length, 0)

    def spend(self, length: int) -> None:
        self.require_room(length)
        self.used_bytes += length

    def copy(self, source: IO[bytes], target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while chunk := source.read(MEGABYTE):
                self.spend(len(chunk))
                file.write(chunk)

    def _check(self, length: int, files: int) -> None:
        if length > self.most_bytes:
            raise Unrunnable(f"It holds more than {size(self.most_bytes)}. Hand in less.")
        if files > self.most_files:
            raise Unrunnable(f"It holds more than {self.most_files:,} files. Hand in fewer.")
