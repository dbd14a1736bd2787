"""What the runners of two connected programs tell each other. Neither program can reach it."""

import socket
import struct
from contextlib import suppress

_HEADER = struct.Struct("!cQ")
# The number after each: how many bytes follow; how many were read; whether it approves.
_TEXT, _READING, _ENDED = b"T", b"R", b"E"
_PATIENCE = 60


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        connection.setblocking(False)
        self.fileno = connection.fileno
        self._inbox, self._outbox = bytearray(), bytearray()
        self._sent = self._received = 0
        self._peer_has_read: int | None = None  # while it waits for more
        self.has_ended = self.peer_approves = False

    @property
    def peer_is_reading(self) -> bool:
        return self._peer_has_read == self._sent

    def send(self, text: bytes) -> None:
        if text:
            self._outbox += _HEADER.pack(_TEXT, len(text)) + text
            self._sent += len(text)
        try:
            while self._outbox:
                del self._outbox[: self._socket.send(self._outbox)]
        except BlockingIOError:
            pass
        except OSError:  # Nobody is listening any more.
            self._outbox.clear()

    def announce_reading(self) -> None:
        self._outbox += _HEADER.pack(_READING, self._received)

    def receive(self) -> bytes:
        is_closed, text = self._fill_inbox(), bytearray()
        while len(self._inbox) >= _HEADER.size:
            kind, number = _HEADER.unpack_from(self._inbox)
            end = _HEADER.size + (number if kind == _TEXT else 0)
            if len(self._inbox) < end:
                break
            text += self._inbox[_HEADER.size : end]
            del self._inbox[:end]
            self._peer_has_read = number if kind == _READING else None
            if kind == _ENDED:
                self.has_ended, self.peer_approves = True, bool(number)
        self.has_ended |= is_closed
        self._received += len(text)
        return bytes(text)

    def _fill_inbox(self) -> bool:
        try:
            chunk = self._socket.recv(1 << 20)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        self._inbox += chunk
        return not chunk

    def finish(self, approves: bool) -> None:
        with suppress(OSError):
            # Otherwise each could wait for the other to read.
            self._socket.shutdown(socket.SHUT_RD)
            self._socket.settimeout(_PATIENCE)
            self._socket.sendall(self._outbox + _HEADER.pack(_ENDED, approves))
