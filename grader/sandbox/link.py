"""This module carries messages between the runners of two connected programs."""

import socket
import struct
from contextlib import suppress

_HEADER = struct.Struct("!cQ")
# A header holds a kind of message and a number. For _TEXT, the number is how many bytes follow. For
# _READING, it is how many bytes were read. For _ENDED, it is whether the program approves.
_TEXT, _READING, _ENDED = b"T", b"R", b"E"
_SEND_TIMEOUT = 60


class Link:
    """A `Link` is one runner's end of the connection. Neither program can reach it."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        connection.setblocking(False)
        self.fileno = connection.fileno
        self._inbox, self._outbox = bytearray(), bytearray()
        self._sent = self._received = 0
        self._peer_has_read: int | None = None  # bytes; set only while the peer waits for more
        self.has_ended = self.peer_approves = False

    @property
    def peer_is_reading(self) -> bool:
        """Return True if the peer has read all that was sent, and waits for more."""
        return self._peer_has_read == self._sent

    def send(self, text: bytes) -> None:
        """Queue `text` for the peer, and send as much of the queue as fits without blocking."""
        if text:
            self._outbox += _HEADER.pack(_TEXT, len(text)) + text
            self._sent += len(text)
        try:
            while self._outbox:
                del self._outbox[: self._socket.send(self._outbox)]
        except BlockingIOError:
            pass
        except OSError:  # The peer's runner has closed its end.
            self._outbox.clear()

    def announce_reading(self) -> None:
        """Queue a message that says that our program waits for input."""
        self._outbox += _HEADER.pack(_READING, self._received)

    def receive(self) -> bytes:
        """Return the text that has arrived, and take note of the peer's state."""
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
        """Read what has arrived. Return True if the connection is closed."""
        try:
            chunk = self._socket.recv(1 << 20)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        self._inbox += chunk
        return not chunk

    def finish(self, approves: bool) -> None:
        """Send what is queued, and then say that our program has ended and whether it approves."""
        with suppress(OSError):
            # Without the shutdown, each runner could wait for the other to read.
            self._socket.shutdown(socket.SHUT_RD)
            self._socket.settimeout(_SEND_TIMEOUT)
            self._socket.sendall(self._outbox + _HEADER.pack(_ENDED, approves))
