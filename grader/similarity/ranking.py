"""This module scores every pair of submissions by the short runs of tokens that they share.

A pair's score is the share of the smaller submission's runs that the other has too. A run counts
for less the more students have it. Runs inside starter code, or inside a long passage that much of
the class has, do not count at all.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from grader.similarity.normalize import Stream

_SHORT_RUNS, _STARTER_RUN, _LONG_RUN = (2, 3), 6, 25  # tokens
_MUCH_OF_THE_CLASS, _FEWEST_HOLDERS = 0.4, 4
_NEARLY_EQUAL = 0.9
_FULL_WEIGHT = 8
_SMALLEST_CLASS = 6  # In a smaller one, even what everybody has may be a copy.
# A few runs are alike by chance: those of a tiny program, or what is left of a large one.
_FEWEST_RUNS, _FEWEST_LEFT = 20, 50
STARTER, COMMON = 1, 2  # why a token is ignored


class Pair(NamedTuple):
    """A `Pair` holds a score from 0 to 1, and the indexes of two submissions."""

    score: float
    one: int
    other: int


def ignored_tokens(streams: Sequence[Stream], given: Stream) -> list[bytes]:
    """Return a flag for each token of each stream: STARTER, COMMON, or 0 if it counts."""
    votes = _votes(streams)
    holders = Counter(run for stream in streams for run in set(stream.runs(_LONG_RUN)))
    support: defaultdict[int, float] = defaultdict(float)
    for stream, vote in zip(streams, votes, strict=True):
        for run in set(stream.runs(_LONG_RUN)):
            if holders[run] >= _FEWEST_HOLDERS:
                support[run] += vote
    enough = _MUCH_OF_THE_CLASS * sum(votes)
    common = {run for run, total in support.items() if total > enough}
    flags = [bytearray(len(stream.tokens)) for stream in streams]
    starter = set(given.runs(_STARTER_RUN))
    for flag, length, runs in ((COMMON, _LONG_RUN, common), (STARTER, _STARTER_RUN, starter)):
        for stream, own in zip(streams, flags, strict=True) if runs else ():
            for start, run in enumerate(stream.runs(length)):
                if run in runs:
                    own[start : start + length] = bytes([flag]) * length
    return list(map(bytes, flags))


def _votes(streams: Sequence[Stream]) -> list[float]:
    """Give one vote to each set of nearly equal submissions, so that many copies cannot hide."""
    runs = [set(stream.runs(max(_SHORT_RUNS))) for stream in streams]
    bits = _bitsets(runs, (run for run, holders in _holders(runs).items() if holders > 1))
    equals = [1] * len(streams)
    for one, other in combinations(range(len(streams)), 2):
        size = (len(runs[one]) + len(runs[other])) / 2
        if (bits[one] & bits[other]).bit_count() >= _NEARLY_EQUAL * size:
            equals[one] += 1
            equals[other] += 1
    return [1 / number for number in equals]


def ranked_pairs(
    streams: Sequence[Stream], ignored: Sequence[bytes], current: int, most: int
) -> list[Pair]:
    """Return the `most` pairs that are most alike. One of each is among the first `current`."""
    runs = list(map(_counted_runs, streams, ignored))
    # Common code says who has a run too, or a slight variant of that code would look rare.
    only_starter = (flags.replace(bytes([COMMON]), b"\0") for flags in ignored)
    holders = _holders(map(_counted_runs, streams, only_starter))
    total = max(len(streams), _SMALLEST_CLASS)
    weights = {
        run: min(_FULL_WEIGHT, round(_FULL_WEIGHT * (total - number) / (total - 2)))
        for run, number in holders.items()
    }
    sizes = [sum(map(weights.__getitem__, each)) for each in runs]
    typical = int(median(sizes))
    least = (min(_FEWEST_LEFT, _FEWEST_RUNS + flags.count(COMMON)) for flags in ignored)
    sizes = [
        max(size, floor * _FULL_WEIGHT, typical // 2)
        for size, floor in zip(sizes, least, strict=True)
    ]
    # As bits of one number for each weight, two sets of runs are compared in a few steps.
    tiers = [
        (weight, _bitsets(runs, (r for r in holders if weights[r] == weight and holders[r] > 1)))
        for weight in range(1, _FULL_WEIGHT + 1)
    ]

    def pairs() -> Iterator[Pair]:
        for one in range(current):
            own = [(weight, bits[one], bits) for weight, bits in tiers if bits[one]]
            for other in range(one + 1, len(streams)):
                shared = sum(
                    weight * (mine & bits[other]).bit_count() for weight, mine, bits in own
                )
                yield Pair(shared / min(sizes[one], sizes[other]), one, other)

    # In a tie, two of the same size come before one that is only a part of the other.
    return heapq.nlargest(most, pairs(), lambda p: (p.score, -abs(sizes[p.one] - sizes[p.other])))


def _counted_runs(stream: Stream, ignored: bytes) -> set[int]:
    return {
        run
        for length in _SHORT_RUNS
        for start, run in enumerate(stream.runs(length))
        if not any(ignored[start : start + length])
    }


def _holders(runs: Iterable[set[int]]) -> Counter[int]:
    return Counter(run for each in runs for run in each)


def _bitsets(runs: Sequence[set[int]], wanted: Iterable[int]) -> list[int]:
    """Return a number for each set, with one bit for each of the wanted runs that it has."""
    position = {run: index for index, run in enumerate(wanted)}
    numbers = []
    for each in runs:
        bits = bytearray(len(position) // 8 + 1)
        for run in position.keys() & each:
            bits[position[run] >> 3] |= 1 << (position[run] & 7)
        numbers.append(int.from_bytes(bits))
    return numbers
