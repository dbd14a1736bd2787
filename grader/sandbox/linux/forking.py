"""The nursery's own work: forking a supervisor whenever the grader asks."""

It stands between the grader and a program, and still ends the program when the grader is killed.
"""

import gc
import os
import resource
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from grader.sandbox.linux.supervisor import supervise
from grader.errors import GraderFault
from grader.model import Access
from grader.sandbox.linux import identity, landlock, namespaces, seccomp, syscalls
from grader.sandbox.linux.cell import Cell, Means
from grader.sandbox.linux.channel import receive, send
from grader.sandbox.linux.execution import Execution
from grader.sandbox.linux.tree import Tree
from grader.sandbox.protocol import UNCONFINED, Job, Mechanisms, NotStarted, Replies, Run
from grader.sandbox.scratch import remove



def fork_on_request() -> None:
    """It reaps nothing until the end, so that no id is used again."""
    os.umask(0o022)
    # Whatever started the grader may have left signals ignored or blocked.
    for number in (signal.SIGINT, signal.SIGCHLD, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    with suppress(ValueError):  # Unlike 0, this size also keeps a crash reporter from starting.
        resource.setrlimit(resource.RLIMIT_CORE, (1, 1))
    gc.freeze()
    control = socket.socket(fileno=os.dup(0))
    with suppress(OSError):
        while descriptors := socket.recv_fds(control, 1, 3)[1]:
            if not (pid := os.fork()):
                control.close()
                _become_supervisor(*descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
            control.send(pid.to_bytes(8))
    with suppress(ChildProcessError):
        while os.wait():
            pass
    os._exit(0)


def _become_supervisor(requests: int, replies: int, hatch: int) -> NoReturn:
    try:
        os.setsid()
        for standard, descriptor in enumerate((requests, replies)):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        if supervise(farewell := socket.socket(fileno=hatch)) == 0:
            farewell.send(b".")
    finally:
        os._exit(0)


