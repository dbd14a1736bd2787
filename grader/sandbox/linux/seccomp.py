"""This module compiles rules into a seccomp filter, and installs it."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable
from typing import NamedTuple

from grader.sandbox.linux import syscalls
from grader.sandbox.linux.dedicated_thread import DedicatedThread

ASK = 0x7FC00000  # The call waits for the supervisor's answer.
_ALLOW, _KILL, _FAIL = 0x7FFF0000, 0x80000000, 0x00050000
_LOAD, _AND, _IF_EQUAL, _IF_GREATER, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_SET_FILTER, _KEEP_SPEED, _NEW_LISTENER = 1, 4, 8
_WORD = 0xFFFFFFFF


class Condition(NamedTuple):
    """A `Condition` compares one 32-bit half of a system call's argument with a value.

    For an argument of type int, the kernel reads only the lower half.
    """

    argument: int
    value: int
    equal: bool = True
    mask: int = _WORD
    upper_half: bool = False


class Rule(NamedTuple):
    """A `Rule` gives the action for some system calls, if all its conditions hold.

    The first rule that matches decides. A call that matches no rule is allowed.
    """

    calls: str  # names, with spaces between
    action: int
    conditions: tuple[Condition, ...] = ()


def fail(number: int) -> int:
    """Return the action that makes a call fail with this error number."""
    return _FAIL | number


def _instruction(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value & _WORD)


def _compile(rules: Iterable[Rule]) -> list[bytes]:
    program = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, syscalls.ARCHITECTURE, if_true=1),
        _instruction(_RETURN, _KILL),
        _instruction(_LOAD, _NUMBER),
        _instruction(_IF_GREATER, syscalls.NEWEST_KNOWN, if_false=1),
        _instruction(_RETURN, fail(errno.ENOSYS)),
    ]
    for rule in rules:
        body = [_instruction(_RETURN, rule.action)]
        for condition in reversed(rule.conditions):
            jumps = (0, len(body)) if condition.equal else (len(body), 0)
            body[:0] = [
                _instruction(_LOAD, _ARGUMENTS + 8 * condition.argument + 4 * condition.upper_half),
                _instruction(_AND, condition.mask),
                _instruction(_IF_EQUAL, condition.value, *jumps),
            ]
        body += [_instruction(_LOAD, _NUMBER)] if rule.conditions else []
        for name in rule.calls.split():
            if syscalls.TABLE[name] and name in syscalls.NUMBERS:  # A misspelt name must not pass.
                program += [_instruction(_IF_EQUAL, syscalls.NUMBERS[name], 0, len(body)), *body]
    return [*program, _instruction(_RETURN, _ALLOW)]


def install(rules: list[Rule]) -> int | None:
    """Install a filter for this thread and all that it starts.

    Return the descriptor on which `ASK` calls arrive, or None if no rule has that action.
    """
    program = _compile(rules)
    code = ctypes.create_string_buffer(b"".join(program))
    asks = any(rule.action == ASK for rule in rules)
    flags = _NEW_LISTENER if asks else 0
    syscalls.forbid_new_privileges()
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    try:
        # Without _KEEP_SPEED, older kernels slow a filtered program down, which would count against
        # its time limit.
        listener = syscalls.syscall("seccomp", _SET_FILTER, flags | _KEEP_SPEED, header)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        # gVisor, and Linux before 4.17, reject that flag.
        listener = syscalls.syscall("seccomp", _SET_FILTER, flags, header)
    return listener if asks else None


def accepts(rules: list[Rule]) -> bool:
    """Return True if the kernel accepts these rules. They are tried on a temporary thread."""
    thread = DedicatedThread()
    try:
        listener = thread.call(lambda: install(rules))
    except OSError:
        return False
    finally:
        thread.end()
    if listener is not None:
        os.close(listener)
    return True
