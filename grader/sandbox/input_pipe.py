"""The input of a program that is talked to while it runs: a pipe, or a terminal."""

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
    """It never blocks: what does not fit is kept for the next `flush`."""

    def __init__(self, terminal: bool, stack: ExitStack) -> None:
        self._terminal = terminal and sys.platform != "win32"
        self.programs_end, ours = open_terminal(by_line=True) if self._terminal else os.pipe()
        self._ours = stack.enter_context(open(ours, "wb", buffering=0))  # noqa: SIM115
        stack.callback(os.close, self.programs_end)
        if not hasattr(os, "set_blocking"):
            raise ValueError("talking with it needs Python 3.12 on Windows")
        os.set_blocking(ours, False)
        self.held = bytearray()
        self.has_ended = False

    def type(self, text: bytes) -> None:
        self.held += text
        self.flush()

    def flush(self) -> None:
        if self.held:
            del self.held[: self._ours.write(self.held) or 0]

    def end(self) -> None:
        """At a terminal each end of input is used up by one read, so call this again and again."""
        self.has_ended = True
        if not self._terminal:
            self._ours.close()
        elif not self.unread():
            self._ours.write(_END_OF_INPUT * 256)

    def unread(self) -> int:
        waiting = 0
        # Asking whether it is ready also makes a terminal pass on what is still on its way.
        if sys.platform != "win32" and select.select([self.programs_end], [], [], 0)[0]:
            with suppress(OSError):
                answer = fcntl.ioctl(self.programs_end, termios.FIONREAD, bytes(4))
                waiting = max(int.from_bytes(answer, sys.byteorder), self.has_ended)
        return waiting + len(self.held)


def open_terminal(by_line: bool) -> tuple[int, int]:
    """The program's end and ours. No byte is echoed, changed or taken for a signal."""
    if sys.platform != "win32":
        ours, programs = os.openpty()
        tty.setraw(programs)
        if by_line:
            settings = termios.tcgetattr(programs)
            settings[tty.LFLAG] |= termios.ICANON
            settings[tty.CC][termios.VEOF] = _END_OF_INPUT
            termios.tcsetattr(programs, termios.TCSANOW, settings)
        return programs, ours
    raise ValueError("there are no terminals here")
