"""This module prints in colour on a terminal, and as plain, unwrapped lines anywhere else."""

import os
import sys
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from grader.core.github_actions import escape_workflow_commands, is_in_actions
from grader.core.text import escape
from grader.report.failure import Heading, Line, Quoted, plain
from grader.report.invisible_chars import Piece

if TYPE_CHECKING:  # rich is imported only when the output is a terminal.
    from rich.console import Console

TonedText = str | tuple[str, str]  # plain text, or text and its tone (a key of _STYLES)
_STYLES = {
    "good": "green",
    "bad": "red",
    "warning": "yellow",
    "quiet": "dim",
    "strong": "bold",
    "marked": "reverse",
}
_MAX_PROSE_WIDTH = 100
_SECONDS_BETWEEN_PLAIN_PROGRESS = 5


class Terminal:
    """A `Terminal` prints to standard output, with control characters escaped."""

    def __init__(self) -> None:
        self.is_interactive = sys.stdout.isatty()
        self._console = _colour_console(sys.stdout)
        # Prose is wrapped at this column. With 0, it is not wrapped.
        self.width = min(self._console.width, _MAX_PROSE_WIDTH) if self._console else 0

    def line(self, *parts: TonedText) -> None:
        """Print the parts as one line, without wrapping it."""
        toned = [(part, "") if isinstance(part, str) else part for part in parts]
        styled = [(escape(text), _STYLES.get(tone, "")) for text, tone in toned]
        try:
            if self._console:
                from rich.text import Text as RichText

                self._console.print(RichText.assemble(*styled), soft_wrap=True)
            else:
                print(
                    escape_workflow_commands("".join(text for text, _ in styled).rstrip(" ")),
                    flush=True,
                )
        except BrokenPipeError:  # The reader left, as `head` does. Go on, for the exit status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def clear(self) -> None:
        """Clear the screen, if the output is a colour terminal."""
        if self._console:
            self._console.clear()

    def prose(self, text: str, tone: str = "", indent: str = "") -> None:
        """Print text, wrapped to `width`. Indented lines are not wrapped."""
        for paragraph in text.split("\n"):
            for row in self._wrapped(paragraph, len(indent)):
                self.line(indent, (row, tone))

    def _wrapped(self, paragraph: str, indent: int) -> list[str]:
        if not self.width or paragraph.startswith(" "):  # Keep commands whole, for copying.
            return [paragraph]
        width = max(20, self.width - indent)
        rows = textwrap.wrap(
            escape(paragraph), width, break_on_hyphens=False, break_long_words=False
        )
        return rows or [""]

    def failure(self, lines: Sequence[Line], indent: str = "  ") -> None:
        """Print lines from `grader.report.failure`, with the differences highlighted."""
        for line in lines:
            if isinstance(line, Quoted) and self._console:
                pieces = [(piece.text, _tone_of(piece)) for piece in line.pieces]
                self.line(indent, (line.gutter, "quiet"), *pieces)
            elif isinstance(line, str):
                self.prose(line, indent=indent)
            else:
                self.line(indent, (plain(line), "strong" if isinstance(line, Heading) else ""))


def _tone_of(piece: Piece) -> str:
    if piece.marked:
        return "marked"
    return "warning" if piece.sign else ""


def warn(message: str) -> None:
    """Print a warning to standard error."""
    print(escape_workflow_commands(f"Warning: {message}"), file=sys.stderr, flush=True)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Show progress on standard error, and yield a function to call after each step."""
    console = _colour_console(sys.stderr)
    if console is None:
        yield _plain_progress(title, total)
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)


def _plain_progress(title: str, total: int) -> Callable[[], None]:
    done, printed_at = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, printed_at
        done += 1
        if time.monotonic() - printed_at >= _SECONDS_BETWEEN_PLAIN_PROGRESS:
            printed_at = time.monotonic()
            print(f"{title}: {done} of {total}", file=sys.stderr, flush=True)

    return advance


def _colour_console(stream: TextIO) -> "Console | None":
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or is_in_actions()
    if is_plain or not stream.isatty():
        return None
    from rich.console import Console

    return Console(file=stream, highlight=False)
