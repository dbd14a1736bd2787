"""Holding a program to its bounds, from measurements that a runner takes."""

import time
from collections.abc import Callable
from typing import NamedTuple

from grader.sandbox.capture import Capture
from grader.sandbox.protocol import Bounds, Run, Stop

_SHARE_OF_A_CORE = 0.1  # what measuring should take at most
_LONGEST_REST = 0.1
_LATE = 0.25
_NOTABLE_QUEUEING = 0.5
_STIRRING = 0.035  # the CPU time that a sleeping runtime may still use


class Usage(NamedTuple):
    """Of all a program's processes together."""

    cpu: float
    memory: int
    tasks: int
    written: float
    runnable: bool = False


class Meter:
    def __init__(self, bounds: Bounds, interval: float) -> None:
        self._bounds, self._interval = bounds, interval
        self._started = self._measured = time.monotonic()
        self._due = self._started + interval
        self._cpu = self._waited = self._queued = 0.0
        self._cpu_half_way = 0.0  # by the time that half the waiting was used up
        self._peak = 0

    def due_in(self) -> float:
        return max(0.0, self._due - time.monotonic())

    def check(self, measure: Callable[[], Usage]) -> Stop | None:
        effort = time.thread_time()
        usage = measure()
        now = time.monotonic()
        # When we are late ourselves, the whole machine may have stood still.
        stalled = max(0.0, now - self._due - _LATE)
        unexplained = now - self._measured - stalled - max(0.0, usage.cpu - self._cpu)
        if usage.runnable:
            self._queued = max(0.0, self._queued + unexplained)
        else:
            self._waited += unexplained
        self._queued += stalled
        if self._waited < self._bounds.waiting / 2:
            self._cpu_half_way = usage.cpu
        self._measured = now
        rest = min((time.thread_time() - effort) / _SHARE_OF_A_CORE, _LONGEST_REST)
        self._due = now + max(self._interval, rest)
        return self._passed(usage) or self._out_of_time(now - self._started)

    def _passed(self, usage: Usage) -> Stop | None:
        self._cpu, self._peak = max(self._cpu, usage.cpu), max(self._peak, usage.memory)
        bounds = self._bounds
        for stop, used, most in (
            (Stop.PROCESSES, usage.tasks, bounds.processes),
            (Stop.DISK, usage.written, bounds.disk),
            (Stop.MEMORY, self._peak, bounds.memory),
            (Stop.CPU, self._cpu, bounds.cpu),
        ):
            if used > most:
                return stop
        return None

    def _out_of_time(self, elapsed: float) -> Stop | None:
        bounds = self._bounds
        if self._waited > bounds.waiting:
            return Stop.WAITING
        if elapsed - self._queued > bounds.wall:
            return Stop.WAITING if self._waited > self._cpu else Stop.WALL
        return Stop.STARVED if elapsed > bounds.backstop else None

    def _may_be_crowding(self, stop: Stop | None) -> bool:
        if stop not in (Stop.WAITING, Stop.WALL):
            return stop is Stop.STARVED
        waiting = self._bounds.waiting
        fell_asleep = self._waited > waiting and self._cpu - self._cpu_half_way < _STIRRING
        return self._queued > max(_NOTABLE_QUEUEING, waiting / 4) and not fell_asleep

    def conclude(
        self, stop: Stop | None, status: int, at_end: Usage, output: Capture, folder: str
    ) -> Run:
        """A limit also counts if it was passed between the last measurement and the end."""
        passed = self._passed(at_end)
        if stop is Stop.PEER and status >= 0:  # It was ending anyway.
            stop = None
        if stop is None or passed is Stop.PROCESSES:  # A swarm soon passes the others too.
            stop = Stop.OUTPUT if output.overflowed else passed
        (stdout, lost_out), (stderr, lost_err) = output.read(
            whole=stop in (None, Stop.INPUT, Stop.PEER)
        )
        return Run(
            stdout,
            stderr,
            status,
            cpu=self._cpu,
            waited=self._waited,
            queued=self._queued,
            memory=self._peak or None,
            stop=stop,
            crowded=self._may_be_crowding(stop),
            left_out=(lost_out, lost_err),
            folder=folder,
        )
