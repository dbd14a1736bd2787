"""What all the work on one computer shares: sandbox, cache, builder and threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.core.thread_pool import ThreadPool
from grader.grading.build import Builder
from grader.grading.cache.entries import Cache
from grader.sandbox.pool import SPARE_SLOTS, Sandbox, usable_cores
from grader.sandbox.scratch import remove_abandoned, scratch_folder


@dataclass(frozen=True)
class Session:
    sandbox: Sandbox
    cache: Cache
    builder: Builder
    pool: ThreadPool
    idle_pool: ThreadPool | None  # for programs that need no core
    scratch: Path  # for the builds of a suite's own programs


@contextmanager
def open_session(
    jobs: int | None = None,
    confine: bool = True,
    cache: Cache | None = None,
    bare_account: bool = False,
) -> Iterator[Session]:
    remove_abandoned()
    cache = cache or Cache()
    # Programs that can reach each other may share a file or a port: -j 1 is then one at a time.
    are_apart = confine and not bare_account
    may_overlap = are_apart or jobs != 1
    jobs = jobs or usable_cores()
    with (
        scratch_folder() as scratch,
        ThreadPool(jobs) as pool,
        ThreadPool(SPARE_SLOTS) as idle_pool,
    ):
        sandbox = Sandbox(jobs, confine, bare_account)
        pools = pool, idle_pool if may_overlap else None
        try:
            pool.map(lambda _: sandbox.warm_up(), range(min(jobs, 2)))
            yield Session(sandbox, cache, Builder(sandbox, cache, scratch), *pools, scratch)
        finally:
            pool.stop()
            idle_pool.stop()
            sandbox.close()
