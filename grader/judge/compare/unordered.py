"""The `unordered` mode: the same lines, in any order."""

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
        missing = _first_surplus(wanted, trimmed_lines(actual), equality)
        extra = _first_surplus(trimmed_lines(actual), wanted, equality)
    else:
        found = list(islice(trimmed_lines(actual), 2 * len(wanted) + 1))
        missing, extra = _pair_within_tolerance(wanted, found, equality)
    return Mismatch(missing, extra) if missing or extra else None


def _first_surplus(lines: Iterable[Unit], stock: Iterable[Unit], equality: Equality) -> Unit | None:
    left = Counter(equality.fold(line.key) for line in stock)
    for line in lines:
        key = equality.fold(line.key)
        if not left[key]:
            return line
        left[key] -= 1
    return None


def _pair_within_tolerance(
    wanted: list[Unit], found: list[Unit], equality: Equality
) -> tuple[Unit | None, Unit | None]:
    """A line that is missing, or else one that is left over."""
    by_wording: defaultdict[tuple[str, ...], tuple[list[Unit], list[Unit]]]
    by_wording = defaultdict(lambda: ([], []))
    for side, lines in enumerate((wanted, found)):
        for line in sorted(lines, key=_values):
            by_wording[tuple(split_numbers(equality.fold(line.key))[::2])][side].append(line)
    extra = None
    for these, those in by_wording.values():
        # Sorting pairs nearly all lines; near-ties between rows of numbers take a search.
        partners = {
            place: place
            for place, (one, other) in enumerate(zip(these, those, strict=False))
            if equality.same(one.key, other.key)
        }
        for place in [place for place in range(len(these)) if place not in partners]:
            if not _find_partner(place, these, those, partners, equality):
                return these[place], None
        extra = extra or next((line for at, line in enumerate(those) if at not in partners), None)
    return None, extra


def _values(line: Unit) -> list[Decimal]:
    return [number for number in map(value, split_numbers(line.key)[1::2]) if number.is_finite()]


def _find_partner(
    start: int, wanted: list[Unit], found: list[Unit], partners: dict[int, int], equality: Equality
) -> bool:
    """Pair one more wanted line, moving others along if need be (an augmenting path).

    `partners` maps places in `found` to places in `wanted`.
    """
    reached_from: dict[int, tuple[int, int | None]] = {}
    queue: deque[tuple[int, int | None]] = deque([(start, None)])
    while queue:
        seeker, held = queue.popleft()
        for distance in range(max(seeker + 1, len(found) - seeker)):
            for place in {seeker - distance, seeker + distance}:
                if not 0 <= place < len(found) or place in reached_from:
                    continue
                if not equality.same(wanted[seeker].key, found[place].key):
                    continue
                reached_from[place] = (seeker, held)
                if place in partners:
                    queue.append((partners[place], place))
                    continue
                step: int | None = place
                while step is not None:
                    partners[step], step = reached_from[step]
                return True
    return False


def _heeded(_expected: str, text: str) -> Iterable[Unit]:
    return trimmed_lines(text)


MODES = (Mode("unordered", "The same lines must be there, in any order.", _unordered, _heeded),)
