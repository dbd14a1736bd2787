"""These types describe the jobs that a runner is given, and the results that it returns."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from socket import socket
from typing import NamedTuple, Protocol

from msgspec import Struct

from grader.core.build import Access
from grader.core.errors import FaultCause, fault_cause

LARGE_OUTPUT = 1 << 19  # bytes; the grader holds only one larger output at a time
_SENT_FROM_OUTSIDE = (-1, -2, -9, -15)  # hang-up, interrupt, kill, terminate


class Stop(StrEnum):
    """A `Stop` says why a program was stopped. Most values name the limit that it exceeded."""

    CPU = "cpu"
    WAITING = "waiting"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    DISK = "disk"
    PROCESSES = "processes"
    FILE = "file"  # A file to be collected is larger than the output limit.
    INPUT = "input"  # The program waits for input that will never come.
    PEER = "peer"  # The program's peer has ended without approving.
    # The program queued for a core until the backstop. That is not its fault.
    STARVED = "starved"


class Mechanisms(Struct, frozen=True):
    """`Mechanisms` lists the kernel's confinement features: those wanted, or those in use."""

    namespaces: bool = True
    landlock: int = 9  # the highest version of Landlock's interface; 0 for none
    seccomp: bool = True
    # For root without namespaces or Landlock: programs run under another account with no
    # capabilities, so file permissions protect the files.
    bare_account: bool = False


ALL_MECHANISMS = Mechanisms()
UNCONFINED = Mechanisms(namespaces=False, landlock=0, seccomp=False)


class Bounds(Struct, frozen=True):
    """`Bounds` holds the limits that the sandbox enforces on one run, in seconds and bytes."""

    cpu: float
    waiting: float  # seconds that a program may spend neither computing nor queueing for a core
    wall: float  # seconds from start to end, without the time queued for a core
    backstop: float  # seconds from start to end, with nothing left out
    memory: int
    output: int
    disk: int
    processes: int
    stack: int


class Typed(NamedTuple):
    """A `Typed` records one piece of input, and how much the program had printed before it."""

    after: int  # bytes of the program's output
    text: bytes  # empty for the end of the input


class Script(Protocol):
    """A `Script` chooses what to type into a program, from what the program has printed."""

    def next_line(self, output: bytes) -> bytes | None:
        """Return what to type after this output: None for nothing yet, b"" to end the input."""


class Job(Struct, frozen=True):
    """A `Job` describes one run of a program: its command, input, files and limits."""

    command: tuple[str, ...]
    folder: Path  # The program runs in a copy of this.
    env: dict[str, str]
    access: Access
    bounds: Bounds
    stdin: bytes = b""
    endless_input: bool = False  # after `stdin`, reading blocks instead of reaching the end
    keep: bool = False  # if the program succeeds, its copy takes the place of `folder`
    files: dict[str, bytes] = {}  # written into the copy first; a final / makes a folder
    collect: tuple[str, ...] = ()  # files to read back from the copy afterwards
    script: Script | None = None  # replaces `stdin`
    terminal: bool = False  # type the script at a terminal, if the system has them
    peer: "Job | None" = None  # replaces `stdin`: each program reads the other's output
    # Set on a peer: the exit status by which it approves. Any other status stops the other program.
    approval: int | None = None
    serves: bool = False  # Its stdin and stdout are a socket to the grader; see `Sandbox.serve`.
    # Further paths for files of the copy. Both sides are relative to the working folder.
    links: dict[str, str] = {}
    fresh: bool = False  # Start the program anew, not as a fork of a running interpreter.


class Run(Struct, frozen=True):
    """A `Run` records what a program printed, how it ended, and what it used."""

    stdout: bytes
    stderr: bytes
    status: int  # minus the signal's number, if one ended it
    cpu: float
    waited: float = 0.0
    queued: float = 0.0  # seconds spent waiting for a core
    memory: int | None = None  # None: too small and too quick to measure
    stop: Stop | None = None
    crowded: bool = False  # The program timed out, and the machine's load may be why.
    left_out: tuple[int, int] = (0, 0)  # bytes cut from the middle of a stopped program's outputs
    folder: str = ""  # the working folder, as the program saw it
    left_running: bool = False  # The program ended before one of its child processes did.
    confined: bool = False
    attempts: int = 1  # 0 if the run came from the cache
    from_earlier_command: bool = False  # The run was cached by an earlier grader command.
    files: dict[str, bytes] = {}
    typed: tuple[Typed, ...] = ()  # With a script, this holds only what the program read.
    turns_left_out: int = 0  # earlier turns that `typed` has no room for
    saw_end_of_input: bool = False  # The program was still running when its input ended.
    peer: "Run | None" = None

    @property
    def succeeded(self) -> bool:
        """Return True if the program ended by itself with status 0."""
        return self.status == 0 and self.stop is None

    @property
    def size(self) -> int:
        """Return the number of bytes in the outputs and the collected files."""
        return sum(map(len, (self.stdout, self.stderr, *self.files.values())))

    @property
    def was_ended_from_outside(self) -> bool:
        """Return True if a signal such as SIGKILL, not sent by the sandbox, ended the program.

        This is a guess, because a program can also send itself these signals.
        """
        return self.stop is None and self.status in _SENT_FROM_OUTSIDE


class NotStarted(Struct, frozen=True):
    """A `NotStarted` is a runner's reply for a program that could not be started."""

    reason: str
    cause: FaultCause | None = None

    @classmethod
    def because(cls, error: OSError | ValueError) -> "NotStarted":
        """Return the reply for an error that was raised while starting the program."""
        return cls(getattr(error, "strerror", None) or str(error), fault_cause(error))


Replies = list[Run | NotStarted]


class Runner(Protocol):
    """A `Runner` runs one job at a time. After it raises EOFError, it cannot be used again."""

    mechanisms: Mechanisms

    def run(self, jobs: list[Job], in_use: ExitStack | None, link: socket | None, /) -> Replies:
        """Run the first job, and maybe some of those after it. All must have the same access.

        The caller closes `in_use` once it has finished with the outputs. `link` is the connection
        to the runner of a peer.
        """

    def close(self) -> None:
        """End the runner's processes, and remove its files."""
