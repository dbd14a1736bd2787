"""This module is the grader's side of the connection to a supervisor process."""

import os
import select
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from msgspec.structs import replace

from grader.core.build import Access
from grader.core.errors import GraderFault
from grader.sandbox.linux import proc, tree
from grader.sandbox.linux.channel import receive, send
from grader.sandbox.linux.fork_server import ForkServer
from grader.sandbox.linux.syscalls import libc
from grader.sandbox.protocol import LARGE_OUTPUT, Job, Mechanisms, Replies
from grader.sandbox.scratch import scratch_folder

_M_MMAP_THRESHOLD = -3


class SupervisedRunner:
    """A `SupervisedRunner` sends jobs to one supervisor, and waits for the results."""

    def __init__(
        self,
        fork_server: ForkServer,
        wanted: Mechanisms,
        closed: threading.Event,
        large_output: threading.Lock,
        is_validator: bool,
    ) -> None:
        self._closed, self._large_output = closed, large_output
        self._cleanup = ExitStack()
        folder = self._cleanup.enter_context(scratch_folder())
        # This socket passes a peer's link to the supervisor, and reports the supervisor's clean
        # exit.
        self._fd_socket, their_socket = socket.socketpair()
        self._cleanup.enter_context(self._fd_socket)
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        self._requests, self._replies = open(requests, "wb"), open(replies, "rb")  # noqa: SIM115
        self._has_reply = select.poll()
        self._has_reply.register(replies, select.POLLIN)
        self._pid, self._access = 0, Access()
        try:
            with their_socket, open(their_input, "rb"), open(their_output, "wb"):
                self._pid = fork_server.fork([their_input, their_output, their_socket.fileno()])
            request = wanted, folder, is_validator
            self.mechanisms: Mechanisms = self._ask(request, lambda _length: None)
        except EOFError:
            self.close()
            if closed.is_set():
                raise
            cause = fork_server.last_error() or "it was killed, or did not answer"
            message = f"The process that watches programs cannot start here: {cause}."
            raise GraderFault(message) from None

    def run(
        self, jobs: list[Job], in_use: ExitStack | None, link: socket.socket | None, /
    ) -> Replies:
        """Send the jobs to the supervisor, and return the replies for those that it ran."""

        def make_room(length: int) -> None:
            if in_use and length > LARGE_OUTPUT:
                in_use.enter_context(self._large_output)
                # Otherwise glibc keeps each thread's largest blocks, long after they are freed.
                with suppress(AttributeError):
                    libc("mallopt", _M_MMAP_THRESHOLD, LARGE_OUTPUT)

        if link:
            with suppress(OSError):  # If the supervisor is gone, `_ask` finds that out.
                socket.send_fds(self._fd_socket, [b"."], [link.fileno()])
        # An access has many paths and is slow to send, so it is sent only when it changes.
        access = None if jobs[0].access == self._access else jobs[0].access
        self._access = jobs[0].access
        request = access, [replace(job, access=None) for job in jobs], link is not None
        replies: Replies | Exception = self._ask(request, make_room)
        if isinstance(replies, Exception):
            raise replies
        return replies

    def _ask(self, request: object, make_room: Callable[[int], None]) -> Any:
        try:
            send(self._requests, request)
        except BrokenPipeError:
            raise EOFError from None
        while not self._has_reply.poll(200):
            if self._closed.is_set() or proc.is_suspended(self._pid):
                raise EOFError
        return receive(self._replies, make_room)

    def close(self) -> None:
        """End the supervisor. If it does not end cleanly, kill every process in its session."""
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        clean_exit = b""
        with suppress(OSError):
            self._fd_socket.settimeout(5)
            clean_exit = self._fd_socket.recv(1)
        if self._pid and not clean_exit:
            tree.end_session(self._pid)
        self._cleanup.close()
