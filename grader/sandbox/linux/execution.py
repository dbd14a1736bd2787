"""This module runs one job inside a supervisor, until none of the job's processes is left."""

import fcntl
import os
import resource
import select
import signal
import time
from contextlib import ExitStack, suppress
from math import inf
from socket import socket

from msgspec.structs import replace

from grader.sandbox.capture import Capture
from grader.sandbox.input_pipe import open_terminal
from grader.sandbox.interaction import Interaction, State, open_interaction
from grader.sandbox.linux import broker, proc, syscalls
from grader.sandbox.linux.launcher import ConfinedLauncher
from grader.sandbox.linux.tree import ProcessTree
from grader.sandbox.linux.waiting import state_of
from grader.sandbox.meter import Meter, Usage
from grader.sandbox.protocol import Job, NotStarted, Run, Stop

# A build's limits are far higher, so it is measured less often.
_MEASURE_EVERY, _MEASURE_A_BUILD_EVERY = 0.01, 0.05
_MEASURE_A_SERVER_EVERY = 0.5
_PIPE_SIZE = 1 << 20
_REQUESTS = 0  # the supervisor's stdin, on which the grader sends jobs
_GRACE_CPU, _GRACE_WALL = 0.05, 2.0
# Builds of Python for old systems, such as conda's, have no names for these.
_SET_PIPE_SIZE, _ADD_SEALS, _READ_ONLY_SEALS = 1031, 1033, 14
_COUNTING_ERROR = 2 << 20


class Execution:
    """An `Execution` starts one program, watches it, and cleans up after it."""

    def __init__(
        self, job: Job, launcher: ConfinedLauncher, processes: ProcessTree, child_ended: int
    ) -> None:
        self._job, self._launcher, self._tree, self._child_ended = (
            job,
            launcher,
            processes,
            child_ended,
        )
        self._stack = ExitStack()
        self._output = Capture(job.bounds.output, self._stack)
        self._readers: list[int] = []
        self._descriptors: list[int] = []
        self._interaction: Interaction | None = None
        self._tasks_at_end = 0
        # the CPU time and clock time when it ends
        self._grace: tuple[float, float] | None = None

    def run(self, link: socket | None) -> Run | NotStarted:
        """Run the job, and return its result. `link` is the connection to a peer's runner."""
        job, workspace = self._job, self._launcher.workspace
        with self._stack:
            self._stack.callback(self._clean_up)
            try:
                self._launcher.fill(job)
                served, link = (link, None) if job.serves else (None, link)
                self._interaction = open_interaction(job, self._output, link, self._stack)
                pid = self._launcher.start(
                    job,
                    stdin=served.fileno() if served else self._open_input(),
                    stdout=served.fileno() if served else self._open_output(job.terminal),
                    stderr=self._open_output(),
                )
                self._tree.begin(pid)
            except (OSError, ValueError) as error:
                return NotStarted.because(error)
            interval = _MEASURE_A_BUILD_EVERY if job.keep else _MEASURE_EVERY
            meter = Meter(job.bounds, _MEASURE_A_SERVER_EVERY if served else interval)
            try:
                stop = self._watch(meter)
            finally:
                ended_by_itself = self._tree.status is not None
                left_running = self._tree.end()
            self._drain()
            status = self._tree.status or 0
            written = inf if status == -signal.SIGXFSZ else workspace.written(at_end=True)
            tasks = max(self._tasks_at_end, left_running)
            at_end = Usage(self._tree.cpu([]), self._peak_memory(), tasks, written)
            run = meter.conclude(stop, status, at_end, self._output, self._launcher.working_folder)
            run = workspace.collect_files(job, run)
            run = self._interaction.conclude(run) if self._interaction else run
            return replace(run, left_running=ended_by_itself and left_running > 0)

    def _clean_up(self) -> None:
        for descriptor in self._descriptors:
            os.close(descriptor)
        self._launcher.workspace.clear()

    def _watch(self, meter: Meter) -> Stop | None:
        listener, interaction = self._launcher.listener, self._interaction
        sources = [_REQUESTS, self._child_ended, *filter(None, [listener])]
        # Most programs end before the first measurement, and their output can wait in the pipes.
        unwatched = [] if interaction else self._readers
        sources += self._readers if interaction else []
        while True:
            pause = (
                min(meter.seconds_until_due(), interaction.seconds_until_due())
                if interaction
                else meter.seconds_until_due()
            )
            ready = select.select(
                sources + interaction.sources if interaction else sources, [], [], pause
            )[0]
            if _REQUESTS in ready:  # Nothing is sent during a job, so the grader is gone.
                raise EOFError
            if listener in ready:
                broker.answer(listener, self._launcher.workspace.root, self._tree)
            self._drain(max_reads=16)
            if self._output.overflowed:
                return Stop.OUTPUT
            sources, unwatched = sources + unwatched, []
            if self._child_ended in ready:
                os.read(self._child_ended, 4096)
                if not self._tree.reap():
                    self._tasks_at_end = max(self._tasks_at_end, self._tree.reaped_with_first)
                    return None
            if self._tree.status is not None and not self._children_are_finishing():
                return None
            if interaction and (stop := interaction.step(self._poll_state)):
                return stop
            if not meter.seconds_until_due() and (stop := meter.check(self._measure)):
                return stop

    def _children_are_finishing(self) -> bool:
        """Return True while the children of an ended program are busy, for a short grace period.

        Without it, whether a child's last output is captured would depend on scheduling.
        """
        members = self._tree.members()
        cpu, now = self._tree.cpu(members), time.monotonic()
        if self._grace is None:
            self._grace = cpu + _GRACE_CPU, now + _GRACE_WALL
            self._tasks_at_end = self._tree.reaped_with_first + sum(m.threads for m in members)
        in_time = cpu < self._grace[0] and now < self._grace[1]
        return in_time and any(map(proc.is_runnable, members))

    def _poll_state(self) -> State:
        assert self._interaction
        members = self._tree.members()
        has_too_many_tasks = sum(member.threads for member in members) > self._job.bounds.processes
        state = (
            State.BUSY
            if has_too_many_tasks
            else state_of(members, self._interaction.input_pipe.program_fd)
        )
        self._drain(max_reads=16)
        return state

    def _measure(self) -> Usage:
        members, workspace = self._tree.members(), self._launcher.workspace
        cpu, tasks = self._tree.cpu(members), sum(member.threads for member in members)
        # This may be a fork bomb, so spend no time on other measurements.
        if tasks > self._job.bounds.processes:
            return Usage(cpu=cpu, memory=0, tasks=tasks, written=0)
        written = workspace.written() + self._tree.deleted_files(members, workspace.device)
        runnable = any(map(proc.is_runnable, members))
        runnable |= bool(self._interaction and self._interaction.waits_for_peer)
        # A build's figure is never shown, so only its limit matters.
        memory = self._tree.memory(members, self._job.bounds.memory if self._job.keep else 0)
        return Usage(cpu, memory, tasks, written, runnable)

    def _peak_memory(self) -> int:
        """Return the peak memory of the reaped processes, or 0 if it cannot be told.

        The kernel starts a child's peak at its parent's, so only a higher figure is the child's
        own.
        """
        peak = self._tree.largest_reaped
        # a cheap check first
        if peak <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024:
            return 0
        return peak if peak > proc.own_peak_memory() + _COUNTING_ERROR else 0

    def _pipe(self, terminal: bool = False) -> tuple[int, int]:
        reader, writer = open_terminal(by_line=False)[::-1] if terminal else os.pipe()
        self._descriptors += reader, writer
        with suppress(OSError):  # On process.exit(), Node drops what did not fit at once.
            fcntl.fcntl(writer, _SET_PIPE_SIZE, _PIPE_SIZE)
        return reader, writer

    def _open_input(self) -> int:
        if self._interaction:
            return self._interaction.input_pipe.program_fd
        if self._job.endless_input:
            reader, writer = self._pipe()
            os.set_blocking(writer, False)
            os.write(writer, self._job.stdin)
            return reader
        # A file holds all the input from the start, so no read depends on when the supervisor is
        # scheduled. This file is in no folder, so a confined program may open it as /dev/stdin.
        descriptor = syscalls.memory_file()
        self._descriptors.append(descriptor)
        content, written = memoryview(self._job.stdin), 0
        while written < len(content):
            written += os.pwrite(descriptor, content[written:], written)
        fcntl.fcntl(descriptor, _ADD_SEALS, _READ_ONLY_SEALS)
        return descriptor

    def _open_output(self, terminal: bool = False) -> int:
        reader, writer = self._pipe(terminal)
        os.set_blocking(reader, False)
        self._readers.append(reader)
        return writer

    def _drain(self, max_reads: int = 1 << 16) -> None:
        for _ in range(max_reads):
            if not (ready := select.select(self._readers, [], [], 0)[0]):
                return
            for reader in ready:
                with suppress(BlockingIOError):
                    self._output.add(self._readers.index(reader), os.read(reader, 1 << 16))
