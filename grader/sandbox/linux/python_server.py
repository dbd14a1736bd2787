"""This module starts Python programs quickly, as forks of a Python that is already running.

It is only a shortcut. A job that it cannot take, or start, is started in the plain way.
"""

import os
import re
import resource
import select
import signal
import socket
from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Access
from grader.sandbox.linux import policy, proc, python_server_main, seccomp, syscalls
from grader.sandbox.linux.launcher import ConfinedLauncher, KernelFeatures
from grader.sandbox.linux.tree import ProcessTree
from grader.sandbox.protocol import Job, Mechanisms, NotStarted, Run, Stop

_MAIN = Path(python_server_main.__file__).read_bytes()  # A confined supervisor may not read it.
_COMMAND = re.compile(r"/.*/python[\d.]*\0[^-\0][^\0]*\.py")
# A fork collects its garbage at other moments, and has another command line. These could show that.
_LOOKS_INSIDE = re.compile(rb"__del__|\bgc\b|weakref|atexit\._|/proc\b|psutil")
_MOST_SERVERS = 6
_TIMEOUT = 5
# A fork does not count the pages that only Python's start has used. They are far less than this.
_MEMORY_MARGIN = 32 << 20


def can_fork(job: Job, link: socket.socket | None, mechanisms: Mechanisms) -> bool:
    """Return True if the job runs a Python script on a file of input, and may be a fork."""
    return bool(
        _COMMAND.fullmatch("\0".join(job.command[:2]))
        and not (job.fresh or job.keep or job.endless_input or job.terminal or job.script or link)
        and job.env.get("PYTHONHASHSEED", "").isdecimal()  # Forks would share a random seed.
        and "PYTHONPATH" not in job.env
        and len(request := _request(job)) < python_server_main.MAX_REQUEST
        and request.count(b"\0") == len(job.command) - 2
        # These keep one student's program from changing the server that the next one gets.
        and mechanisms.landlock
        and mechanisms.seccomp
        and not _looks_inside(job.folder)
    )


def is_final(job: Job, reply: Run | NotStarted) -> bool:
    """Return True unless a fork could not start, or a plain start might have run out of memory."""
    return isinstance(reply, Run) and (
        reply.stop is Stop.MEMORY or (reply.memory or 0) + _MEMORY_MARGIN < job.bounds.memory
    )


class ForkingLauncher(ConfinedLauncher):
    """A `ForkingLauncher` forks each program from a server that has the same confinement.

    Python reads its script's name, its environment and its stack limit as it starts, so each
    combination of them needs a server of its own.
    """

    def __init__(
        self, folder: Path, access: Access, features: KernelFeatures, tree: ProcessTree
    ) -> None:
        super().__init__(folder, access, features, tree)
        self._servers: dict[object, _Server | None] = {}  # None: this Python cannot be a server.

    def _rules(self) -> list[seccomp.Rule]:
        return [*super()._rules(), policy.NO_TRACING]

    def fill(self, job: Job) -> None:
        """Start the job's server if need be, then put the job's files in the workspace."""
        key = _key(job)
        self._servers[key] = self._servers.pop(key) if key in self._servers else self._serve(job)
        if len(self._servers) > _MOST_SERVERS:
            self._drop(next(iter(self._servers)))  # the one that was used longest ago
        super().fill(job)

    def start(self, job: Job, stdin: int, stdout: int, stderr: int) -> int:
        """Fork the job's program with these streams, and return its process id."""
        if not (server := self._servers[_key(job)]):
            raise ChildProcessError
        try:
            pid = server.fork()
            for limit, values in self._resource_limits(job).items():
                resource.prlimit(pid, limit, values)
            os.setpgid(pid, pid)
            socket.send_fds(server.requests, [_request(job)], [stdin, stdout, stderr])
        except (OSError, ValueError):  # A program can kill or suspend the server.
            self._drop(_key(job))
            raise
        return pid

    def _serve(self, job: Job) -> "_Server | None":
        """Start a server in the empty workspace. Return None unless it starts in silence."""
        server = _Server(self._tree)
        with ExitStack() as stack, suppress(OSError):
            stack.callback(self.workspace.clear)
            self.workspace.work.mkdir()
            (self.workspace.work / "sitecustomize.py").write_bytes(_MAIN)
            # Python looks at what kind of file each stream is, so these are like a job's.
            stdin, (printed, output) = syscalls.memory_file(), os.pipe()
            for descriptor in (stdin, printed, output):
                stack.callback(os.close, descriptor)
            sockets = tuple(each.fileno() for each in server.their_ends)
            env = job.env | {
                "PYTHONPATH": self.working_folder,
                python_server_main.SOCKETS: " ".join(map(str, sockets)),
            }
            starting = replace(job, command=job.command[:2], env=env)
            server.adopt(self._spawn(starting, stdin, output, output, sockets))
            if server.is_ready(printed):
                return server
        server.close()
        return None

    def _drop(self, key: object) -> None:
        if server := self._servers.pop(key):
            server.close()


class _Server:
    """A `_Server` is the supervisor's handle on one Python that runs `python_server_main`."""

    def __init__(self, tree: ProcessTree) -> None:
        self._tree, self._pid = tree, 0
        pairs = [socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in range(2)]
        self._orders, self.requests = (ours for ours, _ in pairs)
        self.their_ends = [theirs for _, theirs in pairs]
        self._orders.settimeout(_TIMEOUT)
        self.requests.settimeout(_TIMEOUT)

    def adopt(self, pid: int) -> None:
        self._pid = pid
        self._tree.servers.add(pid)
        for each in self.their_ends:  # Otherwise we would not notice that the server has ended.
            each.close()

    def is_ready(self, printed: int) -> bool:
        """Wait for the server. Return False if a fork would lack its output or its threads."""
        orders = self._orders.fileno()
        if select.select([orders, printed], [], [], _TIMEOUT)[0] != [orders]:
            return False
        process = proc.read_process(self._pid)
        return bool(self._orders.recv(1) and process and process.threads == 1)

    def fork(self) -> int:
        """Return the id of a new fork, which is a child of the supervisor and awaits a request."""
        self._orders.send(b".")
        if not self._orders.recv(1):
            raise ChildProcessError
        return int(self.requests.recv(20))

    def close(self) -> None:
        for each in (self._orders, self.requests, *self.their_ends):
            each.close()
        if self._pid in self._tree.servers:  # It has not been reaped, so the id is still its own.
            self._tree.servers.remove(self._pid)
            with suppress(ChildProcessError, ProcessLookupError):
                os.killpg(self._pid, signal.SIGKILL)
                while os.waitpid(-self._pid, 0):
                    pass


@lru_cache(maxsize=16)  # A built program never changes.
def _looks_inside(folder: Path) -> bool:
    sources = (path for path in folder.rglob("*.py") if path.is_file() and not path.is_symlink())
    return any(_LOOKS_INSIDE.search(path.read_bytes()) for path in sources)


def _key(job: Job) -> object:
    return job.command[:2], tuple(job.env.items()), job.bounds.stack


def _request(job: Job) -> bytes:
    return os.fsencode("\0".join(job.command[1:]))
