"""The runner for macOS and Windows. It holds a program to its limits, and confines nothing."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from socket import socket

import psutil

from grader.sandbox.capture import Capture
from grader.sandbox.environment import environment
from grader.sandbox.input_pipe import open_terminal
from grader.sandbox.interaction import Interaction, State, open_interaction
from grader.sandbox.meter import Meter, Usage
from grader.sandbox.protocol import UNCONFINED, Job, NotStarted, Replies, Run, Stop
from grader.sandbox.scratch import scratch_folder
from grader.sandbox.workspace import Workspace

_MEASURE_EVERY = 0.05
_LONGEST_NAP = 0.01
_GRACE, _PATIENCE = 0.2, 5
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
    mechanisms = UNCONFINED

    def __init__(self, closed: threading.Event) -> None:
        self._closed = closed

    def run(self, jobs: list[Job], _in_use: ExitStack | None, link: socket | None, /) -> Replies:
        return [self._run(jobs[0], link)]

    def _run(self, job: Job, link: socket | None) -> Run | NotStarted:
        with scratch_folder() as root, ExitStack() as stack:
            workspace, output = Workspace(root), Capture(job.bounds.output, stack)
            try:
                workspace.fill(job)
                talk = open_interaction(job, output, link, stack)
                stdin = talk.keyboard.programs_end if talk else _open_input(job, stack)
                program = _Program(job, workspace, output, stdin)
            except (OSError, ValueError) as error:
                return NotStarted.because(error)
            meter = Meter(job.bounds, _MEASURE_EVERY)
            try:
                stop = self._watch(program, meter, output, talk)
            finally:
                status = program.end()
            at_end = Usage(program.cpu, 0, 0, workspace.written())
            run = meter.conclude(stop, status, at_end, output, str(workspace.work))
            run = workspace.hand_over(job, run)
            return talk.conclude(run) if talk else run

    def _watch(
        self, program: "_Program", meter: Meter, output: Capture, talk: Interaction | None
    ) -> Stop | None:
        def measure() -> Usage:
            usage = program.measure()
            return usage._replace(runnable=True) if talk and talk.waits_for_peer else usage

        nap = _LONGEST_NAP / 16
        while not (program.has_ended() or output.overflowed):
            if self._closed.wait(nap):
                raise EOFError
            if not talk:
                nap = min(2 * nap, _LONGEST_NAP)
            elif stop := talk.step(lambda: State.UNKNOWN):
                return stop
            if not meter.due_in() and (stop := meter.check(measure)):
                return stop
        program.await_end_of_output(_GRACE)  # A child may have a last word to print.
        return None

    def close(self) -> None:
        """Nothing outlasts a job."""


class _Program:
    def __init__(self, job: Job, workspace: Workspace, output: Capture, stdin: int) -> None:
        self.cpu = 0.0
        self._workspace = workspace
        has_screen = job.terminal and sys.platform != "win32"
        pipes = [open_terminal(by_line=False)[::-1] if has_screen else os.pipe(), os.pipe()]
        with ExitStack() as writers, ExitStack() as unless_started:
            for reader, writer in pipes:
                writers.callback(os.close, writer)
                unless_started.callback(os.close, reader)
            self._process = _start(job, workspace, stdin, pipes[0][1], pipes[1][1])
            unless_started.pop_all()
        self._cpu_by_process: dict[psutil.Process, float] = {}
        self._read_error: OSError | None = None
        self._readers = [
            threading.Thread(target=self._read, args=(pipe[0], stream, output), daemon=True)
            for stream, pipe in enumerate(pipes)
        ]
        for thread in self._readers:
            thread.start()

    def _read(self, reader: int, stream: int, output: Capture) -> None:
        # A process that got away may outlast the capture.
        with open(reader, "rb", buffering=0) as pipe, suppress(ValueError):
            try:
                while not output.overflowed and (chunk := pipe.read(1 << 16)):
                    output.add(stream, chunk)
            except OSError as error:
                if error.errno != errno.EIO:  # which is how a terminal ends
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
        for process in self._family():
            with suppress(psutil.Error, OSError), process.oneshot():
                self._cpu_by_process[process] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
                tasks += process.num_threads()
        before, self.cpu = self.cpu, sum(self._cpu_by_process.values())
        # These systems do not tell who queues for a core, so any progress is taken for it.
        return Usage(self.cpu, memory, tasks, self._workspace.written(), self.cpu > before)

    def _family(self) -> set[psutil.Process]:
        """An orphan stays in the family, if it was seen while its parent lived."""
        family = set(filter(psutil.Process.is_running, self._cpu_by_process))
        if self._process.returncode is None:
            with suppress(psutil.Error):
                first = psutil.Process(self._process.pid)
                family |= {first, *first.children(recursive=True)}
        return family

    def await_end_of_output(self, seconds: float) -> None:
        give_up = time.monotonic() + seconds
        for reader in self._readers:
            reader.join(max(0.0, give_up - time.monotonic()))

    def end(self) -> int:
        family = self._family()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        self.has_ended(wait=True)
        self.await_end_of_output(_PATIENCE)
        if self._read_error:
            raise self._read_error
        status = self._process.returncode
        return -_CRASHES[status] if status in _CRASHES else status


def _open_input(job: Job, stack: ExitStack) -> int:
    if not job.endless_input:
        file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        file.write(job.stdin)
        file.seek(0)
        return file.fileno()
    reader, writer = os.pipe()

    def feed() -> None:  # It may not all fit in the pipe.
        with suppress(OSError):
            os.write(writer, job.stdin)

    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    stack.callback(os.close, writer)
    stack.callback(feeder.join, _PATIENCE)
    stack.callback(os.close, reader)
    return reader


def _start(
    job: Job, workspace: Workspace, stdin: int, stdout: int, stderr: int
) -> subprocess.Popen[bytes]:
    program, *arguments = job.command
    if sys.platform == "win32":  # It would look in our working folder, not the program's.
        program = str(workspace.work / program)
    give_up = time.monotonic() + _PATIENCE
    while True:
        try:
            return subprocess.Popen(
                [program, *arguments],
                cwd=workspace.work,
                env=environment(str(workspace.home), job.env),
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                # Ctrl-C is ours to act on, and must not pass for a crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            # A process that another thread is just starting may still hold the fresh copy open.
            if error.errno != errno.ETXTBSY or time.monotonic() > give_up:
                raise
            time.sleep(_LONGEST_NAP)
