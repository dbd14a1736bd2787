"""What all the work on one computer shares: sandbox, cache, builder and threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.build import Builder
from grader.cache.entries import Cache
from grader.sandbox.pool import SPARE_SLOTS, Sandbox, usable_cores
from grader.sandbox.scratch import remove_abandoned, scratch_folder


@dataclass(frozen=True)
class Machine:
    sandbox: Sandbox
    cache: Cache
    builder: Builder
    submission_threads: ThreadPoolExecutor
    case_threads: ThreadPoolExecutor  # What runs on these waits for no other thread of theirs.
    waiting_threads: ThreadPoolExecutor | None
    scratch: Path  # for the builds of a suite's own programs


@contextmanager
def open_machine(
    jobs: int | None = None,
    confine: bool = True,
    cache: Cache | None = None,
    bare_account: bool = False,
) -> Iterator[Machine]:
    remove_abandoned()
    cache = cache or Cache()
    # Programs that can reach each other may share a file or a port: -j 1 is then one at a time.
    are_apart = confine and not bare_account
    waiting_threads = ThreadPoolExecutor(SPARE_SLOTS) if are_apart or jobs != 1 else None
    jobs = jobs or usable_cores()
    sandbox = Sandbox(jobs, confine, bare_account)
    # Threads only prepare and wait. One to spare keeps every slot of the sandbox busy.
    threads = ThreadPoolExecutor(jobs + 1), ThreadPoolExecutor(jobs + 1)
    with scratch_folder() as scratch:
        try:
            yield Machine(
                sandbox, cache, Builder(sandbox, cache), *threads, waiting_threads, scratch
            )
        finally:
            pools = list(filter(None, (*threads, waiting_threads)))
            for pool in pools:
                pool.shutdown(wait=False, cancel_futures=True)
            sandbox.close()
            for pool in pools:
                pool.shutdown()
