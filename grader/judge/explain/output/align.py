"""This module aligns the actual output with the expected one: first lines, then their tokens.

`rapidfuzz` is imported inside the functions that use it, because it is slow to load and a passing
run never needs it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, zip_longest

from grader.judge.explain.output.near_matches import (
    is_misspelling,
    is_respaced,
    is_same_number,
    squashed,
)
from grader.judge.explain.output.tokens import Shape, Tokens, is_prose, keys

Pair = tuple[Tokens, Tokens]  # expected and actual; one may be empty
_MOST_SEARCHED = 900  # lines times lines, or tokens times tokens
_NEVER = 1 << 60
_MOSTLY = 0.7
_ENDS_A_PROMPT = frozenset("?:>")


def pair_lines(wanted: list[Tokens], found: list[Tokens]) -> list[Pair]:
    """A pair holds several lines where they are broken in other places."""
    head, tail = _shared_ends(list(map(keys, wanted)), list(map(keys, found)))
    middle = wanted[head : len(wanted) - tail], found[head : len(found) - tail]
    pairs = list(_pair_unlike_lines(*middle))
    one, other = (list(chain.from_iterable(side)) for side in middle)
    if one and other and _is_rebroken(one, other, pairs):
        pairs = [(one, other)]
    return [
        *zip(wanted[:head], found[:head], strict=True),
        *pairs,
        *zip(wanted[len(wanted) - tail :], found[len(found) - tail :], strict=True),
    ]


def _shared_ends(one: Sequence[Hashable], other: Sequence[Hashable]) -> tuple[int, int]:
    most = min(len(one), len(other))
    head = next((n for n in range(most) if one[n] != other[n]), most)
    return head, next((n for n in range(most - head) if one[~n] != other[~n]), most - head)


def _is_rebroken(wanted: Tokens, found: Tokens, by_line: list[Pair]) -> bool:
    from rapidfuzz.distance import LCSseq

    distance = _distance(wanted, found)
    if distance >= sum(_distance(*pair) for pair in by_line):
        return squashed(wanted) == squashed(found) and len(by_line) > 1
    has_odd_line = not all(one and other for one, other in by_line)
    shared = LCSseq.similarity(keys(wanted), keys(found))
    near = has_odd_line and shared >= _MOSTLY * min(len(wanted), len(found))
    return near or squashed(wanted) == squashed(found)


def _distance(wanted: Tokens, found: Tokens) -> int:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(keys(wanted), keys(found))


def _pair_unlike_lines(wanted: list[Tokens], found: list[Tokens]) -> Iterator[Pair]:
    if len(wanted) * len(found) <= _MOST_SEARCHED:
        yield from _cheapest_pairing(wanted, found)
        return
    for _, one, other in _blocks(list(map(keys, wanted)), list(map(keys, found))):
        these, those = wanted[one], found[other]
        if len(these) != len(those) and len(these) * len(those) <= _MOST_SEARCHED:
            yield from _cheapest_pairing(these, those)
        else:
            yield from zip_longest(these, those, fillvalue=[])


def _cheapest_pairing(wanted: list[Tokens], found: list[Tokens]) -> Iterator[Pair]:
    """A token costs 2 to add or drop, and 1 to change into another of its shape."""
    from rapidfuzz.distance import Levenshtein

    these, those = (
        [(keys(line), [token.shape.value for token in line]) for line in side]
        for side in (wanted, found)
    )
    rows, columns, distance = len(wanted), len(found), Levenshtein.distance
    # For each place: the least cost from there to the end, and the step that begins it.
    best = [[(0, 0, 0)] * (columns + 1) for _ in range(rows + 1)]
    for row in reversed(range(rows + 1)):
        for column in reversed(range(columns + (row < rows))):
            step = (_NEVER, 0, 0)
            if row < rows and column < columns:
                one, other = these[row], those[column]
                cost = distance(one[0], other[0]) + distance(one[1], other[1])
                step = best[row + 1][column + 1][0] + cost, 1, 1
            if row < rows and (cost := best[row + 1][column][0] + 2 * len(wanted[row])) < step[0]:
                step = cost, 1, 0
            if column < columns:
                cost = best[row][column + 1][0] + 2 * len(found[column])
                step = (cost, 0, 1) if cost < step[0] else step
            best[row][column] = step
    row = column = 0
    while (row, column) != (rows, columns):
        _, down, right = best[row][column]
        yield wanted[row] if down else [], found[column] if right else []
        row, column = row + down, column + right


def pair_moved_lines(wanted: list[Tokens], found: list[Tokens]) -> list[Pair] | None:
    """If the same lines, or lines with the same distinct labels, come in another order."""
    names: list[Callable[[Tokens], Hashable]] = [keys]
    if len({line[0].key for line in wanted if is_prose(line[:1])}) == len(wanted):
        names.append(lambda line: line[0].key)
    for name in names:
        these, those = list(map(name, wanted)), list(map(name, found))
        if these != those and Counter(these) == Counter(those):
            return _pair_by(name, wanted, found)[0]
    return None


def pair_in_any_order(wanted: list[Tokens], found: list[Tokens]) -> list[Pair]:
    pairs, missing, extra = _pair_by(keys, wanted, found)
    return [*pairs, *_pair_unlike_lines(sorted(missing, key=keys), sorted(extra, key=keys))]


def _pair_by(
    name: Callable[[Tokens], Hashable], wanted: list[Tokens], found: list[Tokens]
) -> tuple[list[Pair], list[Tokens], list[Tokens]]:
    stock: defaultdict[Hashable, deque[Tokens]] = defaultdict(deque)
    for line in wanted:
        stock[name(line)].append(line)
    pairs, extra = [], []
    for line in found:
        if stock[name(line)]:
            pairs.append((stock[name(line)].popleft(), line))
        else:
            extra.append(line)
    return pairs, list(chain.from_iterable(stock.values())), extra


def is_prompt(tokens: Tokens) -> bool:
    has_words = any(token.shape is Shape.WORD for token in tokens)
    return has_words and tokens[-1].text in _ENDS_A_PROMPT


def prompt_length(wanted: Tokens, found: Tokens) -> int:
    """How many tokens of a prompt stand before an answer, right or wrong."""
    length = len(found) - len(wanted)
    if length < 2 or not wanted or not is_prompt(found[:length]):
        return 0
    # A number in the prompt may happen to be the expected one.
    slack = 0 if is_prose(wanted) else len(wanted)
    return length * (length + _distance(wanted, found[length:]) <= _distance(wanted, found) + slack)


def pair_tokens(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    if len(wanted) == len(found):
        unlike = [pair for pair in zip(wanted, found, strict=True) if pair[0].key != pair[1].key]
        if not is_prose([token for pair in unlike for token in pair]):
            yield from one_by_one(wanted, found)
            return
    for is_equal, one, other in _blocks(keys(wanted), keys(found)):
        yield from (one_by_one if is_equal else _pair_unlike_tokens)(wanted[one], found[other])


def one_by_one(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    return (([one], [other]) for one, other in zip(wanted, found, strict=True))


def _pair_unlike_tokens(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    """Number goes with number, sign with sign, and a word with its misspelling."""
    is_one_thing = is_respaced(wanted, found) or is_same_number(squashed(wanted), squashed(found))
    if len(wanted) == len(found) and not is_one_thing:
        yield from one_by_one(wanted, found)
        return
    if is_one_thing or not 0 < len(wanted) * len(found) <= _MOST_SEARCHED:
        yield wanted, found
        return
    counts = [Counter(token.shape for token in side) for side in (wanted, found)]
    shapes = {shape for shape in (Shape.NUMBER, Shape.SIGN) if counts[0][shape] == counts[1][shape]}
    these = [each.shape if each.shape in shapes else each for each in wanted]
    those = [
        each.shape
        if each.shape in shapes
        else next((word for word in wanted if is_misspelling(word, each)), each)
        for each in found
    ]
    for is_equal, one, other in _blocks(these, those, may_replace=False):
        if is_equal:
            yield from one_by_one(wanted[one], found[other])
        else:
            yield from _less_closing_signs(wanted[one], found[other])


def _less_closing_signs(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    """A full stop that only one side has is a difference of its own."""
    stops = [int(len(side) > 1 and side[-1].text in ".!") for side in (wanted, found)]
    if sum(stops) == 1 and len(wanted) - stops[0] == len(found) - stops[1] == 1:
        ends = len(wanted) - stops[0], len(found) - stops[1]
        yield wanted[: ends[0]], found[: ends[1]]
        wanted, found = wanted[ends[0] :], found[ends[1] :]
    yield wanted, found


def _blocks(
    one: Sequence[Hashable], other: Sequence[Hashable], may_replace: bool = True
) -> list[tuple[bool, slice, slice]]:
    """Equal and unequal stretches in turn."""
    from rapidfuzz.distance import Indel, Levenshtein

    numbers: dict[Hashable, int] = {}  # The library goes by hashes, which may collide.
    coded = [[numbers.setdefault(each, len(numbers)) for each in side] for side in (one, other)]
    blocks: list[tuple[bool, slice, slice]] = []
    for code in (Levenshtein.opcodes if may_replace else Indel.opcodes)(coded[0], coded[1]):
        starts = code.src_start, code.dest_start
        if code.tag != "equal" and blocks and not blocks[-1][0]:
            _, these, those = blocks.pop()
            starts = these.start, those.start
        stretches = slice(starts[0], code.src_end), slice(starts[1], code.dest_end)
        blocks.append((code.tag == "equal", *stretches))
    return blocks
