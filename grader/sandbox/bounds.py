"""This module turns a suite's limits into the bounds that the sandbox enforces."""

import sys

from grader.core.model import Limits
from grader.sandbox.protocol import Bounds

_EXTRA_WAIT = 1.0
_BACKSTOP_FACTOR = 4


def bounds_for(limits: Limits) -> Bounds:
    """Return the bounds for these limits, with default wall-clock times where none is set."""
    waiting = limits.wall or limits.time + _EXTRA_WAIT
    wall = limits.wall or limits.time + waiting
    return Bounds(
        cpu=limits.time,
        waiting=waiting,
        wall=wall,
        backstop=_BACKSTOP_FACTOR * max(wall, _EXTRA_WAIT),
        memory=limits.memory,
        output=limits.output,
        disk=limits.disk,
        processes=limits.processes,
        stack=allowed_stack(limits.stack),
    )


def allowed_stack(wanted: int) -> int:
    """Return as much of this stack size as the hard limit allows, which no process can raise."""
    if sys.platform != "win32":
        import resource

        if (most := resource.getrlimit(resource.RLIMIT_STACK)[1]) != resource.RLIM_INFINITY:
            return min(wanted, most)
    return wanted
