"""This module opens a session: the sandbox, cache, builder and threads that a command shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.core.thread_pool import ThreadPool
from grader.grading.build import Builder
from grader.grading.cache.entries import Cache
from grader.sandbox.pool import SPARE_SLOTS, Sandbox, usable_cores
from grader.sandbox.protocol import ALL_MECHANISMS, Mechanisms
from grader.sandbox.scratch import remove_abandoned, scratch_folder


@dataclass(frozen=True, kw_only=True)
class Session:
    """A `Session` holds what all the grading on one computer shares."""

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
    *,
    portable: bool = False,
    wanted: Mechanisms = ALL_MECHANISMS,
) -> Iterator[Session]:
    """Yield a session that runs `jobs` programs at a time, by default one for each core.

    Leaving the block ends every program that is still running. Without a `cache`, nothing is
    cached. The other arguments are those of `Sandbox`.
    """
    remove_abandoned()
    cache = cache or Cache()
    # Programs that are not isolated from each other may share a file or a port. So -j 1 must then
    # run strictly one at a time, even if they are idle.
    are_isolated = confine and not bare_account
    may_overlap = are_isolated or jobs != 1
    jobs = jobs or usable_cores()
    with (
        scratch_folder() as scratch,
        ThreadPool(jobs) as pool,
        ThreadPool(SPARE_SLOTS) as idle_pool,
    ):
        sandbox = Sandbox(
            jobs, confine=confine, bare_account=bare_account, portable=portable, wanted=wanted
        )
        builder = Builder(sandbox, cache, scratch)
        try:
            pool.map(lambda _: sandbox.warm_up(), range(min(jobs, 2)))
            yield Session(
                sandbox=sandbox,
                cache=cache,
                builder=builder,
                pool=pool,
                idle_pool=idle_pool if may_overlap else None,
                scratch=scratch,
            )
        finally:
            pool.stop()
            idle_pool.stop()
            builder.close()
            sandbox.close()
