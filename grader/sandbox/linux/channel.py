"""This module sends pickled messages between the grader and a supervisor.

Unpickling is safe here, because no confined program can reach the pipes.
"""

import pickle
from collections.abc import Callable
from typing import IO, Any


def send(stream: IO[bytes], message: object) -> None:
    """Write one message, with its length in front."""
    body = pickle.dumps(message)
    stream.write(len(body).to_bytes(8))
    stream.write(body)
    stream.flush()


def receive(stream: IO[bytes], make_room: Callable[[int], None] = lambda _length: None) -> Any:
    """Read one message, or raise EOFError. `make_room` gets the length before the body is read."""
    length = int.from_bytes(stream.read(8))
    make_room(length)
    body = stream.read(length)
    if not length or len(body) < length:
        raise EOFError
    return pickle.loads(body)
