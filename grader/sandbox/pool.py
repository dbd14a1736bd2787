"""This module provides `Sandbox`, the pool of runners through which the grader runs every job."""

import os
import pickle
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from queue import LifoQueue
from typing import IO

from msgspec.structs import replace

from grader.core.build import Access
from grader.core.errors import GraderFault, SessionClosed
from grader.core.thread_pool import ThreadPool
from grader.sandbox.access import access_to
from grader.sandbox.protocol import (
    ALL_MECHANISMS,
    LARGE_OUTPUT,
    UNCONFINED,
    Job,
    Mechanisms,
    NotStarted,
    Run,
    Runner,
    Stop,
)
from grader.sandbox.shared_lock import SharedLock

SPARE_SLOTS = 16  # for jobs that mostly wait, and so need no core
_BACKSTOP_FACTOR_ALONE = 3


class _Slot:
    """A slot is the right to run one job at a time. It keeps its runner between jobs."""

    def __init__(self, is_validator: bool = False) -> None:
        self.is_validator = is_validator
        self.runner: Runner | None = None  # started when it is first needed

    def close_runner(self) -> None:
        runner, self.runner = self.runner, None
        if runner:
            runner.close()


_Slots = LifoQueue[_Slot]


class Sandbox:
    """A `Sandbox` runs at most `slots` jobs at a time. Any thread may call it, and then waits.

    With `confine`, it uses those of the `wanted` mechanisms that the kernel offers. For
    `bare_account`, see `Mechanisms`. With `portable`, it uses the runner for macOS and Windows even
    on Linux; that runner confines nothing.
    """

    def __init__(
        self,
        slots: int,
        *,
        confine: bool,
        bare_account: bool = False,
        portable: bool = False,
        wanted: Mechanisms = ALL_MECHANISMS,
    ) -> None:
        self._portable = portable or sys.platform != "linux"
        wanted = replace(wanted, bare_account=bare_account)
        self.wanted = wanted if confine and not self._portable else UNCONFINED
        self._may_have_strays = False
        self.ended_from_outside = 0  # how often a signal from outside ended a run
        self._mechanisms: list[Mechanisms] = []
        self._closed = threading.Event()
        self._machine_lock = SharedLock()
        self._large_output_lock, self._access_lock = threading.Lock(), threading.Lock()
        self._access_to = lru_cache(maxsize=64)(access_to)  # Paths may change between sandboxes.
        self._slots, self._spare_slots = _make_slots(slots), _make_slots(SPARE_SLOTS)
        self._validator_slots = _make_slots(slots + SPARE_SLOTS, is_validator=True)
        if sys.platform == "linux" and not self._portable:
            from grader.sandbox.linux.fork_server import take_fork_server

            self._fork_server = take_fork_server()

    def access(self, needed: frozenset[Path], private: frozenset[Path]) -> Access:
        """Return what a program may read, given the paths that it needs and the private ones."""
        # All threads ask for the same access at once, and the lock lets one work it out.
        with self._access_lock:
            return Access() if self.wanted == UNCONFINED else self._access_to(needed, private)

    @property
    def mechanisms(self) -> Mechanisms:
        """Return the mechanisms in use. They are known only once a runner has started."""
        return self._mechanisms[0] if self._mechanisms else UNCONFINED

    def find_mechanisms(self) -> Mechanisms:
        """Return the mechanisms in use, after starting a runner if none has started yet."""
        if not self._mechanisms:
            self.warm_up()
        return self.mechanisms

    def run(self, job: Job) -> Run:
        """Run a job, and return its result."""
        with self.running(job) as run:
            return run

    @contextmanager
    def running(self, job: Job, mostly_idle: bool = False) -> Iterator[Run]:
        """Run a job, and yield its result.

        Finish with the outputs inside the block: to save memory, only one thread at a time holds a
        large output. A `mostly_idle` job needs no core, so it takes a spare slot.
        """
        with self.run_batch([job], mostly_idle) as (run,):
            yield run

    @contextmanager
    def run_batch(self, jobs: list[Job], mostly_idle: bool = False) -> Iterator[list[Run]]:
        """Run the first job, and the following ones while they end quickly. Yield their results.

        Batches exist for speed. For a small program, the round trip to the supervisor is a large
        part of the cost of a case, so a class is graded noticeably slower with one trip for each
        case. There may be fewer results than jobs. A job that may have timed out because the
        machine was busy is run again, alone.
        """
        slots = self._spare_slots if mostly_idle else self._slots
        with ExitStack() as in_use:
            *runs, last = self._run_in_slot(jobs, slots, in_use, alone=False)
            if last.crowded:
                job = jobs[len(runs)]
                bounds = replace(job.bounds, backstop=job.bounds.backstop * _BACKSTOP_FACTOR_ALONE)
                (last,) = self._run_in_slot(
                    [replace(job, bounds=bounds)], slots, in_use, alone=True
                )
                last = replace(last, attempts=2)
            yield [*runs, _raise_if_starved(last)]

    def spill_to_disk(self, run: Run) -> AbstractContextManager[Run]:
        """Return a context manager that yields `run`, for use after the `run_batch` block.

        The runs of a batch are judged later, one by one. A large one waits on disk until then, so
        that the grader still holds only one large output at a time.
        """
        if run.size <= LARGE_OUTPUT:
            return nullcontext(run)
        file = tempfile.TemporaryFile()  # noqa: SIM115
        pickle.dump(run, file)
        file.seek(0)
        return self._load_spilled(file)

    @contextmanager
    def _load_spilled(self, file: IO[bytes]) -> Iterator[Run]:
        with file, self._large_output_lock:
            yield pickle.load(file)

    def warm_up(self) -> None:
        """Start a runner early. An error is ignored here, since it recurs when a job is run."""
        with self._take_slot(self._slots) as slot, suppress(GraderFault, EOFError, OSError):
            if not self._closed.is_set():
                slot.runner = slot.runner or self._start_runner(is_validator=False)

    def run_validator(self, job: Job) -> Run:
        """Run a checker. This is safe to call inside a `running` block.

        It has slots of its own and takes no lock that another such block could hold, so it cannot
        deadlock.
        """
        with self._take_slot(self._validator_slots) as slot:
            return _raise_if_starved(self._run(slot, [job], in_use=None)[0])

    def serve(self, job: Job, link: socket.socket) -> None:
        """Run a server until it ends, with `link` as its stdin and stdout. This needs Linux.

        It takes only a spare slot, so whoever gives it work should do so inside `turn`.
        """
        with self._take_slot(self._spare_slots) as slot:
            self._run(slot, [replace(job, serves=True)], in_use=None, link=link)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait as a job would for its turn, and count as a running job inside the block."""
        with self._take_slot(self._slots), self._machine_lock.take(alone=False):
            yield

    def _run_in_slot(
        self, jobs: list[Job], slots: _Slots, in_use: ExitStack, alone: bool
    ) -> list[Run]:
        with self._take_slot(slots) as slot, self._machine_lock.take(alone):
            if (job := jobs[0]).peer is None:
                return self._run(slot, jobs, in_use)
            # However our job ends, even by Ctrl-C, `_run` closes its link, which ends the peer's
            # input. The pool then waits for the peer before the peer's slot is given back.
            with self._take_slot(self._validator_slots) as peer_slot, ThreadPool(1) as pool:
                ours, theirs = socket.socketpair()
                pending = pool.map(
                    lambda peer: self._run(peer_slot, [peer], in_use=None, link=theirs), [job.peer]
                )
                (run,) = self._run(slot, [replace(job, peer=None)], in_use=in_use, link=ours)
                (peer,) = next(pending)
            return [replace(run, peer=peer, crowded=run.crowded or peer.crowded)]

    @contextmanager
    def _take_slot(self, slots: _Slots) -> Iterator[_Slot]:
        slot = slots.get()
        try:
            yield slot
        finally:
            slots.put(slot)

    def _run(
        self,
        slot: _Slot,
        jobs: list[Job],
        in_use: ExitStack | None,
        link: socket.socket | None = None,
    ) -> list[Run]:
        try:
            with link or nullcontext():
                if self._closed.is_set():
                    raise SessionClosed
                if self._may_have_strays:
                    raise EOFError
                slot.runner = slot.runner or self._start_runner(slot.is_validator)
                replies = slot.runner.run(jobs, in_use, link)
        except EOFError:
            slot.close_runner()
            # A process that outlives its supervisor would share an account with the next program's
            # files.
            self._may_have_strays = self.mechanisms.bare_account
            if self._closed.is_set():
                raise SessionClosed from None
            raise GraderFault(
                "The process that watches the program was stopped, by the program itself "
                "or from outside. Read the program, then grade it again."
            ) from None
        if isinstance(first := replies[0], NotStarted):
            raise GraderFault(
                f"{jobs[0].command[0]} could not be started: {first.reason}.", first.cause
            )
        confined = self.mechanisms != UNCONFINED
        runs = [replace(reply, confined=confined) for reply in replies if isinstance(reply, Run)]
        if any(run.was_ended_from_outside for run in runs):
            self.ended_from_outside += 1
        return runs

    def _start_runner(self, is_validator: bool) -> Runner:
        runner: Runner
        if sys.platform == "linux" and not self._portable:
            from grader.sandbox.linux.runner import SupervisedRunner

            runner = SupervisedRunner(
                fork_server=self._fork_server,
                wanted=self.wanted,
                closed=self._closed,
                large_output=self._large_output_lock,
                is_validator=is_validator,
            )
        else:
            from grader.sandbox.portable import PortableRunner

            runner = PortableRunner(self._closed)
        # The reports describe one runner's isolation, so all runners must have the same.
        self._mechanisms.append(runner.mechanisms)
        if runner.mechanisms != self.mechanisms:
            runner.close()
            raise GraderFault("This machine cannot confine so many programs at once. Lower -j.")
        return runner

    def close(self) -> None:
        """End every running job, and refuse new ones."""
        self._closed.set()
        for slots in (self._slots, self._spare_slots, self._validator_slots):
            taken = [slots.get() for _ in range(slots.maxsize)]  # This waits for running jobs.
            with ThreadPool(len(taken)) as pool:
                list(pool.map(_Slot.close_runner, (slot for slot in taken if slot.runner)))
            for slot in taken:
                slots.put(slot)
        if sys.platform == "linux" and not self._portable:
            self._fork_server.close()


def _raise_if_starved(run: Run) -> Run:
    if Stop.STARVED in (run.stop, run.peer and run.peer.stop):
        raise GraderFault(
            "The program got almost no CPU time, even when the grader ran nothing else. "
            "Try again when the machine is less busy."
        )
    return run


def _make_slots(count: int, is_validator: bool = False) -> _Slots:
    slots: _Slots = LifoQueue(count)
    for _ in range(count):
        slots.put(_Slot(is_validator))
    return slots


def usable_cores() -> int:
    """Return the number of cores that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
