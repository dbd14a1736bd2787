"""This module is the runner for macOS and Windows. It enforces limits, but confines nothing."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from io import FileIO
from socket import socket

import psutil
from msgspec.structs import replace

from grader.sandbox.capture import Capture
from grader.sandbox.environment import environment
from grader.sandbox.input_pipe import InputPipe, open_terminal
from grader.sandbox.interaction import Interaction, State, open_interaction
from grader.sandbox.meter import Meter, Usage
from grader.sandbox.protocol import UNCONFINED, Job, NotStarted, Replies, Run, Stop
from grader.sandbox.scratch import scratch_folder
from grader.sandbox.workspace import Workspace

_MEASURE_EVERY = 0.05
_MAX_PAUSE = 0.01
_GRACE, _TIMEOUT = 0.2, 5
_TIME_TO_WAKE = 1.0
# Windows reports a crash as an exit status.
_CRASHES = {
    0xC0000005: signal.SIGSEGV,
    0xC00000FD: signal.SIGSEGV,
    0xC0000094: signal.SIGFPE,
    0xC0000095: signal.SIGFPE,
    0xC000001D: signal.SIGILL,
    0xC0000374: signal.SIGABRT,
    0xC0000409: signal.SIGABRT,
}


class PortableRunner:
    """A `PortableRunner` starts programs from the grader's own process, and polls them."""

    mechanisms = UNCONFINED

    def __init__(self, closed: threading.Event) -> None:
        self._closed = closed

    def run(self, jobs: list[Job], _in_use: ExitStack | None, link: socket | None, /) -> Replies:
        """Run the first job only: with no supervisor to talk to, a batch would save nothing."""
        return [self._run(jobs[0], link)]

    def _run(self, job: Job, link: socket | None) -> Run | NotStarted:
        with scratch_folder() as root, ExitStack() as stack:
            workspace, output = Workspace(root), Capture(job.bounds.output, stack)
            try:
                workspace.fill(job)
                interaction = open_interaction(job, output, link, stack)
                stdin = (
                    interaction.input_pipe.program_fd if interaction else _open_input(job, stack)
                )
                program = _Program(job, workspace, output, stdin)
            except (OSError, ValueError) as error:
                return NotStarted.because(error)
            meter = Meter(job.bounds, _MEASURE_EVERY)
            try:
                stop = self._watch(program, meter, output, interaction)
                # With an interactor, a program may rightly wait for one that hangs.
                is_idle = stop is Stop.WAITING and link is None
                if is_idle and interaction and _waits_for_input(program, interaction.input_pipe):
                    stop = Stop.INPUT
            finally:
                status = program.end()
            at_end = Usage(cpu=program.cpu, memory=0, tasks=0, written=workspace.written())
            run = meter.conclude(stop, status, at_end, output, str(workspace.work))
            run = workspace.collect_files(job, run)
            files = {name: _with_plain_newlines(data) for name, data in run.files.items()}
            run = replace(run, files=files)
            return interaction.conclude(run) if interaction else run

    def _watch(
        self, program: "_Program", meter: Meter, output: Capture, interaction: Interaction | None
    ) -> Stop | None:
        def measure() -> Usage:
            usage = program.measure()
            return (
                usage._replace(runnable=True)
                if interaction and interaction.waits_for_peer
                else usage
            )

        pause = _MAX_PAUSE / 16
        while not (program.has_ended() or output.overflowed):
            if self._closed.wait(pause):
                raise EOFError
            if not interaction:
                pause = min(2 * pause, _MAX_PAUSE)
            elif stop := interaction.step(lambda: State.UNKNOWN):
                return stop
            elif not interaction.sources:  # With no peer to pass text on from, nothing is urgent.
                pause = interaction.seconds_until_due()
            if not meter.seconds_until_due() and (stop := meter.check(measure)):
                return stop
        program.await_end_of_output(_GRACE)  # A child process may still be printing.
        return None

    def close(self) -> None:
        """Do nothing, since this runner keeps nothing between jobs."""


class _Program:
    def __init__(self, job: Job, workspace: Workspace, output: Capture, stdin: int) -> None:
        self.cpu = 0.0
        self.is_muted = self.printed_when_muted = False
        self._workspace = workspace
        has_terminal = job.terminal and sys.platform != "win32"
        pipes = [open_terminal(by_line=False)[::-1] if has_terminal else os.pipe(), os.pipe()]
        with ExitStack() as writers, ExitStack() as close_on_failure:
            for reader, writer in pipes:
                writers.callback(os.close, writer)
                close_on_failure.callback(os.close, reader)
            self._process = _start(job, workspace, stdin, stdout=pipes[0][1], stderr=pipes[1][1])
            close_on_failure.pop_all()
        self._cpu_by_process: dict[psutil.Process, float] = {}
        self._read_error: OSError | None = None
        self._readers = [
            threading.Thread(target=self._read, args=(pipe[0], stream, output), daemon=True)
            for stream, pipe in enumerate(pipes)
        ]
        for thread in self._readers:
            thread.start()

    def _read(self, reader: int, stream: int, output: Capture) -> None:
        # An escaped process may write after the capture is closed, which raises ValueError.
        with open(reader, "rb", buffering=0) as pipe, suppress(ValueError):
            try:
                for chunk in _read_chunks(pipe):
                    if self.is_muted:
                        self.printed_when_muted = True
                    else:
                        output.add(stream, chunk)
                    if output.overflowed:
                        break
            except OSError as error:
                if error.errno != errno.EIO:  # A terminal reports its end as EIO.
                    self._read_error = error

    def has_ended(self, wait: bool = False) -> bool:
        process = self._process
        if sys.platform == "win32":
            process.wait() if wait else process.poll()
        elif process.returncode is None:
            pid, status, usage = os.wait4(process.pid, 0 if wait else os.WNOHANG)
            if pid:
                process.returncode = os.waitstatus_to_exitcode(status)
                self.cpu = max(self.cpu, usage.ru_utime + usage.ru_stime)
        return process.returncode is not None

    def measure(self) -> Usage:
        memory = tasks = 0
        for process in self._processes():
            with suppress(psutil.Error, OSError), process.oneshot():
                self._cpu_by_process[process] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
                tasks += process.num_threads()
        before, self.cpu = self.cpu, sum(self._cpu_by_process.values())
        # These systems do not say whether a process waits for a core, so any progress counts as
        # that.
        runnable = self.cpu > before
        return Usage(self.cpu, memory, tasks, self._workspace.written(), runnable=runnable)

    def _processes(self) -> set[psutil.Process]:
        """Return the program's processes, with orphans that were seen while their parent lived."""
        processes = set(filter(psutil.Process.is_running, self._cpu_by_process))
        if self._process.returncode is None:
            with suppress(psutil.Error):
                first = psutil.Process(self._process.pid)
                processes |= {first, *first.children(recursive=True)}
        return processes

    def await_end_of_output(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for reader in self._readers:
            reader.join(max(0.0, deadline - time.monotonic()))

    def end(self) -> int:
        processes = self._processes()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        self.has_ended(wait=True)
        self.await_end_of_output(_TIMEOUT)
        if self._read_error:
            raise self._read_error
        status = self._process.returncode
        return -_CRASHES[status] if status in _CRASHES else status


def _waits_for_input(program: _Program, input_pipe: InputPipe) -> bool:
    """Return True if an idle program, which is about to be stopped, wakes when its input ends.

    These systems do not say what a process waits for. What the program prints now is dropped.
    """
    if input_pipe.has_ended or input_pipe.unread():
        return False
    program.is_muted, cpu = True, program.measure().cpu
    input_pipe.end()
    deadline = time.monotonic() + _TIME_TO_WAKE
    while time.monotonic() < deadline:
        time.sleep(_MAX_PAUSE)
        is_busy = program.measure().cpu > cpu + _TIME_TO_WAKE / 10
        if is_busy or program.printed_when_muted or program.has_ended():
            return True
    input_pipe.has_ended = False  # The program never saw the end.
    return False


def _read_chunks(pipe: FileIO) -> Iterator[bytes]:
    """Yield a program's output as it arrives, with plain newlines unless it is binary."""
    held, is_text = b"", sys.platform == "win32"
    while chunk := pipe.read(1 << 16):
        chunk, held = held + chunk, b""
        is_text = is_text and b"\0" not in chunk
        if is_text and chunk.endswith(b"\r"):  # The next chunk may begin with the \n.
            chunk, held = chunk[:-1], b"\r"
        yield _with_plain_newlines(chunk) if is_text else chunk
    yield held


def _with_plain_newlines(data: bytes) -> bytes:
    """Undo the text mode of Windows, which writes each newline as CRLF. Leave binary data alone."""
    return data.replace(b"\r\n", b"\n") if sys.platform == "win32" and b"\0" not in data else data


def _open_input(job: Job, stack: ExitStack) -> int:
    if not job.endless_input:
        file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        file.write(job.stdin)
        file.seek(0)
        return file.fileno()
    reader, writer = os.pipe()

    def feed() -> None:  # The input may not all fit in the pipe.
        with suppress(OSError):
            os.write(writer, job.stdin)

    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    stack.callback(os.close, writer)
    stack.callback(feeder.join, _TIMEOUT)
    stack.callback(os.close, reader)
    return reader


def _start(
    job: Job, workspace: Workspace, stdin: int, stdout: int, stderr: int
) -> subprocess.Popen[bytes]:
    program, *arguments = job.command
    # Windows would look in the grader's working folder, not in the program's.
    if sys.platform == "win32":
        program, set_stack = str(workspace.work / program), None
    else:
        import resource

        stack = job.bounds.stack, resource.getrlimit(resource.RLIMIT_STACK)[1]
        set_stack = partial(resource.setrlimit, resource.RLIMIT_STACK, stack)
    deadline = time.monotonic() + _TIMEOUT
    while True:
        try:
            return subprocess.Popen(
                [program, *arguments],
                cwd=workspace.work,
                env=environment(str(workspace.home), job.env),
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=set_stack,
                # The grader handles Ctrl-C. If it reached the program, it would look like a crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            # A process that another thread is just starting may still hold the fresh copy open.
            if error.errno != errno.ETXTBSY or time.monotonic() > deadline:
                raise
            time.sleep(_MAX_PAUSE)
