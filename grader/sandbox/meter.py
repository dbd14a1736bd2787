"""This module checks a runner's measurements of a program against the program's bounds."""

import time
from collections.abc import Callable
from typing import NamedTuple

from grader.sandbox.capture import Capture
from grader.sandbox.protocol import Bounds, Run, Stop

_SHARE_OF_A_CORE = 0.1  # the most that measuring should use
_MAX_PAUSE = 0.1
_ALLOWED_DELAY = 0.25
_NOTABLE_QUEUEING = 0.5
_IDLE_CPU = 0.035  # the CPU time that a sleeping runtime may still use


class Usage(NamedTuple):
    """A `Usage` is one measurement of all of a program's processes together."""

    cpu: float
    memory: int
    tasks: int
    written: float
    runnable: bool = False


class Meter:
    """A `Meter` tracks what one run has used, and says when the run must be stopped.

    Time that is not spent computing counts as queued if the program wanted a core, and as waited if
    it did not. Queued time is not held against the program.
    """

    def __init__(self, bounds: Bounds, interval: float) -> None:
        self._bounds, self._interval = bounds, interval
        self._started = self._last_check = time.monotonic()
        self._next_check = self._started + interval
        self._cpu = self._waited = self._queued = 0.0
        self._cpu_half_way = 0.0  # CPU time used when half of the allowed waiting was over
        self._peak_memory = 0

    def seconds_until_due(self) -> float:
        """Return the seconds until the next measurement."""
        return max(0.0, self._next_check - time.monotonic())

    def check(self, measure: Callable[[], Usage]) -> Stop | None:
        """Take a measurement, and return the limit that the program has exceeded, if any."""
        measuring_started = time.thread_time()
        usage = measure()
        now = time.monotonic()
        # If the meter itself is late, the whole machine may have been paused.
        stalled = max(0.0, now - self._next_check - _ALLOWED_DELAY)
        unexplained = now - self._last_check - stalled - max(0.0, usage.cpu - self._cpu)
        if usage.runnable:
            self._queued = max(0.0, self._queued + unexplained)
        else:
            self._waited += unexplained
        self._queued += stalled
        if self._waited < self._bounds.waiting / 2:
            self._cpu_half_way = usage.cpu
        self._last_check = now
        pause = min((time.thread_time() - measuring_started) / _SHARE_OF_A_CORE, _MAX_PAUSE)
        self._next_check = now + max(self._interval, pause)
        return self._exceeded_limit(usage) or self._exceeded_wall_time(now - self._started)

    def _exceeded_limit(self, usage: Usage) -> Stop | None:
        self._cpu, self._peak_memory = (
            max(self._cpu, usage.cpu),
            max(self._peak_memory, usage.memory),
        )
        bounds = self._bounds
        for stop, used, limit in (
            (Stop.PROCESSES, usage.tasks, bounds.processes),
            (Stop.DISK, usage.written, bounds.disk),
            (Stop.MEMORY, self._peak_memory, bounds.memory),
            (Stop.CPU, self._cpu, bounds.cpu),
        ):
            if used > limit:
                return stop
        return None

    def _exceeded_wall_time(self, elapsed: float) -> Stop | None:
        bounds = self._bounds
        if self._waited > bounds.waiting:
            return Stop.WAITING
        if elapsed - self._queued > bounds.wall:
            return Stop.WAITING if self._waited > self._cpu else Stop.WALL
        return Stop.STARVED if elapsed > bounds.backstop else None

    def _may_be_due_to_load(self, stop: Stop | None) -> bool:
        if stop not in (Stop.WAITING, Stop.WALL):
            return stop is Stop.STARVED
        waiting = self._bounds.waiting
        fell_asleep = self._waited > waiting and self._cpu - self._cpu_half_way < _IDLE_CPU
        return self._queued > max(_NOTABLE_QUEUEING, waiting / 4) and not fell_asleep

    def conclude(
        self, stop: Stop | None, status: int, at_end: Usage, output: Capture, folder: str
    ) -> Run:
        """Return the `Run` of a program that has ended.

        A limit also counts if it was exceeded between the last measurement and the end.
        """
        exceeded = self._exceeded_limit(at_end)
        if stop is Stop.PEER and status >= 0:  # The program was ending anyway.
            stop = None
        # A fork bomb soon exceeds the other limits too, so the process limit comes first.
        if stop is None or exceeded is Stop.PROCESSES:
            stop = Stop.OUTPUT if output.overflowed else exceeded
        (stdout, cut_from_stdout), (stderr, cut_from_stderr) = output.read(
            whole=stop in (None, Stop.INPUT, Stop.PEER)
        )
        return Run(
            stdout=stdout,
            stderr=stderr,
            status=status,
            cpu=self._cpu,
            waited=self._waited,
            queued=self._queued,
            memory=self._peak_memory or None,
            stop=stop,
            crowded=self._may_be_due_to_load(stop),
            left_out=(cut_from_stdout, cut_from_stderr),
            folder=folder,
        )
