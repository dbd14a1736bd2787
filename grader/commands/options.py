"""How a task runs programs, and whom it tells of its progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from grader.core.text import escape
from grader.grading.cache.entries import open_cache
from grader.grading.session import Session, open_session

# Given a title and a number of steps, it yields a function to call after each.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


class ProgressReporter(NamedTuple):
    warn: Callable[[str], None]
    progress: Progress = lambda _title, _total: nullcontext(lambda: None)


class RunOptions(NamedTuple):
    jobs: int | None = None
    use_cache: bool = True
    confine: bool = True


@contextmanager
def session_from_options(running: RunOptions, reporter: ProgressReporter) -> Iterator[Session]:
    warnings: list[str] = []
    with open_cache(not running.use_cache, warnings) as cache:
        for warning in warnings:
            reporter.warn(f"{escape(warning)} To have one, set GRADER_CACHE to another folder.")
        with open_session(running.jobs, running.confine, cache) as session:
            yield session
