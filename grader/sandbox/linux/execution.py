"""One job in a supervisor, from its start until none of its processes is left."""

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

_MEASURE_EVERY, _MEASURE_A_BUILD_EVERY = 0.01, 0.05  # A build has far more time and room.
_PIPE_SIZE = 1 << 20
_REQUESTS = 0
_GRACE_CPU, _GRACE_WALL = 0.05, 2.0
# Builds of Python for old systems, such as conda's, have no names for these.
_SET_PIPE_SIZE, _ADD_SEALS, _UNCHANGEABLE = 1031, 1033, 14
_COUNTING_ERROR = 2 << 20


class Execution:
    def __init__(
        self, job: Job, cell: ConfinedLauncher, processes: ProcessTree, child_ended: int
    ) -> None:
        self._job, self._cell, self._tree, self._child_ended = job, cell, processes, child_ended
        self._stack = ExitStack()
        self._output = Capture(job.bounds.output, self._stack)
        self._readers: list[int] = []
        self._descriptors: list[int] = []
        self._talk: Interaction | None = None
        self._tasks_at_end = 0
        self._grace: tuple[float, float] | None = None  # until what CPU time, and what time

    def run(self, link: socket | None) -> Run | NotStarted:
        job, workspace = self._job, self._cell.workspace
        with self._stack:
            self._stack.callback(self._tidy_up)
            try:
                self._cell.fill(job)
                self._talk = open_interaction(job, self._output, link, self._stack)
                streams = self._open_input(), self._open_output(job.terminal), self._open_output()
                self._tree.begin(self._cell.start(job, *streams))
            except (OSError, ValueError) as error:
                return NotStarted.because(error)
            meter = Meter(job.bounds, _MEASURE_A_BUILD_EVERY if job.keep else _MEASURE_EVERY)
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
            run = meter.conclude(stop, status, at_end, self._output, self._cell.working_folder)
            run = workspace.hand_over(job, run)
            run = self._talk.conclude(run) if self._talk else run
            return replace(run, left_running=ended_by_itself and left_running > 0)

    def _tidy_up(self) -> None:
        for descriptor in self._descriptors:
            os.close(descriptor)
        self._cell.workspace.clear()

    def _watch(self, meter: Meter) -> Stop | None:
        listener, talk = self._cell.listener, self._talk
        sources = [_REQUESTS, self._child_ended, *filter(None, [listener])]
        # Most programs end before the first measurement, and their output can wait in the pipes.
        unheard = [] if talk else self._readers
        sources += self._readers if talk else []
        while True:
            pause = min(meter.due_in(), talk.due_in()) if talk else meter.due_in()
            ready = select.select(sources + talk.sources if talk else sources, [], [], pause)[0]
            if _REQUESTS in ready:  # Nothing is sent during a job, so the grader is gone.
                raise EOFError
            if listener in ready:
                broker.answer(listener, self._cell.workspace.root, self._tree)
            self._drain(most_reads=16)
            if self._output.overflowed:
                return Stop.OUTPUT
            sources, unheard = sources + unheard, []
            if self._child_ended in ready:
                os.read(self._child_ended, 4096)
                if not self._tree.reap():
                    self._tasks_at_end = max(self._tasks_at_end, self._tree.reaped_with_first)
                    return None
            if self._tree.status is not None and not self._children_are_finishing():
                return None
            if talk and (stop := talk.step(self._look)):
                return stop
            if not meter.due_in() and (stop := meter.check(self._measure)):
                return stop

    def _children_are_finishing(self) -> bool:
        """What a child prints just after its parent ends must not depend on who ran first."""
        members = self._tree.members()
        cpu, now = self._tree.cpu(members), time.monotonic()
        if self._grace is None:
            self._grace = cpu + _GRACE_CPU, now + _GRACE_WALL
            self._tasks_at_end = self._tree.reaped_with_first + sum(m.threads for m in members)
        in_time = cpu < self._grace[0] and now < self._grace[1]
        return in_time and any(map(proc.is_runnable, members))

    def _look(self) -> State:
        assert self._talk
        members = self._tree.members()
        is_swarm = sum(each.threads for each in members) > self._job.bounds.processes
        state = State.BUSY if is_swarm else state_of(members, self._talk.keyboard.programs_end)
        self._drain(most_reads=16)
        return state

    def _measure(self) -> Usage:
        members, workspace = self._tree.members(), self._cell.workspace
        cpu, tasks = self._tree.cpu(members), sum(each.threads for each in members)
        if tasks > self._job.bounds.processes:  # They may be doubling, so look no further.
            return Usage(cpu, 0, tasks, 0)
        written = workspace.written() + self._tree.deleted_files(members, workspace.device)
        runnable = any(map(proc.is_runnable, members))
        runnable |= bool(self._talk and self._talk.waits_for_peer)
        # A build's figure is never shown, so only its limit matters.
        memory = self._tree.memory(members, self._job.bounds.memory if self._job.keep else 0)
        return Usage(cpu, memory, tasks, written, runnable)

    def _peak_memory(self) -> int:
        """The kernel starts a child's peak at its parent's, so only a higher one is its own."""
        peak = self._tree.largest_reaped
        if peak <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024:  # quick to ask
            return 0
        return peak if peak > proc.own_peak_memory() + _COUNTING_ERROR else 0

    def _pipe(self, terminal: bool = False) -> tuple[int, int]:
        reader, writer = open_terminal(by_line=False)[::-1] if terminal else os.pipe()
        self._descriptors += reader, writer
        with suppress(OSError):  # On process.exit(), Node drops what did not fit at once.
            fcntl.fcntl(writer, _SET_PIPE_SIZE, _PIPE_SIZE)
        return reader, writer

    def _open_input(self) -> int:
        if self._talk:
            return self._talk.keyboard.programs_end
        if self._job.endless_input:
            reader, writer = self._pipe()
            os.set_blocking(writer, False)
            os.write(writer, self._job.stdin)
            return reader
        # A file is all there from the start, so no read depends on how soon we are scheduled.
        # This one lies in no folder, so that a confined program may open /dev/stdin.
        descriptor = syscalls.memory_file()
        self._descriptors.append(descriptor)
        rest, written = memoryview(self._job.stdin), 0
        while written < len(rest):
            written += os.pwrite(descriptor, rest[written:], written)
        fcntl.fcntl(descriptor, _ADD_SEALS, _UNCHANGEABLE)
        return descriptor

    def _open_output(self, terminal: bool = False) -> int:
        reader, writer = self._pipe(terminal)
        os.set_blocking(reader, False)
        self._readers.append(reader)
        return writer

    def _drain(self, most_reads: int = 1 << 16) -> None:
        for _ in range(most_reads):
            if not (ready := select.select(self._readers, [], [], 0)[0]):
                return
            for reader in ready:
                with suppress(BlockingIOError):
                    self._output.add(self._readers.index(reader), os.read(reader, 1 << 16))
