"""Printing: in colour on a terminal, and as plain, unwrapped lines anywhere else."""

import os
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from grader.core.github_actions import escape_workflow_commands, is_in_actions
from grader.core.text import escape
from grader.report.failure import Heading, Line, Quoted, plain

if TYPE_CHECKING:  # rich loads only for a terminal.
    from rich.console import Console

Text = str | tuple[str, str]  # with its tone
_STYLES = {
    "good": "green",
    "bad": "red",
    "warning": "yellow",
    "quiet": "dim",
    "strong": "bold",
    "marked": "reverse",
}
_WIDEST_PROSE = 100
_SECONDS_BETWEEN_PLAIN_PROGRESS = 5


class Terminal:
    def __init__(self) -> None:
        self.is_interactive = sys.stdout.isatty()
        self._console = _colour_console(sys.stdout)

    def line(self, *parts: Text) -> None:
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
        except BrokenPipeError:  # As after `| head`. The exit status still counts.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def clear(self) -> None:
        if self._console:
            self._console.clear()

    def prose(self, text: str, tone: str = "", indent: str = "") -> None:
        for paragraph in text.split("\n"):
            for row in self._wrapped(paragraph, len(indent)):
                self.line(indent, (row, tone))

    def _wrapped(self, paragraph: str, indent: int) -> list[str]:
        if not self._console or paragraph.startswith(" "):  # Commands stay whole, for copying.
            return [paragraph]
        width = max(20, min(self._console.width, _WIDEST_PROSE) - indent)
        rows = textwrap.wrap(
            escape(paragraph), width, break_on_hyphens=False, break_long_words=False
        )
        return rows or [""]

    def failure(self, lines: list[Line], indent: str = "  ") -> None:
        for line in lines:
            if isinstance(line, Quoted) and self._console:
                pieces = [
                    (piece.text, "marked" if piece.marked else "warning" if piece.sign else "")
                    for piece in line.pieces
                ]
                self.line(indent, (line.gutter, "quiet"), *pieces)
            elif isinstance(line, str):
                self.prose(line, indent=indent)
            else:
                self.line(indent, (plain(line), "strong" if isinstance(line, Heading) else ""))


def warn(message: str) -> None:
    print(escape_workflow_commands(f"Warning: {message}"), file=sys.stderr, flush=True)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each step. Progress goes to standard error."""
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
    done, said_at = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, said_at
        done += 1
        if time.monotonic() - said_at >= _SECONDS_BETWEEN_PLAIN_PROGRESS:
            said_at = time.monotonic()
            print(f"{title}: {done} of {total}", file=sys.stderr, flush=True)

    return advance


def _colour_console(stream: TextIO) -> "Console | None":
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or is_in_actions()
    if is_plain or not stream.isatty():
        return None
    from rich.console import Console

    return Console(file=stream, highlight=False)
