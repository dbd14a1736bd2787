"""`check --watch`: checking again on each save."""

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

_NO_WORK = ("~", ".swx", ".tmp", ".log", ".o", ".class", ".pyc")
_QUIET_MILLISECONDS = 100  # An editor saves in several steps.


def keep_checking(
    check: Callable[[], Status], submission: Path, suite: Path, output: Path | None
) -> Status:
    """Only an interruption ends it."""
    one_submission(submission)
    saves = _saves(_Watched(submission.resolve(), suite.resolve(), output and output.resolve()))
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
                terminal.prose(f"grader: {error}", "bad")  # The next save may mend it.
            waiting = f"Checked at {time.strftime('%H:%M:%S')}. Watching {submission} for changes"
            terminal.line((f"{waiting}; Ctrl-C stops.", "quiet"))
    except KeyboardInterrupt as stop:
        raise SystemExit(128 + (stop.args[0] if stop.args else signal.SIGINT)) from None
    return Status.OK


class _Watched:
    def __init__(self, submission: Path, suite: Path, output: Path | None) -> None:
        self.submission, self.suite, self._output = submission, suite, output
        self.is_folder = submission.is_dir()
        self._cache = cache_folder().resolve()

    def folders(self) -> set[Path]:
        """Many editors save by replacing a file, which only its folder shows."""
        return {self.submission if self.is_folder else self.submission.parent, self.suite.parent}

    def matters(self, change: Change, name: str) -> bool:
        path = Path(name)
        if path in (self.submission, self.suite):
            return not path.is_dir()
        if not path.is_relative_to(self.submission) or self._is_ours(path):
            return False
        inside = path.relative_to(self.submission)
        if any(map(is_junk, inside.parts)) or path.name.endswith(_NO_WORK):
            return False
        if any(is_generated(self.submission / each) for each in inside.parents[:-1]):
            return False
        return not (change is Change.modified and path.is_dir())

    def _is_ours(self, path: Path) -> bool:
        """What a check writes must not set off the next."""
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


def _saves(watched: _Watched) -> Iterator[None]:
    """Yield as soon as the watching has begun, so that no save during a check is missed."""
    has_begun = False
    for is_polled in (None, True):  # A system allows only so many watches.
        with suppress(OSError):
            for changes in watch(
                *watched.folders(),
                watch_filter=watched.matters,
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
