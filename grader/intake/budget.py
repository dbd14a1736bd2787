"""How much may be copied or unpacked for one submission or class."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

from grader.errors import Unrunnable
from grader.model import MEGABYTE
from grader.text import size


@dataclass
class Budget:
    most_bytes: int = 100 * MEGABYTE
    most_files: int = 5_000
    used_bytes: int = 0
    used_files: int = 0

    def count_file(self) -> None:
        self.used_files += 1
        if self.used_files > self.most_files:
            raise Unrunnable(f"It holds more than {self.most_files:,} files. Hand in fewer.")

    def copy(self, source: IO[bytes], target: Path) -> None:
        """Count what really arrives: an archive can lie about its sizes."""
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while chunk := source.read(MEGABYTE):
                self.used_bytes += len(chunk)
                if self.used_bytes > self.most_bytes:
                    raise Unrunnable(f"It holds more than {size(self.most_bytes)}. Hand in less.")
                file.write(chunk)
