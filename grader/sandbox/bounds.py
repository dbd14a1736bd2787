"""From a suite's limits to what the meter holds a program to."""

from grader.core.model import Limits
from grader.sandbox.protocol import Bounds

_EXTRA_WAIT = 1.0
_BACKSTOP = 4


def bounds_for(limits: Limits) -> Bounds:
    waiting = limits.wall or limits.time + _EXTRA_WAIT
    wall = limits.wall or limits.time + waiting
    return Bounds(
        cpu=limits.time,
        waiting=waiting,
        wall=wall,
        backstop=_BACKSTOP * max(wall, _EXTRA_WAIT),
        memory=limits.memory,
        output=limits.output,
        disk=limits.disk,
        processes=limits.processes,
    )
