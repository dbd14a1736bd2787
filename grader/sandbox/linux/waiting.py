"""What a program is waiting for, from the system calls that its threads are in."""

import ctypes
import os

from grader.sandbox.interaction import State
from grader.sandbox.linux import proc, syscalls
from grader.sandbox.linux.proc import Process

_READS, _SLEEPS = ("read", "readv", "splice"), ("nanosleep", "clock_nanosleep")
# Where each has its timeout: in milliseconds, with -1 for none, or behind a pointer.
_MILLISECONDS = {"poll": 2, "epoll_wait": 3, "epoll_pwait": 3}
_POINTERS = {"ppoll": 2, "select": 4, "pselect6": 4}


def state_of(members: list[Process], keyboard: int) -> State:
    if not members or any(map(proc.is_runnable, members)):
        return State.BUSY
    try:
        given = os.fstat(keyboard)
        states = {_state(p.pid, thread, given) for p in members for thread in proc.threads_of(p)}
    except OSError:  # Some kernels do not tell, and a thread may just have ended.
        return State.UNKNOWN
    ranked = (State.BUSY, State.ASLEEP, State.READING)
    return next((state for state in ranked if state in states), State.ASLEEP)


def _state(pid: int, thread: int, keyboard: os.stat_result) -> State | None:
    number, *words = proc.current_call(pid, thread).split() or ["running"]
    if number == "running":
        return State.BUSY
    call, arguments = syscalls.NAMES.get(int(number)), [int(word, 16) for word in words]
    if call in _READS:
        is_input = os.path.samestat(os.stat(f"/proc/{pid}/fd/{arguments[0]}"), keyboard)
        return State.READING if is_input else None
    if thread != pid:  # A runtime's own threads sleep and poll all the time.
        return None
    if call in _MILLISECONDS:
        is_timed = ctypes.c_int(arguments[_MILLISECONDS[call]]).value >= 0
        return State.ASLEEP if is_timed else State.READING
    if call in _POINTERS:
        return State.ASLEEP if arguments[_POINTERS[call]] else State.READING
    return State.ASLEEP if call in _SLEEPS else None
