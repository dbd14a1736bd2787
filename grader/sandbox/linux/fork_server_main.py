"""This module runs inside the fork server, and forks a supervisor whenever the grader asks."""

import gc
import os
import resource
import signal
import socket
from contextlib import suppress
from typing import NoReturn

from grader.sandbox.linux.forked import exit_on_error
from grader.sandbox.linux.supervisor import supervise


def fork_on_request() -> None:
    """Fork a supervisor for each request, until the grader closes the connection.

    No supervisor is reaped before then, so that no process id is used twice.
    """
    os.umask(0o022)
    # Whatever started the grader may have left signals ignored or blocked.
    for number in (signal.SIGINT, signal.SIGCHLD, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    # Unlike 0, a core size of 1 also keeps a crash reporter from starting.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_CORE, (1, 1))
    gc.freeze()
    control = socket.socket(fileno=os.dup(0))
    with suppress(ConnectionError):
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


def _become_supervisor(requests: int, replies: int, fd_socket: int) -> NoReturn:
    with exit_on_error():
        os.setsid()
        for standard, descriptor in enumerate((requests, replies)):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        connection = socket.socket(fileno=fd_socket)
        if supervise(connection) == 0:
            connection.send(b".")  # This tells the grader that the supervisor ended cleanly.
    os._exit(0)
