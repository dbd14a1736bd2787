"""This module stores a program's stdout and stderr while it runs."""

import os
import threading
from contextlib import ExitStack
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO

_MAX_IN_MEMORY = 1 << 20
_KEPT_AT_EACH_END = 1 << 16


class Capture:
    """A `Capture` keeps stdout and stderr up to one shared limit, on disk once they are large."""

    def __init__(self, limit: int, stack: ExitStack) -> None:
        self._bytes_left, self._stack = limit + 1, stack
        self._files: list[IO[bytes]] = [BytesIO(), BytesIO()]
        self._lock = threading.Lock()

    @property
    def overflowed(self) -> bool:
        """Return True if the program printed more than the limit."""
        return not self._bytes_left

    @property
    def stdout_length(self) -> int:
        """Return the number of bytes of stdout so far."""
        with self._lock:
            return self._files[0].tell()

    def read_stdout(self, start: int, end: int) -> bytes:
        """Return the bytes of stdout from `start` to `end`."""
        with self._lock:
            self._files[0].seek(start)
            part = self._files[0].read(end - start)
            self._files[0].seek(0, os.SEEK_END)
            return part

    def add(self, stream: int, chunk: bytes) -> None:
        """Append a chunk to stdout (stream 0) or stderr (stream 1), as far as the limit allows."""
        with self._lock:
            file = self._files[stream]
            self._bytes_left -= file.write(chunk[: self._bytes_left])
            if file.tell() > _MAX_IN_MEMORY and isinstance(file, BytesIO):
                self._files[stream] = self._stack.enter_context(TemporaryFile())  # noqa: SIM115
                self._files[stream].write(file.getbuffer())

    def read(self, whole: bool) -> list[tuple[bytes, int]]:
        """Return each output and the number of bytes left out of it.

        Unless `whole` is set, the middle of a long output is left out.
        """
        outputs = []
        with self._lock:
            for file in self._files:
                left_out = 0 if whole else max(0, file.tell() - 2 * _KEPT_AT_EACH_END)
                file.seek(0)
                head = file.read(_KEPT_AT_EACH_END) if left_out else b""
                file.seek(len(head) + left_out)
                outputs.append((head + file.read(), left_out))
        return outputs
