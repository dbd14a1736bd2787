"""This module holds the options that commands share: how to run programs and report progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from grader.core.text import escape
from grader.grading.cache.entries import open_cache
from grader.grading.session import Session, open_session

# It takes a title and a number of steps, and yields a function to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


class ProgressReporter(NamedTuple):
    """A `ProgressReporter` holds the callbacks that show warnings and progress to the user."""

    warn: Callable[[str], None]
    progress: Progress = lambda _title, _total: nullcontext(lambda: None)


class RunOptions(NamedTuple):
    """`RunOptions` says how many jobs to run, and whether to cache and to confine them."""

    jobs: int | None = None
    use_cache: bool = True
    confine: bool = True


@contextmanager
def session_from_options(options: RunOptions, reporter: ProgressReporter) -> Iterator[Session]:
    """Open the cache and a session with these options. Warn if the cache cannot be used."""
    warnings: list[str] = []
    with open_cache(refresh=not options.use_cache, warnings=warnings) as cache:
        for warning in warnings:
            reporter.warn(f"{escape(warning)} To use a cache, set GRADER_CACHE to another folder.")
        with open_session(options.jobs, options.confine, cache) as session:
            yield session
