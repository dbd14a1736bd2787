"""This module defines the `unordered` mode, which accepts the same lines in any order."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

from grader.judge.compare.equality import Equality, split_numbers, value
from grader.judge.compare.linewise import trimmed_lines
from grader.judge.compare.mode import Mismatch, Mode, Unit


def _unordered(expected: str, actual: str, equality: Equality) -> Mismatch | None:
    if expected == actual:
        return None
    wanted = list(trimmed_lines(expected))
    if equality.tolerance is None:
        missing = _first_unmatched(wanted, trimmed_lines(actual), equality)
        extra = _first_unmatched(trimmed_lines(actual), wanted, equality)
    else:
        found = list(islice(trimmed_lines(actual), 2 * len(wanted) + 1))
        missing, extra = _pair_within_tolerance(wanted, found, equality)
    return Mismatch(missing, extra) if missing or extra else None


def _first_unmatched(
    lines: Iterable[Unit], available: Iterable[Unit], equality: Equality
) -> Unit | None:
    remaining = Counter(equality.fold(line.key) for line in available)
    for line in lines:
        key = equality.fold(line.key)
        if not remaining[key]:
            return line
        remaining[key] -= 1
    return None


def _pair_within_tolerance(
    wanted: list[Unit], found: list[Unit], equality: Equality
) -> tuple[Unit | None, Unit | None]:
    """Return `(missing line, None)` or `(None, extra line)`. Both are None if all lines pair up."""
    by_wording: defaultdict[tuple[str, ...], tuple[list[Unit], list[Unit]]]
    by_wording = defaultdict(lambda: ([], []))
    for side, lines in enumerate((wanted, found)):
        for line in sorted(lines, key=_numbers_in):
            by_wording[tuple(split_numbers(equality.fold(line.key))[::2])][side].append(line)
    extra = None
    for expected_lines, actual_lines in by_wording.values():
        # Sorting pairs up nearly all lines. Only rows with very close numbers need a search.
        partners = {
            index: index
            for index, (one, other) in enumerate(zip(expected_lines, actual_lines, strict=False))
            if equality.same(one.key, other.key)
        }
        for index in [index for index in range(len(expected_lines)) if index not in partners]:
            if not _find_partner(index, expected_lines, actual_lines, partners, equality):
                return expected_lines[index], None
        extra = extra or next(
            (line for index, line in enumerate(actual_lines) if index not in partners), None
        )
    return None, extra


def _numbers_in(line: Unit) -> list[Decimal]:
    return [number for number in map(value, split_numbers(line.key)[1::2]) if number.is_finite()]


def _find_partner(
    start: int, wanted: list[Unit], found: list[Unit], partners: dict[int, int], equality: Equality
) -> bool:
    """Pair one more wanted line, changing other pairs if needed (an augmenting path).

    `partners` maps indexes in `found` to indexes in `wanted`. Return False if there is no way.
    """
    reached_from: dict[int, tuple[int, int | None]] = {}
    queue: deque[tuple[int, int | None]] = deque([(start, None)])
    while queue:
        wanted_index, old_partner = queue.popleft()
        for distance in range(max(wanted_index + 1, len(found) - wanted_index)):
            for index in {wanted_index - distance, wanted_index + distance}:
                if not 0 <= index < len(found) or index in reached_from:
                    continue
                if not equality.same(wanted[wanted_index].key, found[index].key):
                    continue
                reached_from[index] = (wanted_index, old_partner)
                if index in partners:
                    queue.append((partners[index], index))
                    continue
                step: int | None = index
                while step is not None:
                    partners[step], step = reached_from[step]
                return True
    return False


def _significant_lines(_expected: str, text: str) -> Iterable[Unit]:
    return trimmed_lines(text)


MODES = (
    Mode(
        "unordered",
        "The same lines must be there, in any order.",
        _unordered,
        significant_units=_significant_lines,
    ),
)
