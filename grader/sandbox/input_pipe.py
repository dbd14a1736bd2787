"""This module feeds input to a program while it runs, through a pipe or a terminal."""

import os
import select
import sys
from contextlib import ExitStack, suppress

if sys.platform != "win32":
    import fcntl
    import termios
    import tty

_END_OF_INPUT = b"\x04"


class InputPipe:
    """An `InputPipe` writes to a program's stdin, and never blocks.

    What does not fit is kept for the next `flush`.
    """

    def __init__(self, terminal: bool, stack: ExitStack) -> None:
        self._is_terminal = terminal and sys.platform != "win32"
        self.program_fd, our_fd = open_terminal(by_line=True) if self._is_terminal else os.pipe()
        self._writer = stack.enter_context(open(our_fd, "wb", buffering=0))  # noqa: SIM115
        stack.callback(os.close, self.program_fd)
        if not hasattr(os, "set_blocking"):
            raise ValueError("on Windows, an interactive case needs Python 3.12 or later")
        os.set_blocking(our_fd, False)
        self.pending = bytearray()
        self.has_ended = False

    def type(self, text: bytes) -> None:
        """Queue `text` as input, and write as much of it as fits."""
        self.pending += text
        self.flush()

    def flush(self) -> None:
        """Write as much of the queued input as fits."""
        if self.pending:
            del self.pending[: self._writer.write(self.pending) or 0]

    def end(self) -> None:
        """Signal the end of the input.

        At a terminal, each read uses up one end-of-input mark, so call this repeatedly.
        """
        self.has_ended = True
        if not self._is_terminal:
            self._writer.close()
        elif not self.unread():
            self._writer.write(_END_OF_INPUT * 256)

    def unread(self) -> int:
        """Return the number of input bytes not read yet. Windows counts only those queued here."""
        waiting = 0
        # `select` also makes a terminal deliver input that is still on its way.
        if sys.platform != "win32" and select.select([self.program_fd], [], [], 0)[0]:
            with suppress(OSError):
                answer = fcntl.ioctl(self.program_fd, termios.FIONREAD, bytes(4))
                waiting = max(int.from_bytes(answer, sys.byteorder), self.has_ended)
        return waiting + len(self.pending)

    def left_over(self) -> int:
        """Return the number of input bytes that a program which has ended did not read."""
        if sys.platform != "win32":  # There, the input is ended only when all of it is read.
            return 0 if self.has_ended else self.unread()
        # Windows cannot look into a pipe without blocking while the program reads from it.
        self._writer.close()
        with open(self.program_fd, "rb", closefd=False) as reader:
            return len(reader.read()) + len(self.pending)


def open_terminal(by_line: bool) -> tuple[int, int]:
    """Open a pseudo-terminal, and return the program's descriptor and ours.

    The terminal does not echo or change any byte, or turn one into a signal.
    """
    if sys.platform != "win32":
        our_fd, program_fd = os.openpty()
        tty.setraw(program_fd)
        if by_line:
            settings = termios.tcgetattr(program_fd)
            settings[tty.LFLAG] |= termios.ICANON
            settings[tty.CC][termios.VEOF] = _END_OF_INPUT
            termios.tcsetattr(program_fd, termios.TCSANOW, settings)
        return program_fd, our_fd
    raise ValueError("Windows has no pseudo-terminals")
