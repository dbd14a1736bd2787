"""This module tells what a program is waiting for, from its threads' current system calls."""

import ctypes
import os

from grader.sandbox.interaction import State
from grader.sandbox.linux import proc, syscalls
from grader.sandbox.linux.proc import Process

_READS, _SLEEPS = ("read", "readv", "splice"), ("nanosleep", "clock_nanosleep")
# The index of each call's timeout argument. It is in milliseconds (-1 for none), or is a pointer.
_MILLISECONDS = {"poll": 2, "epoll_wait": 3, "epoll_pwait": 3}
_POINTERS = {"ppoll": 2, "select": 4, "pselect6": 4}


def state_of(members: list[Process], input_fd: int) -> State:
    """Return whether the program is busy, asleep, or blocked on reading from `input_fd`."""
    if not members or any(map(proc.is_runnable, members)):
        return State.BUSY
    try:
        input_status = os.fstat(input_fd)
        states = {
            _thread_state(p.pid, thread, input_status)
            for p in members
            for thread in proc.threads_of(p)
        }
    except OSError:  # Some kernels do not tell, and a thread may just have ended.
        return State.UNKNOWN
    ranked = (State.BUSY, State.ASLEEP, State.READING)
    return next((state for state in ranked if state in states), State.ASLEEP)


def _thread_state(pid: int, thread: int, input_status: os.stat_result) -> State | None:
    number, *words = proc.current_call(pid, thread).split() or ["running"]
    if number == "running":
        return State.BUSY
    call, arguments = syscalls.NAMES.get(int(number)), [int(word, 16) for word in words]
    if call in _READS:
        is_input = os.path.samestat(os.stat(f"/proc/{pid}/fd/{arguments[0]}"), input_status)
        return State.READING if is_input else None
    if thread != pid:  # A runtime's own threads sleep and poll all the time.
        return None
    if call in _MILLISECONDS:
        is_timed = ctypes.c_int(arguments[_MILLISECONDS[call]]).value >= 0
        return State.ASLEEP if is_timed else State.READING
    if call in _POINTERS:
        return State.ASLEEP if arguments[_POINTERS[call]] else State.READING
    return State.ASLEEP if call in _SLEEPS else None
