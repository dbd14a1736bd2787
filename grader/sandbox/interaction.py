"""This module types into a program while it runs, from a script or from another program."""

import copy
import socket
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto

from msgspec.structs import replace

from grader.sandbox.capture import Capture
from grader.sandbox.input_pipe import InputPipe
from grader.sandbox.link import Link
from grader.sandbox.protocol import Job, Run, Script, Stop, Typed

_MIN_PAUSE, _MAX_PAUSE = 0.0003, 0.01  # seconds between two polls of the program's state
# Threads are polled one after another, so a state must last this long to be trusted.
_SETTLE_TIME = 0.03
_BUSY_FOR_LONG, _GRACE, _ASLEEP_FOR_LONG = 0.25, 0.2, 1.0
_MAX_TURNS, _MAX_TURN_BYTES = 200, 4096


class State(Enum):
    """A `State` says what a running program is doing."""

    BUSY = auto()
    READING = auto()  # The program can go on only when it gets input.
    ASLEEP = auto()
    UNKNOWN = auto()


# This returns the program's state, after capturing all that the program has printed so far.
PollState = Callable[[], State]


class Interaction(ABC):
    """An `Interaction` decides what to type into a running program, and when."""

    def __init__(self, input_pipe: InputPipe, output: Capture, max_turns: int | None) -> None:
        self.input_pipe, self._output = input_pipe, output
        self._typed: deque[Typed] = deque(maxlen=max_turns)
        self._turns = 0
        self._seen_bytes = 0  # bytes of stdout that have been handled
        self._state, self._state_since = State.BUSY, time.monotonic()
        self._pause, self._next_poll = _MIN_PAUSE, 0.0
        self.sources: list[int] = []  # further descriptors that should wake the runner
        self.waits_for_peer = False

    @abstractmethod
    def step(self, poll_state: PollState) -> Stop | None:
        """Type whatever is due. Return the reason to stop the program, if there is one."""

    def seconds_until_due(self) -> float:
        """Return the seconds until the program's state should be polled again."""
        return max(0.0, self._next_poll - time.monotonic())

    def conclude(self, run: Run) -> Run:
        """Return the finished run, with what was typed added to it."""
        typed = tuple(self._typed)
        left_out = self._turns - len(typed)
        saw_end = self.input_pipe.has_ended and run.stop is not Stop.INPUT
        return replace(run, typed=typed, turns_left_out=left_out, saw_end_of_input=saw_end)

    def _observe(self, poll_state: PollState) -> float:
        """Poll the program. Return how long it has been in its state without printing."""
        has_input = self.input_pipe.unread()
        state, now = poll_state(), time.monotonic()
        state = State.BUSY if has_input and state is State.READING else state
        if state is not self._state or self._output.stdout_length > self._seen_bytes:
            self._state, self._state_since = state, now
        self._next_poll, self._pause = now + self._pause, min(2 * self._pause, _MAX_PAUSE)
        return now - self._state_since

    def _type(self, text: bytes) -> None:
        self.input_pipe.type(text)
        self._typed.append(Typed(self._seen_bytes, text[:_MAX_TURN_BYTES]))
        self._turns += 1
        self._state, self._state_since = State.BUSY, time.monotonic()


class _ScriptInteraction(Interaction):
    """This interaction types a line once the expected output is there and the program pauses."""

    def __init__(self, input_pipe: InputPipe, output: Capture, script: Script) -> None:
        super().__init__(input_pipe, output, max_turns=None)
        self._script, self._asked_at = copy.deepcopy(script), time.monotonic()
        self._has_news_for_script = True

    def step(self, poll_state: PollState) -> Stop | None:
        if self.seconds_until_due():
            return None
        if self.input_pipe.has_ended:
            self.input_pipe.end()
            self._next_poll = time.monotonic() + _MAX_PAUSE
            return None
        self.input_pipe.flush()
        quiet_for = self._observe(poll_state)
        self._has_news_for_script |= self._output.stdout_length > self._seen_bytes
        self._seen_bytes = self._output.stdout_length
        is_working = time.monotonic() - self._asked_at < _BUSY_FOR_LONG
        if self.input_pipe.unread() or (self._state is State.BUSY and is_working):
            return None
        if not self._has_news_for_script:
            return Stop.INPUT if self._state is State.READING and quiet_for > _SETTLE_TIME else None
        line = self._script.next_line(self._output.read_stdout(0, self._seen_bytes))
        self._has_news_for_script, self._asked_at = line is not None, time.monotonic()
        if line is not None:
            self._type(line)
            self._pause, self._next_poll = _MIN_PAUSE, self._asked_at + _MIN_PAUSE
        if line == b"":
            self.input_pipe.end()
        return None

    def conclude(self, run: Run) -> Run:
        """Return the finished run, with only those lines that the program began to read."""
        unread = 0 if run.stop is Stop.INPUT else self.input_pipe.left_over()
        while self._typed and max(1, len(self._typed[-1].text)) <= unread:
            unread -= len(self._typed.pop().text)
            self._turns -= 1
            self.input_pipe.has_ended = False
        return super().conclude(run)


class _PeerInteraction(Interaction):
    """This interaction passes each of two programs' output to the other as input."""

    def __init__(self, input_pipe: InputPipe, output: Capture, link: Link, job: Job) -> None:
        super().__init__(input_pipe, output, max_turns=_MAX_TURNS)
        self._link, self._approval, self._pause = link, job.approval, _MAX_PAUSE
        self._answered_at = 0.0
        self.sources = [link.fileno()]

    def step(self, poll_state: PollState) -> Stop | None:
        link = self._link
        quiet_for = None if self.seconds_until_due() else self._observe(poll_state)
        self._forward_output()
        if text := link.receive():
            self._type(text)
            self._answered_at, quiet_for = time.monotonic(), None
        self.input_pipe.flush()
        if link.has_ended:
            return self._handle_peer_end(quiet_for or 0)
        may_be_active = (
            self._state is State.UNKNOWN and time.monotonic() - self._answered_at < _GRACE
        )
        self.waits_for_peer = may_be_active or self._state in (State.BUSY, State.READING)
        if self._state is State.READING and (quiet_for or 0) > _SETTLE_TIME:
            link.announce_reading()
            if link.peer_is_reading and self._approval is None:
                return Stop.INPUT
        return None

    def _forward_output(self) -> None:
        length = self._output.stdout_length
        self._link.send(self._output.read_stdout(self._seen_bytes, length))
        self._seen_bytes = length

    def _handle_peer_end(self, quiet_for: float) -> Stop | None:
        """Stop the program, or end its input, once its peer has ended.

        An interactor gets the end of its input only when it asks for more. That shows which of the
        two programs failed first.
        """
        self.sources, self.waits_for_peer = [], False
        if self._approval is None and not self._link.peer_approves:
            return Stop.PEER
        min_quiet = {State.READING: 0.0, State.UNKNOWN: _GRACE, State.ASLEEP: _ASLEEP_FOR_LONG}
        has_asked = quiet_for > min_quiet.get(self._state, quiet_for)
        if not self.input_pipe.pending and (has_asked or self._approval is None):
            self.input_pipe.end()
        return None

    def conclude(self, run: Run) -> Run:
        self._forward_output()
        self._link.finish(approves=run.stop is None and run.status == self._approval)
        return super().conclude(run)


def open_interaction(
    job: Job, output: Capture, connection: socket.socket | None, stack: ExitStack
) -> Interaction | None:
    """Return the interaction with the job's peer or script, or None if it has neither."""
    if connection:
        return _PeerInteraction(InputPipe(job.terminal, stack), output, Link(connection), job)
    if job.script:
        return _ScriptInteraction(InputPipe(job.terminal, stack), output, job.script)
    return None
