"""This module compiles Java in a confined JVM that stays running, which saves javac's start.

JavacServer.java gets a copy of the program's folder and javac's usual arguments, and sends back the
class files. Only a success is used. After anything else, the caller builds in the plain way.
"""

import os
import re
import socket
import stat
import struct
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Access
from grader.core.errors import GraderFault, SessionClosed
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job

_SOURCE = Path(__file__).with_name("JavacServer.java")
_JVM_OPTIONS = (
    "-Xmx256m",  # A program that needs more is left to the plain build, which has more.
    *("-cp", "../no-code"),
    "--add-opens=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED",
)
# Any other flag might load code, name a file, or be meant for the JVM.
_SAFE_FLAG = re.compile(
    r"-(Xlint\S*|Werror|nowarn|deprecation|parameters|g(:\S+)?|Xmax(errs|warns)|source|target"
    r"|-(release|source|target)(=\d+)?|-enable-preview|XD(stringConcat|should-stop)\S+)|[\d.]+"
)
_MIN_SUBMISSIONS = 3  # A server costs a little more than one plain build.
_MIN_BUILDS = 10  # for when the number of submissions is unknown; one `check` makes fewer
_MAX_STARTS = 5
_MAX_WAITING = 4  # With a longer queue, a plain build is quicker.
_MAX_FILES, _MAX_BYTES = 2000, 16 << 20
# A build that the plain way might not finish in time must not succeed here.
_MIN_TIME_LIMIT, _SHARE_OF_TIME_LIMIT = 10, 1 / 3
_NUMBER, _TIME = struct.Struct("!I"), struct.Struct("!q")


class WarmJavac:
    """`WarmJavac` starts a server when that will pay. All threads of a session share one."""

    def __init__(self, sandbox: Sandbox, scratch: Path) -> None:
        self._sandbox, self._scratch = sandbox, scratch
        self._lock = threading.Lock()
        self._queue = threading.Semaphore(1 + _MAX_WAITING)
        self._servers: dict[tuple[str, Access], _Server] = {}
        self._seen = self._starts = 0
        self.expected = 0  # the number of submissions, if it is known

    def compile(self, language: Language, job: Job) -> bool:
        """Do what a build's job would do, and return True. Otherwise change nothing."""
        # Only namespaces keep the server's files and memory out of every program's sight.
        if not (_is_usual(language, job) and self._sandbox.find_mechanisms().namespaces):
            return False
        self._seen += 1
        will_pay = self.expected >= _MIN_SUBMISSIONS or self._seen > _MIN_BUILDS
        if not (will_pay and self._queue.acquire(blocking=False)):
            return False
        try:
            with self._lock:
                classes = self._classes_for(job)
        finally:
            self._queue.release()
        for name, content in classes.items():
            (job.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (job.folder / name).write_bytes(content)
        return bool(classes)

    def close(self) -> None:
        """End the servers. The sandbox waits for their end when it is closed."""
        for server in list(self._servers.values()):
            server.close()

    def _classes_for(self, job: Job) -> dict[Path, bytes]:
        key = job.command[0], job.access
        if key not in self._servers and self._starts == _MAX_STARTS:
            return {}
        try:
            request = b"".join(_request(job))
        except (OSError, ValueError):
            return {}
        with self._sandbox.turn():
            try:
                if key not in self._servers:
                    self._starts += 1
                    empty = Path(tempfile.mkdtemp(dir=self._scratch))
                    self._servers[key] = _Server(self._sandbox, replace(job, folder=empty))
                    self._servers[key].ask(b"", job.bounds.wall)  # It answers once it is ready.
                return self._servers[key].ask(request, job.bounds.wall * _SHARE_OF_TIME_LIMIT)
            except (OSError, ValueError):
                if server := self._servers.pop(key, None):
                    server.close()
                return {}


class _Server:
    """A `_Server` is one JVM, confined as the build `like` would be."""

    def __init__(self, sandbox: Sandbox, like: Job) -> None:
        self._socket, theirs = socket.socketpair()
        threading.Thread(target=self._run, args=(sandbox, like, theirs), daemon=True).start()

    def _run(self, sandbox: Sandbox, like: Job, link: socket.socket) -> None:
        java = Path(os.path.realpath(like.command[0])).with_name("java")
        options = (word.removeprefix("-J") for word in like.command if word.startswith("-J"))
        # The JVM compiles the server's source first, and that warms javac up.
        command = str(java), *options, *_JVM_OPTIONS, _SOURCE.name
        bounds = replace(like.bounds, cpu=inf, waiting=inf, wall=inf, backstop=inf)
        with link, suppress(GraderFault, SessionClosed, OSError):
            files = {_SOURCE.name: _SOURCE.read_bytes()}
            job = replace(like, command=command, bounds=bounds, files=files, keep=False)
            sandbox.serve(job, link)

    def ask(self, request: bytes, seconds: float) -> dict[Path, bytes]:
        """Return the class files of the answer. Raise OSError or ValueError if there is none."""
        self._socket.settimeout(seconds)
        self._socket.sendall(request)
        with self._socket.makefile("rb") as answer:

            def read(size: int) -> bytes:
                if len(data := answer.read(size)) < size:
                    raise ConnectionError
                return data

            def number() -> int:
                return int.from_bytes(read(_NUMBER.size))

            files = {Path(os.fsdecode(read(number()))): read(number()) for _ in range(number())}
        if any(at.suffix != ".class" or at.is_absolute() or ".." in at.parts for at in files):
            raise ValueError
        return files

    def close(self) -> None:
        """Make the server end, even in the middle of a compilation."""
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)


def _is_usual(language: Language, job: Job) -> bool:
    """Return True if the job is the built-in Java build, by a real javac and with safe flags."""
    java = built_in()["java"]
    return (
        (language.build, language.env) == (java.build, java.env)
        and all(map(_SAFE_FLAG.fullmatch, language.flags))
        and job.bounds.wall >= _MIN_TIME_LIMIT
        and not any("*" in word for word in job.command)  # The javac command would expand it.
        # A script of that name might add options. Java 8 has no such file either.
        and (Path(os.path.realpath(job.command[0])).parent.parent / "lib/modules").is_file()
    )


def _request(job: Job) -> Iterator[bytes]:
    """Yield javac's arguments and the folder's files. Raise ValueError for an unusual folder."""
    arguments = [word for word in job.command[1:] if not word.startswith("-J")]
    paths = {path: path.lstat() for path in sorted(job.folder.rglob("*"))}
    if len(paths) > _MAX_FILES or sum(status.st_size for status in paths.values()) > _MAX_BYTES:
        raise ValueError
    yield b"\n" + _NUMBER.pack(len(arguments))
    yield from (_sized(_utf_8(word)) for word in arguments)
    yield _NUMBER.pack(len(paths))
    for path, status in paths.items():
        name = _utf_8(path.relative_to(job.folder))
        if stat.S_ISDIR(status.st_mode):
            yield _sized(name + b"/")
        elif stat.S_ISREG(status.st_mode) and (path.suffix != ".class" or status.st_mode & 0o200):
            yield _sized(name) + _TIME.pack(status.st_mtime_ns) + _sized(path.read_bytes())
        else:  # This is a link, or a class file that javac could not replace.
            raise ValueError


def _utf_8(name: str | Path) -> bytes:
    """Return a name as the system has it. Raise ValueError if Java could not spell it."""
    return os.fsencode(name).decode().encode()


def _sized(data: bytes) -> bytes:
    return _NUMBER.pack(len(data)) + data
