"""A program's two outputs, kept up to their shared limit, and on disk once they grow large."""

import os
import threading
from contextlib import ExitStack
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO

_IN_MEMORY = 1 << 20
_EACH_END = 1 << 16


class Capture:
    def __init__(self, limit: int, stack: ExitStack) -> None:
        self._room, self._stack = limit + 1, stack
        self._files: list[IO[bytes]] = [BytesIO(), BytesIO()]
        self._lock = threading.Lock()

    @property
    def overflowed(self) -> bool:
        return not self._room

    @property
    def length(self) -> int:
        """Of the standard output."""
        with self._lock:
            return self._files[0].tell()

    def part(self, start: int, end: int) -> bytes:
        with self._lock:
            self._files[0].seek(start)
            part = self._files[0].read(end - start)
            self._files[0].seek(0, os.SEEK_END)
            return part

    def add(self, stream: int, chunk: bytes) -> None:
        with self._lock:
            file = self._files[stream]
            self._room -= file.write(chunk[: self._room])
            if file.tell() > _IN_MEMORY and isinstance(file, BytesIO):
                self._files[stream] = self._stack.enter_context(TemporaryFile())  # noqa: SIM115
                self._files[stream].write(file.getbuffer())

    def read(self, whole: bool) -> list[tuple[bytes, int]]:
        """Each output, or only its two ends, with the number of bytes that are left out."""
        outputs = []
        with self._lock:
            for file in self._files:
                left_out = 0 if whole else max(0, file.tell() - 2 * _EACH_END)
                file.seek(0)
                head = file.read(_EACH_END) if left_out else b""
                file.seek(len(head) + left_out)
                outputs.append((head + file.read(), left_out))
        return outputs
