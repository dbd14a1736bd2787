"""Sentences for the limits and the confinement that a program or its build runs into."""

import re

from grader.core.model import Limits
from grader.core.results import Finding, FindingKind
from grader.core.text import count, size
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Run, Stop
from grader.sandbox.workspace import MOST_FILES

_NO_TASK = (
    rb"(?:fork|thread|BlockingIOError).{0,80}Resource temporarily unavailable"
    rb"|Cannot fork|can't start new thread|unable to create native thread"
)
_NO_ROOM = rb"(?i)[:\]] (?:File too large|No space left on device)"
_DENIED = rb"(?i:No such file or directory|Permission denied|Read-only file system)"
_FULL_PATH = rb"[ '\"(]/[\w.]"
_OUT_OF_BOUNDS = {
    rb"(?is:(?:socket|SemLock|shm_open).{0,200}Permission denied)|failure in name resolution": (
        "it may not use the network, and on this machine perhaps not sockets or shared memory."
    ),
    _DENIED + b".*" + _FULL_PATH + b"|" + _FULL_PATH + b".*" + _DENIED: (
        "it has only the files that come with it. Open those by their names, not by full paths."
    ),
}


def explain_stopped_run(stop: Stop, limits: Limits) -> Finding:
    kind, message = {
        Stop.CPU: (
            FindingKind.TIMEOUT,
            f"The program used more than its {count(limits.time, 'second')} of computing time. "
            "Look for a loop that never ends, or for a faster method.",
        ),
        Stop.WAITING: (
            FindingKind.TIMEOUT,
            "The program sat idle without finishing, so it was stopped. "
            "Is it asleep, or waiting for something that never comes?",
        ),
        Stop.WALL: (
            FindingKind.TIMEOUT,
            f"The program had not finished after {count(bounds_for(limits).wall, 'second')}, "
            "so it was stopped. Look for a loop that never ends.",
        ),
        Stop.INPUT: (
            FindingKind.WAITING_FOR_INPUT,
            "The program is waiting for input, but it is its turn to print, or to end. If it has "
            "printed, end the line and flush the output: fflush(stdout) in C, endl in C++, "
            "flush() in most other languages.",
        ),
        Stop.FILE: (
            FindingKind.OUTPUT_LIMIT,
            f"What the program wrote to its files, or returned, is over {size(limits.output)}.",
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
            f"The program had {_too_many_tasks(limits)}, so it was stopped. "
            "Look for a loop that keeps starting new ones.",
        ),
    }[stop]
    return Finding(kind, message, kind.replace("_", " "))


def explain_stopped_build(stop: Stop, limits: Limits) -> str:
    what = {
        Stop.MEMORY: f"used more than {size(limits.memory)} of memory",
        Stop.OUTPUT: f"printed more than {size(limits.output)} of messages",
        Stop.DISK: f"wrote {_too_many_files(limits)}",
        Stop.PROCESSES: f"had {_too_many_tasks(limits)}",
    }.get(stop, f"took more than {count(limits.time, 'second')}")
    return f"The build {what}, so it was stopped."


def explain_refusal(run: Run, limits: Limits) -> list[Finding]:
    """What the kernel refuses, a program sees as an ordinary error, and may fail of."""
    said = run.stderr[-4000:]
    if re.search(_NO_TASK, said):
        return [
            Finding(FindingKind.PROCESS_LIMIT, f"A program may not have {_too_many_tasks(limits)}.")
        ]
    if re.search(_NO_ROOM, said):
        return [
            Finding(FindingKind.DISK_LIMIT, f"A program may not write {_too_many_files(limits)}.")
        ]
    for pattern, reason in _OUT_OF_BOUNDS.items():
        if run.confined and re.search(pattern, said):
            return [
                Finding(
                    FindingKind.CONFINED, f"A program is kept apart from the computer: {reason}"
                )
            ]
    return []


def _too_many_files(limits: Limits) -> str:
    return f"more than {size(limits.disk)} to files, or more than {count(MOST_FILES, 'file')}"


def _too_many_tasks(limits: Limits) -> str:
    kinds = "process or thread" if limits.processes == 1 else "processes and threads"
    return f"more than {limits.processes:,} {kinds} running at once"
