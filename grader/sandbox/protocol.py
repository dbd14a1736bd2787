"""What is asked of a runner, and what it answers."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from socket import socket
from typing import NamedTuple, Protocol

from msgspec import Struct

from grader.core.model import Access

LARGE_OUTPUT = 1 << 19  # bytes; the grader holds only one such at a time
_SENT_FROM_OUTSIDE = (-1, -2, -9, -15)  # hang-up, interrupt, kill, terminate


class Stop(StrEnum):
    """Why a program was stopped: mostly, the limit that it passed."""

    CPU = "cpu"
    WAITING = "waiting"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    DISK = "disk"
    PROCESSES = "processes"
    FILE = "file"  # One that is to be collected is larger than its output may be.
    INPUT = "input"  # It waits for input that will never come.
    PEER = "peer"  # Its peer has ended without approving.
    STARVED = "starved"  # It queued for a core until the backstop. That says nothing about it.


class Mechanisms(Struct, frozen=True):
    """The kernel's means of confinement: those to use if they are there, or those in use."""

    namespaces: bool = True
    landlock: int = 9  # the newest version of its interface
    seccomp: bool = True
    # For root, with neither of the first two: programs get no capability, so modes guard files.
    bare_account: bool = False


UNCONFINED = Mechanisms(namespaces=False, landlock=0, seccomp=False)


class Bounds(Struct, frozen=True):
    cpu: float
    waiting: float  # seconds that it may spend neither computing nor queueing for a core
    wall: float  # seconds from start to end, less the queueing
    backstop: float  # seconds from start to end, come what may
    memory: int
    output: int
    disk: int
    processes: int


class Typed(NamedTuple):
    after: int  # bytes of the program's output
    text: bytes  # empty for the end of the input


class Script(Protocol):
    def next_line(self, output: bytes) -> bytes | None:
        """What to type after all this output: None for nothing yet, and b"" to end the input."""


class Job(Struct, frozen=True):
    command: tuple[str, ...]
    folder: Path  # The program runs in a copy of this.
    env: dict[str, str]
    access: Access
    bounds: Bounds
    stdin: bytes = b""
    endless_input: bool = False  # after `stdin`, reading blocks instead of reaching the end
    keep: bool = False  # if the program succeeds, its copy takes the place of `folder`
    files: dict[str, bytes] = {}  # put in its copy first; a name that ends in / is a folder
    collect: tuple[str, ...] = ()  # files to bring back from there
    script: Script | None = None  # in place of `stdin`
    terminal: bool = False  # for the script to be typed at, where there are any
    peer: "Job | None" = None  # in place of `stdin`: it runs alongside, and the two talk
    approval: int | None = None  # of a peer: with any other status, it ends the other too


class Run(Struct, frozen=True):
    stdout: bytes
    stderr: bytes
    status: int  # minus the signal's number, if one ended it
    cpu: float
    waited: float = 0.0
    queued: float = 0.0  # for a core
    memory: int | None = None  # None: too small and too quick to measure
    stop: Stop | None = None
    crowded: bool = False  # It ran out of wall-clock time, and other programs may be why.
    left_out: tuple[int, int] = (0, 0)  # bytes cut from the middle of a stopped program's outputs
    folder: str = ""  # its working folder, as it saw it
    left_running: bool = False  # It ended before a process of its own did.
    confined: bool = False
    attempts: int = 1  # none, if the cache supplied it
    is_earlier: bool = False  # It was executed by another command than this.
    files: dict[str, bytes] = {}
    typed: tuple[Typed, ...] = ()  # Of a script, only what the program read.
    turns_left_out: int = 0  # before those
    saw_end: bool = False  # It was still running when its input was ended.
    peer: "Run | None" = None

    @property
    def succeeded(self) -> bool:
        return self.status == 0 and self.stop is None

    @property
    def size(self) -> int:
        return sum(map(len, (self.stdout, self.stderr, *self.files.values())))

    @property
    def was_ended_from_outside(self) -> bool:
        """As far as can be told: a program can send itself these signals too."""
        return self.stop is None and self.status in _SENT_FROM_OUTSIDE


class NotStarted(Struct, frozen=True):
    reason: str

    @classmethod
    def because(cls, error: OSError | ValueError) -> "NotStarted":
        return cls(getattr(error, "strerror", None) or str(error))


Replies = list[Run | NotStarted]


class Runner(Protocol):
    """Runs one job at a time. EOFError means that it is of no further use."""

    mechanisms: Mechanisms

    def run(self, jobs: list[Job], in_use: ExitStack | None, link: socket | None, /) -> Replies:
        """The first job, and maybe some of the rest, which all have its access.

        The caller closes `in_use` once it is done with the outputs. `link` leads to a peer.
        """

    def close(self) -> None: ...
