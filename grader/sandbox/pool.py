"""The sandbox as the grader sees it: a number of runners, shared between threads."""

import os
import pickle
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from queue import LifoQueue
from typing import IO

from msgspec.structs import replace

from grader.core.errors import GraderFault, SessionClosed
from grader.core.model import Access
from grader.core.thread_pool import ThreadPool
from grader.sandbox.access import access_to
from grader.sandbox.protocol import (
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

IS_PORTABLE = sys.platform != "linux"
WANTED = Mechanisms()
SPARE_SLOTS = 16
_MORE_PATIENCE_ALONE = 3


class _Slot:
    def __init__(self, is_validator: bool = False) -> None:
        self.is_validator = is_validator
        self.runner: Runner | None = None  # started when it is first needed

    def vacate(self) -> None:
        runner, self.runner = self.runner, None
        if runner:
            runner.close()


_Slots = LifoQueue[_Slot]


class Sandbox:
    """Runs at most `slots` jobs at a time. Any thread may call it, and is blocked meanwhile."""

    def __init__(self, slots: int, confine: bool, bare_account: bool = False) -> None:
        self._portable = IS_PORTABLE
        wanted = replace(WANTED, bare_account=bare_account)
        self.wanted = wanted if confine and not self._portable else UNCONFINED
        self._may_have_strays = False
        self.ended_from_outside = 0  # how often a run was
        self._mechanisms: list[Mechanisms] = []
        self._closed = threading.Event()
        self._turns = SharedLock()
        self._large_output, self._working_out = threading.Lock(), threading.Lock()
        self._slots, self._spare_slots = _vacant(slots), _vacant(SPARE_SLOTS)
        self._validator_slots = _vacant(slots + SPARE_SLOTS, is_validator=True)
        if sys.platform == "linux" and not self._portable:
            from grader.sandbox.linux.fork_server import take_fork_server

            self._fork_server = take_fork_server()

    def access(self, needed: frozenset[Path], private: frozenset[Path]) -> Access:
        with self._working_out:  # The threads all ask for the same at once.
            return Access() if self.wanted == UNCONFINED else access_to(needed, private)

    @property
    def mechanisms(self) -> Mechanisms:
        """Those in use, once a job has run."""
        return self._mechanisms[0] if self._mechanisms else UNCONFINED

    def find_mechanisms(self) -> Mechanisms:
        if not self._mechanisms:
            self.warm_up()
        return self.mechanisms

    def run(self, job: Job) -> Run:
        with self.running(job) as run:
            return run

    @contextmanager
    def running(self, job: Job, mostly_idle: bool = False) -> Iterator[Run]:
        """Be done with the outputs inside the block: large ones are let in one at a time.

        A job that is expected to be `mostly_idle` needs no core, and takes a spare slot.
        """
        with self.run_batch([job], mostly_idle) as (run,):
            yield run

    @contextmanager
    def run_batch(self, jobs: list[Job], mostly_idle: bool = False) -> Iterator[list[Run]]:
        """The first, and as many more as end quickly and by themselves: one message is cheaper."""
        slots = self._spare_slots if mostly_idle else self._slots
        with ExitStack() as in_use:
            *runs, last = self._attempt(jobs, slots, in_use, alone=False)
            if last.crowded:
                job = jobs[len(runs)]
                bounds = replace(job.bounds, backstop=job.bounds.backstop * _MORE_PATIENCE_ALONE)
                (last,) = self._attempt([replace(job, bounds=bounds)], slots, in_use, alone=True)
                last = replace(last, attempts=2)
            yield [*runs, _unless_starved(last)]

    def spill_to_disk(self, run: Run) -> AbstractContextManager[Run]:
        """To be used after `running_in_a_row`. A large one waits on disk for its turn."""
        if run.size <= LARGE_OUTPUT:
            return nullcontext(run)
        file = tempfile.TemporaryFile()  # noqa: SIM115
        pickle.dump(run, file)
        file.seek(0)
        return self._taken_up(file)

    @contextmanager
    def _taken_up(self, file: IO[bytes]) -> Iterator[Run]:
        with file, self._large_output:
            yield pickle.load(file)

    def warm_up(self) -> None:
        """Start a runner ahead of need. Whatever goes wrong will again when it is needed."""
        with self._slot(self._slots) as slot, suppress(GraderFault, EOFError, OSError):
            if not self._closed.is_set():
                slot.runner = slot.runner or self._start_runner(is_validator=False)

    def run_validator(self, job: Job) -> Run:
        """For use inside `running`. It waits for nothing that another thread there could hold."""
        with self._slot(self._validator_slots) as slot:
            return _unless_starved(self._run(slot, [job], None)[0])

    def _attempt(self, jobs: list[Job], slots: _Slots, in_use: ExitStack, alone: bool) -> list[Run]:
        with self._slot(slots) as slot, self._turns.take(alone):
            if (job := jobs[0]).peer is None:
                return self._run(slot, jobs, in_use)
            with self._slot(self._validator_slots) as other, ThreadPool(1) as pool:
                ours, theirs = socket.socketpair()
                pending = pool.map(lambda peer: self._run(other, [peer], None, theirs), [job.peer])
                (run,) = self._run(slot, [replace(job, peer=None)], in_use, ours)
                (peer,) = next(pending)
            return [replace(run, peer=peer, crowded=run.crowded or peer.crowded)]

    @contextmanager
    def _slot(self, slots: _Slots) -> Iterator[_Slot]:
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
            slot.vacate()
            # What outlives its supervisor would share an account with the next program's files.
            self._may_have_strays = self.mechanisms.bare_account
            if self._closed.is_set():
                raise SessionClosed from None
            raise GraderFault(
                "The process that watches the program was stopped, by the program itself "
                "or from outside. Read the program, then grade it again."
            ) from None
        if isinstance(first := replies[0], NotStarted):
            raise GraderFault(f"{jobs[0].command[0]} could not be started: {first.reason}.")
        confined = self.mechanisms != UNCONFINED
        runs = [replace(each, confined=confined) for each in replies if isinstance(each, Run)]
        if any(each.was_ended_from_outside for each in runs):
            self.ended_from_outside += 1
        return runs

    def _start_runner(self, is_validator: bool) -> Runner:
        runner: Runner
        if sys.platform == "linux" and not self._portable:
            from grader.sandbox.linux.runner import SupervisedRunner

            shared = self._closed, self._large_output
            runner = SupervisedRunner(self._fork_server, self.wanted, *shared, is_validator)
        else:
            from grader.sandbox.portable import PortableRunner

            runner = PortableRunner(self._closed)
        # What is reported of one runner's isolation must be true of all.
        self._mechanisms.append(runner.mechanisms)
        if runner.mechanisms != self.mechanisms:
            runner.close()
            raise GraderFault("This machine cannot confine so many programs alike. Lower -j.")
        return runner

    def close(self) -> None:
        """End every running job, and refuse new ones."""
        self._closed.set()
        for slots in (self._slots, self._spare_slots, self._validator_slots):
            seats = [slots.get() for _ in range(slots.maxsize)]
            with ThreadPool(len(seats)) as pool:
                list(pool.map(_Slot.vacate, (slot for slot in seats if slot.runner)))
            for slot in seats:
                slots.put(slot)
        if sys.platform == "linux" and not self._portable:
            self._fork_server.close()


def _unless_starved(run: Run) -> Run:
    if Stop.STARVED in (run.stop, run.peer and run.peer.stop):
        raise GraderFault(
            "The program hardly got to run, even with no other program of ours beside it. "
            "Try again when the machine is less busy."
        )
    return run


def _vacant(count: int, is_validator: bool = False) -> _Slots:
    slots: _Slots = LifoQueue(count)
    for _ in range(count):
        slots.put(_Slot(is_validator))
    return slots


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
