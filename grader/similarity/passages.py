"""This module finds the passages that two submissions share, in whatever order they have them."""

from collections import defaultdict
from collections.abc import Iterator

from grader.core.similar import Lines, Passage
from grader.similarity.normalize import Stream

_SHORTEST = 10  # tokens
_MOST_REPEATS = 30  # A run that occurs more often, as in a table of numbers, would take too long.


def shared_passages(one: Stream, other: Stream, ignored: bytes) -> list[Passage]:
    """Return the passages in the order of `one`, whose tokens `ignored` has the flags for.

    Longer passages are taken first, and no token is in two.
    """
    taken, taken_there, found = bytearray(ignored), bytearray(len(other.tokens)), []
    for length, start, there in sorted(_matches(one, other), key=lambda match: -match[0]):
        free = "".join(
            " " if taken[start + n] or taken_there[there + n] else "x" for n in range(length)
        )
        offset = 0
        for piece in free.split(" "):
            if (size := len(piece)) >= _SHORTEST:
                first, second = start + offset, there + offset
                taken[first : first + size] = taken_there[second : second + size] = b"\1" * size
                found.append(Passage(_lines(one, first, size), _lines(other, second, size)))
            offset += size + 1
    return sorted(found)


def _matches(one: Stream, other: Stream) -> Iterator[tuple[int, int, int]]:
    """Yield the length and both starts of each match that cannot be made longer."""
    runs, runs_there = one.runs(_SHORTEST), other.runs(_SHORTEST)
    starts: defaultdict[int, list[int]] = defaultdict(list)
    for there, run in enumerate(runs_there):
        starts[run].append(there)
    for start, run in enumerate(runs):
        for there in starts.get(run, ())[:_MOST_REPEATS]:
            if start and there and runs[start - 1] == runs_there[there - 1]:
                continue
            end, room = 1, min(len(runs) - start, len(runs_there) - there)
            while end < room and runs[start + end] == runs_there[there + end]:
                end += 1
            yield end + _SHORTEST - 1, start, there


def _lines(stream: Stream, start: int, size: int) -> Lines:
    last = start + size - 1
    return Lines(
        (stream.files[start], stream.lines[start]), (stream.files[last], stream.lines[last])
    )
