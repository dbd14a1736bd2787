"""The messages between the grader and a supervisor process."""

from enum import StrEnum
from typing import IO

from msgspec import Struct, msgpack


class Stop(StrEnum):
    """The limit that a program passed."""

    CPU = "cpu"
    WAITING = "waiting"
    MEMORY = "memory"
    OUTPUT = "output"


class Job(Struct, frozen=True):
    command: tuple[bytes, ...]
    folder: bytes
    env: dict[bytes, bytes]
    stdin: bytes
    cpu: float
    waiting: float  # seconds that it may spend neither computing nor queueing for a core
    memory: int
    output: int
    endless_input: bool = False  # after `stdin`, reading blocks instead of reaching the end


class Run(Struct, frozen=True, tag=True):
    stdout: bytes
    stderr: bytes
    status: int  # minus the signal's number, if one ended it
    cpu: float
    stop: Stop | None = None


class NotStarted(Struct, frozen=True, tag=True):
    reason: str


def send(stream: IO[bytes], message: Struct) -> None:
    body = msgpack.encode(message)
    stream.write(len(body).to_bytes(8))
    stream.write(body)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    length = int.from_bytes(stream.read(8))
    body = stream.read(length)
    if not length or len(body) < length:
        raise EOFError
    return body
