"""This module tells a student of an endless loop while `grader check` is still running."""

import sys
import textwrap
from collections.abc import Callable

from grader.core.github_actions import escape_workflow_commands
from grader.core.results import CaseResult, Verdict
from grader.core.text import escape, quote

_IN_A_ROW = 3
_WIDTH = 79
_USUAL_CAUSE = "Look for a loop that never ends."


class TimeoutNotice:
    """A `TimeoutNotice` prints once, to standard error, after three timeouts in a row.

    It asks no question, so a check that nobody watches still runs to its end.
    """

    def __init__(self, total: int, command_for: Callable[[str], str]) -> None:
        """`command_for` returns the command that runs only the case of that name."""
        self._total, self._command_for = total, command_for
        self._judged = 0
        self._streak: list[CaseResult] = []
        self.is_shown = False

    def add(self, result: CaseResult) -> None:
        """Count a result as a student may see it, and print the notice if it is due."""
        self._judged += 1
        if self.is_shown:
            return
        self._streak = [*self._streak, result] if result.verdict is Verdict.TIMEOUT else []
        if len(self._streak) == _IN_A_ROW and self._judged < self._total:
            self.is_shown = True
            self._show()

    def show_stop(self) -> None:
        """Say that the student has stopped the check, and so has no score."""
        _print(f"Stopped after {self._judged} of {self._total} cases, so there is no score.")

    def _show(self) -> None:
        first = next((each for each in self._streak if not each.hidden), self._streak[0])
        reason = _USUAL_CAUSE if first.hidden or not first.findings else first.findings[0].message
        lines = _wrapped(f"{_IN_A_ROW} cases in a row took too long, such as {quote(first.name)}.")
        lines += _wrapped(reason)
        if not first.hidden:
            lines += ["To look at that case alone:", f"  {escape(self._command_for(first.name))}"]
        can_stop = sys.stderr.isatty()
        lines.append("The check goes on." + " Press Ctrl-C to stop it, with no score." * can_stop)
        _print("\n".join(lines) + "\n")


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(escape(text), _WIDTH, break_on_hyphens=False)


def _print(text: str) -> None:
    print(escape_workflow_commands(text), file=sys.stderr, flush=True)
