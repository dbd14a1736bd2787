"""How a task runs programs, and whom it tells of its progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from grader.core.text import escape
from grader.grading.cache.entries import open_cache
from grader.grading.session import Machine, open_machine

# Given a title and a number of steps, it yields a function to call after each.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


class Observer(NamedTuple):
    warn: Callable[[str], None]
    progress: Progress = lambda _title, _total: nullcontext(lambda: None)


class Running(NamedTuple):
    jobs: int | None = None
    use_cache: bool = True
    confine: bool = True


@contextmanager
def machine_for(running: Running, observer: Observer) -> Iterator[Machine]:
    troubles: list[str] = []
    with open_cache(not running.use_cache, troubles) as cache:
        for trouble in troubles:
            observer.warn(f"{escape(trouble)} To have one, set GRADER_CACHE to another folder.")
        with open_machine(running.jobs, running.confine, cache) as machine:
            yield machine
