"""Running a job only if the cache does not know how it goes, and keeping only what is its own."""

import copy
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from msgspec import Struct
from msgspec.structs import replace

from grader.grading.cache.entries import Cache, key_of
from grader.grading.cache.fingerprints import file_marks
from grader.sandbox.protocol import Job, Run, Script, Stop

_SHORTAGE = re.compile(
    rb"(?i)No space left|quota exceeded|temporarily unavailable|Cannot allocate memory"
    rb"|open files in system|can't start new thread|create native thread|Cannot fork"
)


class _Entry(Struct, frozen=True):
    run: Run
    writer: str


class RunKey(Struct, frozen=True):
    """What decides a job's outcome, beside the job's own values."""

    builds: tuple[str, ...]  # the identities of its program and its peer's
    repeat: int = 0
    script: object = None  # all that its script goes by
    typing: object = None  # only what that types


class CacheMiss(Exception):
    """For a run that was wanted only if it costs nothing."""


@contextmanager
def cached_run(
    cache: Cache,
    job: Job,
    recipe: RunKey,
    execute: Callable[[], AbstractContextManager[Run]],
    is_sound: Callable[[Run], bool],
) -> Iterator[Run]:
    with ExitStack() as in_use:
        if not (cache.is_on and all(recipe.builds)):
            yield in_use.enter_context(execute())
            return
        exact = _key(job, recipe)
        loose = _key(job, replace(recipe, script=None)) if job.script else ""
        with cache.claim(exact):
            entry = cache.get(exact, _Entry)
            if job.script and not entry:
                entry = cache.get(loose, _Entry)
                if entry and _would_go_alike(job.script, entry.run):
                    cache.put(exact, entry)
                else:
                    entry = None
            if entry:
                run = replace(entry.run, attempts=0, is_earlier=entry.writer != cache.writer)
            else:
                run = in_use.enter_context(execute())
                if is_cacheable(run) and is_sound(run):
                    for key in filter(None, (exact, loose)):
                        cache.put(key, _Entry(run, cache.writer))
        yield run


def is_cached(cache: Cache, job: Job, recipe: RunKey) -> bool:
    return cache.can_read and cache.has(_key(job, recipe))


def is_cacheable(run: Run) -> bool:
    """As opposed to that of a machine that was busy, or short of something."""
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


def _key(job: Job, recipe: RunKey) -> str:
    return key_of(recipe, _values(job), job.peer and _values(job.peer))


def _values(job: Job) -> object:
    """Its folder and its access are part of its build's identity."""
    return replace(job, folder="", access="", script=None, peer=None), file_marks(job.command[1:])


def _would_go_alike(script: Script, run: Run) -> bool:
    """Whether a script that expects other text would have typed just the same."""
    script = copy.deepcopy(script)
    if run.stop not in (None, Stop.INPUT):
        return False
    if any(script.next_line(run.stdout[:after]) != text for after, text in run.typed):
        return False
    return run.stop is None or script.next_line(run.stdout) is None
