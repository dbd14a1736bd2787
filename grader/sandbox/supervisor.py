"""A small process that runs one job at a time, and outlives none of them.

Standing between the grader and a program, it is the parent that a program can see and signal,
and it still ends the program when the grader itself is killed.
"""

import errno
import fcntl
import os
import resource
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress

from msgspec import msgpack

from grader.sandbox import tree
from grader.sandbox.protocol import Job, NotStarted, Run, Stop, receive, send

_MEASURE_EVERY = 0.05
_LARGEST_FILE = 256 << 20
_PIPE_SIZE = 1 << 20
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
_REQUESTS = 0


class _Output:
    """A program's two output pipes, read up to their shared limit."""

    def __init__(self, limit: int, stack: ExitStack) -> None:
        self.room = limit + 1
        self.readers, self.writers = zip(_pipe(stack), _pipe(stack), strict=True)
        self.captured = {reader: bytearray() for reader in self.readers}
        for reader in self.readers:
            os.set_blocking(reader, False)

    def drain(self) -> None:
        for reader, captured in self.captured.items():
            with suppress(BlockingIOError):
                while self.room and (chunk := os.read(reader, min(self.room, 1 << 16))):
                    captured += chunk
                    self.room -= len(chunk)


class _Meter:
    """Holds a running program to its limits."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.measured_at = time.monotonic()
        self.cpu = 0.0
        self.waited = 0.0

    def due_in(self) -> float:
        return max(0.0, self.measured_at + _MEASURE_EVERY - time.monotonic())

    def check(self) -> Stop | None:
        usage, now = tree.measure(), time.monotonic()
        # Queueing for a core is not waiting, so a crowded machine does not fail anybody.
        if not usage.runnable and usage.cpu <= self.cpu:
            self.waited += now - self.measured_at
        self.measured_at, self.cpu = now, usage.cpu
        if usage.memory > self.job.memory:
            return Stop.MEMORY
        if usage.cpu > self.job.cpu:
            return Stop.CPU
        return Stop.WAITING if self.waited > self.job.waiting else None


def _pipe(stack: ExitStack) -> tuple[int, int]:
    reader, writer = os.pipe()
    stack.callback(os.close, reader)
    stack.callback(os.close, writer)
    if sys.platform == "linux":
        # On process.exit(), Node drops whatever did not fit in the pipe at once.
        with suppress(OSError):
            fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
    return reader, writer


def _open_input(job: Job, stack: ExitStack) -> int:
    if job.endless_input:
        reader, writer = _pipe(stack)
        os.set_blocking(writer, False)
        os.write(writer, job.stdin)
        return reader
    # A file is all there from the start, so no read depends on how soon we are scheduled.
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.write(job.stdin)
    file.seek(0)
    return file.fileno()


def _start(job: Job, stdin: int, output: _Output) -> subprocess.Popen[bytes]:
    give_up = time.monotonic() + 5
    while True:
        try:
            return subprocess.Popen(
                job.command,
                cwd=job.folder,
                env=job.env,
                stdin=stdin,
                stdout=output.writers[0],
                stderr=output.writers[1],
                process_group=0,
            )
        except OSError as error:
            # A process that the grader is just starting may still hold the fresh copy open.
            if error.errno != errno.ETXTBSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def _watch(pid: int, job: Job, output: _Output, child_ended: int) -> Stop | None:
    """Wait until the program ends or passes a limit. It is left for the caller to reap."""
    meter = _Meter(job)
    while True:
        ready = select.select([_REQUESTS, child_ended, *output.readers], [], [], meter.due_in())[0]
        if _REQUESTS in ready:  # Nothing is sent during a job, so the grader is gone.
            raise EOFError
        output.drain()
        if not output.room:
            return Stop.OUTPUT
        if child_ended in ready:
            os.read(child_ended, 4096)
            if _has_ended(pid):
                return None
        if not meter.due_in() and (stop := meter.check()):
            return stop


def _has_ended(pid: int) -> bool:
    if hasattr(os, "waitid"):
        return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
    import psutil

    return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def _run(job: Job, child_ended: int) -> Run | NotStarted:
    with ExitStack() as stack:
        try:
            output = _Output(job.output, stack)
            process = _start(job, _open_input(job, stack), output)
        except (OSError, ValueError) as error:
            return NotStarted(getattr(error, "strerror", None) or str(error))
        try:
            stop = _watch(process.pid, job, output, child_ended)
        finally:
            os.kill(process.pid, signal.SIGKILL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            cpu = usage.ru_utime + usage.ru_stime + tree.end(process.pid)
        output.drain()
    stop = stop or _passed_unseen(job, output, cpu, usage.ru_maxrss * _MAXRSS_UNIT)
    stdout, stderr = map(bytes, output.captured.values())
    return Run(stdout, stderr, process.returncode, cpu, stop)


def _passed_unseen(job: Job, output: _Output, cpu: float, peak: int) -> Stop | None:
    """A limit that the program passed between the last measurement and its end."""
    # A child's peak starts at its parent's, so only one above ours is known to be its own.
    own_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT
    if not output.room:
        return Stop.OUTPUT
    if peak > max(job.memory, own_peak):
        return Stop.MEMORY
    return Stop.CPU if cpu > job.cpu else None


def main() -> None:
    tree.adopt_orphans()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The limit is lower already.
        resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
    child_ended, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job = msgpack.decode(receive(sys.stdin.buffer), type=Job)
            send(sys.stdout.buffer, _run(job, child_ended))


if __name__ == "__main__":
    main()
