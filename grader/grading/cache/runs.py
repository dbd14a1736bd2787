"""This module caches runs. A run that machine load or a shortage affected is not stored."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from msgspec import Struct
from msgspec.structs import replace

from grader.grading.cache.entries import Cache, key_of
from grader.grading.cache.fingerprints import file_stats
from grader.kinds.base import RunKey
from grader.sandbox.protocol import Job, Run, Stop

_SHORTAGE = re.compile(
    rb"(?i)No space left|quota exceeded|temporarily unavailable|Cannot allocate memory"
    rb"|open files in system|can't start new thread|create native thread|Cannot fork"
)


class _Entry(Struct, frozen=True):
    run: Run
    writer: str


@contextmanager
def cached_run(
    cache: Cache,
    job: Job,
    key: RunKey,
    execute: Callable[[Job], AbstractContextManager[Run]],
    is_valid: Callable[[Run], bool],
) -> Iterator[Run]:
    """Yield the job's run from the cache, or else execute it, and store it if it is valid."""
    with ExitStack() as in_use:
        if not (cache.is_on and all(key.builds)):
            yield in_use.enter_context(execute(job))
            return
        digest = _digest(job, key)
        with cache.claim(digest):
            if entry := cache.get(digest, _Entry):
                run = replace(
                    entry.run, attempts=0, from_earlier_command=entry.writer != cache.writer
                )
            else:
                run = in_use.enter_context(execute(job))
                if is_cacheable(run) and is_valid(run):
                    cache.put(digest, _Entry(run, cache.writer))
        yield run


def is_cached(cache: Cache, job: Job, key: RunKey) -> bool:
    """Return True if the cache would supply the job's run."""
    return cache.can_read and cache.has(_digest(job, key))


def is_cacheable(run: Run) -> bool:
    """Return True unless a busy machine, or a shortage of something, may have caused the result."""
    if run.peer and not is_cacheable(run.peer):
        return False
    if run.stop in (Stop.CPU, Stop.WALL, Stop.WAITING):
        if run.crowded or run.queued > max(2 * run.cpu, 0.5):
            return False
        if run.stop is not Stop.CPU and not run.confined:  # It may have waited for anything.
            return False
    if run.was_ended_from_outside:
        return False
    return not _SHORTAGE.search(run.stderr[-4000:] + run.stdout[-4000:] * bool(run.status))


def _digest(job: Job, key: RunKey) -> str:
    return key_of(key, _values(job), job.peer and _values(job.peer))


def _values(job: Job) -> object:
    """Return a job's part of the key. Its folder and access are in its build's identity already."""
    return replace(job, folder="", access="", script=None, peer=None), file_stats(job.command[1:])
