"""This module explains the limits and the sandbox rules that a program or a build ran into."""

import re

from grader.core.findings import Finding, FindingKind
from grader.core.model import Limits
from grader.core.text import count, size
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Run, Stop
from grader.sandbox.workspace import MOST_FILES

_PROCESS_REFUSED = (
    rb"(?:fork|thread|BlockingIOError).{0,80}Resource temporarily unavailable"
    rb"|Cannot fork|can't start new thread|unable to create native thread"
)
_DISK_FULL = rb"(?i)[:\]] (?:File too large|No space left on device)"
_DENIED = rb"(?i:No such file or directory|Permission denied|Read-only file system)"
_FULL_PATH = rb"[ '\"(]/[\w.]"
_SANDBOX_REFUSALS = {
    rb"(?is:(?:socket|SemLock|shm_open).{0,200}Permission denied)|failure in name resolution": (
        "it may not use the network. On this machine, sockets and shared memory may be blocked too."
    ),
    _DENIED + b".*" + _FULL_PATH + b"|" + _FULL_PATH + b".*" + _DENIED: (
        "it can use only the files that come with it. Open them by name, not by a full path."
    ),
}


def explain_stopped_run(stop: Stop, limits: Limits) -> Finding:
    """Return the finding for a program that was stopped at a limit."""
    kind, message = {
        Stop.CPU: (
            FindingKind.TIMEOUT,
            f"The program used more than its {count(limits.time, 'second')} of computing time. "
            "Look for a loop that never ends, or for a faster method.",
        ),
        Stop.WAITING: (
            FindingKind.TIMEOUT,
            "The program sat idle without finishing, so it was stopped. "
            "Check whether it sleeps, or waits for something that never happens.",
        ),
        Stop.WALL: (
            FindingKind.TIMEOUT,
            f"The program had not finished after {count(bounds_for(limits).wall, 'second')}, "
            "so it was stopped. Look for a loop that never ends.",
        ),
        Stop.INPUT: (
            FindingKind.WAITING_FOR_INPUT,
            "The program is waiting for input, but it should print something or end. If it has "
            "already printed, end the line and flush the output: fflush(stdout) in C, "
            "endl in C++, flush() in most other languages.",
        ),
        Stop.FILE: (
            FindingKind.OUTPUT_LIMIT,
            f"The program's output files or its return value are over {size(limits.output)}.",
        ),
        Stop.MEMORY: (
            FindingKind.MEMORY_LIMIT,
            f"The program needed more than its {size(limits.memory)} of memory. "
            "Look for something that keeps growing, or for a very large array.",
        ),
        Stop.OUTPUT: (
            FindingKind.OUTPUT_LIMIT,
            f"The program printed more than {size(limits.output)}, so it was stopped. "
            "Look for a loop that prints and never ends.",
        ),
        Stop.DISK: (
            FindingKind.DISK_LIMIT,
            f"The program wrote {_too_many_files(limits)}, so it was stopped. "
            "Look for a loop that writes files and never ends.",
        ),
        Stop.PROCESSES: (
            FindingKind.PROCESS_LIMIT,
            f"The program had {_too_many_processes(limits)}, so it was stopped. "
            "Look for a loop that keeps starting new ones.",
        ),
    }[stop]
    return Finding(kind, message, kind.replace("_", " "))


def explain_stopped_build(stop: Stop, limits: Limits) -> str:
    """Return the sentence for a build that was stopped at a limit."""
    what = {
        Stop.MEMORY: f"used more than {size(limits.memory)} of memory",
        Stop.OUTPUT: f"printed more than {size(limits.output)} of messages",
        Stop.DISK: f"wrote {_too_many_files(limits)}",
        Stop.PROCESSES: f"had {_too_many_processes(limits)}",
    }.get(stop, f"took more than {count(limits.time, 'second')}")
    return f"The build {what}, so it was stopped."


def explain_refusal(run: Run, limits: Limits) -> list[Finding]:
    """Return a finding if the error output shows that a limit or the sandbox refused something.

    The program sees such a refusal as an ordinary error, and may crash because of it.
    """
    stderr = run.stderr[-4000:]
    if re.search(_PROCESS_REFUSED, stderr):
        return [
            Finding(
                FindingKind.PROCESS_LIMIT, f"A program may not have {_too_many_processes(limits)}."
            )
        ]
    if re.search(_DISK_FULL, stderr):
        return [
            Finding(FindingKind.DISK_LIMIT, f"A program may not write {_too_many_files(limits)}.")
        ]
    for pattern, reason in _SANDBOX_REFUSALS.items():
        if run.confined and re.search(pattern, stderr):
            return [Finding(FindingKind.CONFINED, f"The program runs in a sandbox: {reason}")]
    return []


def _too_many_files(limits: Limits) -> str:
    return f"more than {size(limits.disk)} to files, or more than {count(MOST_FILES, 'file')}"


def _too_many_processes(limits: Limits) -> str:
    kinds = "process or thread" if limits.processes == 1 else "processes and threads"
    return f"more than {limits.processes:,} {kinds} running at once"
