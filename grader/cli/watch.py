"""This module runs `grader check --watch`, which checks again after every save."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.core.errors import UserError
from grader.grading.cache.store import cache_folder
from grader.sandbox.scratch import SCRATCH_PREFIX
from grader.submissions.junk import REPORT_FILES, is_generated, is_junk
from grader.submissions.single import one_submission

_IGNORED_ENDINGS = ("~", ".swx", ".tmp", ".log", ".o", ".class", ".pyc")
_QUIET_MILLISECONDS = 100  # An editor saves in several steps.


def keep_checking(
    check: Callable[[], Status], submission: Path, suite: Path, output: Path | None
) -> Status:
    """Call `check` now and after every save, until the user interrupts it.

    A `UserError` in the first check is raised. Later ones are only printed.
    """
    one_submission(submission)
    saves = _saves(
        _WatchedPaths(
            submission=submission.resolve(),
            suite=suite.resolve(),
            output=output and output.resolve(),
        )
    )
    terminal = Terminal()
    try:
        for round_number, _ in enumerate(saves):
            if round_number:
                terminal.clear()
                terminal.line()
            try:
                check()
            except UserError as error:
                if not round_number:
                    raise
                terminal.prose(f"grader: {error}", "bad")  # The next save may fix it.
            waiting = f"Checked at {time.strftime('%H:%M:%S')}. Watching {submission} for changes"
            terminal.line((f"{waiting}; Ctrl-C stops.", "quiet"))
    except KeyboardInterrupt as interrupt:
        raise SystemExit(128 + (interrupt.args[0] if interrupt.args else signal.SIGINT)) from None
    return Status.OK


class _WatchedPaths:
    def __init__(self, submission: Path, suite: Path, output: Path | None) -> None:
        self.submission, self.suite, self._output = submission, suite, output
        self.is_folder = submission.is_dir()
        self._cache = cache_folder().resolve()

    def folders(self) -> set[Path]:
        """Return the folders to watch.

        Many editors save by replacing a file, which only a watch on its folder notices.
        """
        return {self.submission if self.is_folder else self.submission.parent, self.suite.parent}

    def is_relevant(self, change: Change, name: str) -> bool:
        """Return True if this change to the file `name` should start a new check."""
        path = Path(name)
        if path in (self.submission, self.suite):
            return not path.is_dir()
        if not path.is_relative_to(self.submission) or self._is_written_by_grader(path):
            return False
        relative = path.relative_to(self.submission)
        if any(map(is_junk, relative.parts)) or path.name.endswith(_IGNORED_ENDINGS):
            return False
        if any(is_generated(self.submission / parent) for parent in relative.parents[:-1]):
            return False
        return not (change is Change.modified and path.is_dir())

    def _is_written_by_grader(self, path: Path) -> bool:
        """Return True if a check may write this path, which must not trigger another check."""
        is_report = path.name in REPORT_FILES or path.name.startswith(".grader-")
        if self._output and (self._output.is_relative_to(path) or is_report):
            return True
        if path.is_relative_to(self._cache) or SCRATCH_PREFIX in str(path):
            return True
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                    return True
        return False


def _saves(watched: _WatchedPaths) -> Iterator[None]:
    """Yield once when watching begins, and then after every save.

    The first check thus starts after the watch does, and no save during it is missed.
    """
    has_begun = False
    for is_polled in (None, True):  # Fall back on polling if the system runs out of watches.
        with suppress(OSError):
            for changes in watch(
                *watched.folders(),
                watch_filter=watched.is_relevant,
                step=_QUIET_MILLISECONDS,
                rust_timeout=2 * _QUIET_MILLISECONDS,
                yield_on_timeout=True,
                recursive=watched.is_folder,
                force_polling=is_polled,
                ignore_permission_denied=True,
            ):
                if changes or not has_begun:
                    has_begun = True
                    yield
    raise UserError("these files cannot be watched.", "Leave out --watch.")
