"""Typing into a program while it runs, from a script or from another program."""

import copy
import socket
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto
from functools import partial

from msgspec.structs import replace

from grader.sandbox.capture import Capture
from grader.sandbox.input_pipe import InputPipe
from grader.sandbox.link import Link
from grader.sandbox.protocol import Job, Run, Script, Stop, Typed

_SOON, _LATER = 0.0003, 0.01  # seconds between two looks at the program
_SURE = 0.03  # A look at several threads is not taken in one instant, so it is repeated.
_BUSY_FOR_LONG, _GRACE, _ASLEEP_FOR_LONG = 0.25, 0.2, 1.0
_MOST_TURNS, _LONGEST_TURN = 200, 4096


class State(Enum):
    BUSY = auto()
    READING = auto()  # It can go on only when it gets input.
    ASLEEP = auto()
    UNKNOWN = auto()


# Returns the program's state, having then captured all that it printed before.
Look = Callable[[], State]


class Interaction(ABC):
    def __init__(self, keyboard: InputPipe, output: Capture, most_turns: int | None) -> None:
        self.keyboard, self._output = keyboard, output
        self._typed: deque[Typed] = deque(maxlen=most_turns)
        self._turns = self._heard = 0
        self._state, self._since = State.BUSY, time.monotonic()
        self._pause, self._due = _SOON, 0.0
        self.sources: list[int] = []  # what else to wake for
        self.waits_for_peer = False

    @abstractmethod
    def step(self, look: Look) -> Stop | None: ...

    def due_in(self) -> float:
        return max(0.0, self._due - time.monotonic())

    def conclude(self, run: Run) -> Run:
        typed = tuple(self._typed)
        left_out = self._turns - len(typed)
        return replace(run, typed=typed, turns_left_out=left_out, saw_end=self.keyboard.has_ended)

    def _observe(self, look: Look) -> float:
        """Return for how long the program has been in its state, with nothing said."""
        has_input = self.keyboard.unread()
        state, now = look(), time.monotonic()
        state = State.BUSY if has_input and state is State.READING else state
        if state is not self._state or self._output.length > self._heard:
            self._state, self._since = state, now
        self._due, self._pause = now + self._pause, min(2 * self._pause, _LATER)
        return now - self._since

    def _type(self, text: bytes) -> None:
        self.keyboard.type(text)
        self._typed.append(Typed(self._heard, text[:_LONGEST_TURN]))
        self._turns += 1
        self._state, self._since = State.BUSY, time.monotonic()


class _Scripted(Interaction):
    """A line is typed once the script has seen what it expects, and the program has paused."""

    def __init__(self, keyboard: InputPipe, output: Capture, script: Script) -> None:
        super().__init__(keyboard, output, most_turns=None)
        self._script, self._asked_at = copy.deepcopy(script), time.monotonic()
        self._has_news = True

    def step(self, look: Look) -> Stop | None:
        if self.due_in():
            return None
        if self.keyboard.has_ended:
            self.keyboard.end()
            self._due = time.monotonic() + _LATER
            return None
        self.keyboard.flush()
        lasted = self._observe(look)
        self._has_news |= self._output.length > self._heard
        self._heard = self._output.length
        is_working = time.monotonic() - self._asked_at < _BUSY_FOR_LONG
        if self.keyboard.unread() or (self._state is State.BUSY and is_working):
            return None
        if not self._has_news:
            return Stop.INPUT if self._state is State.READING and lasted > _SURE else None
        line = self._script.next_line(self._output.part(0, self._heard))
        self._has_news, self._asked_at = line is not None, time.monotonic()
        if line is not None:
            self._type(line)
            self._pause, self._due = _SOON, self._asked_at + _SOON
        if line == b"":
            self.keyboard.end()
        return None

    def conclude(self, run: Run) -> Run:
        if self._typed and 0 < len(self._typed[-1].text) <= self.keyboard.unread():
            self._typed.pop()
            self._turns -= 1
        return super().conclude(run)


class _Linked(Interaction):
    """Each program's output is the other's input."""

    def __init__(self, keyboard: InputPipe, output: Capture, link: Link, job: Job) -> None:
        super().__init__(keyboard, output, _MOST_TURNS)
        self._link, self._approval, self._pause = link, job.approval, _LATER
        self._answered_at = 0.0
        self.sources = [link.fileno()]

    def step(self, look: Look) -> Stop | None:
        link = self._link
        lasted = None if self.due_in() else self._observe(look)
        self._pass_on()
        if text := link.receive():
            self._type(text)
            self._answered_at, lasted = time.monotonic(), None
        self.keyboard.flush()
        if link.has_ended:
            return self._after_peer(lasted or 0)
        is_lively = self._state is State.UNKNOWN and time.monotonic() - self._answered_at < _GRACE
        self.waits_for_peer = is_lively or self._state in (State.BUSY, State.READING)
        if self._state is State.READING and (lasted or 0) > _SURE:
            link.announce_reading()
            if link.peer_is_reading and self._approval is None:
                return Stop.INPUT
        return None

    def _pass_on(self) -> None:
        length = self._output.length
        self._link.send(self._output.part(self._heard, length))
        self._heard = length

    def _after_peer(self, lasted: float) -> Stop | None:
        """A referee learns of the end only when it asks for more, which tells who failed first."""
        self.sources, self.waits_for_peer = [], False
        if self._approval is None and not self._link.peer_approves:
            return Stop.PEER
        patience = {State.READING: 0.0, State.UNKNOWN: _GRACE, State.ASLEEP: _ASLEEP_FOR_LONG}
        has_asked = lasted > patience.get(self._state, lasted)
        if not self.keyboard.held and (has_asked or self._approval is None):
            self.keyboard.end()
        return None

    def conclude(self, run: Run) -> Run:
        self._pass_on()
        self._link.finish(approves=run.stop is None and run.status == self._approval)
        return super().conclude(run)


def open_interaction(
    job: Job, output: Capture, connection: socket.socket | None, stack: ExitStack
) -> Interaction | None:
    keyboard = partial(InputPipe, job.terminal, stack)
    if connection:
        return _Linked(keyboard(), output, Link(connection), job)
    return _Scripted(keyboard(), output, job.script) if job.script else None
