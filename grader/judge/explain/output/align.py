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
    without_spaces,
)
from grader.judge.explain.output.tokens import Shape, Tokens, is_prose, keys

Pair = tuple[Tokens, Tokens]  # expected and actual; one may be empty
_MOST_SEARCHED = 900  # lines times lines, or tokens times tokens
_INFINITE_COST = 1 << 60
_SIMILAR_SHARE = 0.7
_ENDS_A_PROMPT = frozenset("?:>")


def pair_lines(wanted: list[Tokens], found: list[Tokens]) -> list[Pair]:
    """Pair the expected lines with the actual ones, in order.

    A pair holds several lines where the two outputs break their lines in different places.
    """
    head, tail = _shared_ends(list(map(keys, wanted)), list(map(keys, found)))
    middle = wanted[head : len(wanted) - tail], found[head : len(found) - tail]
    pairs = list(_pair_differing_lines(*middle))
    one, other = (list(chain.from_iterable(side)) for side in middle)
    if one and other and _has_other_line_breaks(one, other, pairs):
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


def _has_other_line_breaks(wanted: Tokens, found: Tokens, by_line: list[Pair]) -> bool:
    from rapidfuzz.distance import LCSseq

    distance = _distance(wanted, found)
    if distance >= sum(_distance(*pair) for pair in by_line):
        return without_spaces(wanted) == without_spaces(found) and len(by_line) > 1
    has_unpaired_line = not all(one and other for one, other in by_line)
    shared = LCSseq.similarity(keys(wanted), keys(found))
    near = has_unpaired_line and shared >= _SIMILAR_SHARE * min(len(wanted), len(found))
    return near or without_spaces(wanted) == without_spaces(found)


def _distance(wanted: Tokens, found: Tokens) -> int:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(keys(wanted), keys(found))


def _pair_differing_lines(wanted: list[Tokens], found: list[Tokens]) -> Iterator[Pair]:
    if len(wanted) * len(found) <= _MOST_SEARCHED:
        yield from _cheapest_pairing(wanted, found)
        return
    for _, one, other in _blocks(list(map(keys, wanted)), list(map(keys, found))):
        expected_items, actual_items = wanted[one], found[other]
        if (
            len(expected_items) != len(actual_items)
            and len(expected_items) * len(actual_items) <= _MOST_SEARCHED
        ):
            yield from _cheapest_pairing(expected_items, actual_items)
        else:
            yield from zip_longest(expected_items, actual_items, fillvalue=[])


def _cheapest_pairing(wanted: list[Tokens], found: list[Tokens]) -> Iterator[Pair]:
    """Pair the lines at the lowest total cost.

    Adding or dropping a token costs 2. Changing it into another of the same shape costs 1.
    """
    from rapidfuzz.distance import Levenshtein

    expected_items, actual_items = (
        [(keys(line), [token.shape.value for token in line]) for line in side]
        for side in (wanted, found)
    )
    rows, columns, distance = len(wanted), len(found), Levenshtein.distance
    # Each entry has the lowest cost from there to the end, and the first step (down, right).
    best = [[(0, 0, 0)] * (columns + 1) for _ in range(rows + 1)]
    for row in reversed(range(rows + 1)):
        for column in reversed(range(columns + (row < rows))):
            step = (_INFINITE_COST, 0, 0)
            if row < rows and column < columns:
                one, other = expected_items[row], actual_items[column]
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
    """Pair lines that come in another order, or return None if that is not what happened.

    Lines are recognised by their whole text, or by their first word if those are all different.
    """
    key_functions: list[Callable[[Tokens], Hashable]] = [keys]
    if len({line[0].key for line in wanted if is_prose(line[:1])}) == len(wanted):
        key_functions.append(lambda line: line[0].key)
    for key_of in key_functions:
        expected_items, actual_items = list(map(key_of, wanted)), list(map(key_of, found))
        if expected_items != actual_items and Counter(expected_items) == Counter(actual_items):
            return _pair_by(key_of, wanted, found)[0]
    return None


def pair_in_any_order(wanted: list[Tokens], found: list[Tokens]) -> list[Pair]:
    """Pair equal lines wherever they are, and then the remaining lines by similarity."""
    pairs, missing, extra = _pair_by(keys, wanted, found)
    return [*pairs, *_pair_differing_lines(sorted(missing, key=keys), sorted(extra, key=keys))]


def _pair_by(
    key_of: Callable[[Tokens], Hashable], wanted: list[Tokens], found: list[Tokens]
) -> tuple[list[Pair], list[Tokens], list[Tokens]]:
    unpaired: defaultdict[Hashable, deque[Tokens]] = defaultdict(deque)
    for line in wanted:
        unpaired[key_of(line)].append(line)
    pairs, extra = [], []
    for line in found:
        if unpaired[key_of(line)]:
            pairs.append((unpaired[key_of(line)].popleft(), line))
        else:
            extra.append(line)
    return pairs, list(chain.from_iterable(unpaired.values())), extra


def is_prompt(tokens: Tokens) -> bool:
    """Return True if the tokens contain a word and end like a prompt, with ?, : or >."""
    has_words = any(token.shape is Shape.WORD for token in tokens)
    return has_words and tokens[-1].text in _ENDS_A_PROMPT


def prompt_length(wanted: Tokens, found: Tokens) -> int:
    """Return how many tokens of `found` are a prompt before the answer, or 0 if none are."""
    length = len(found) - len(wanted)
    if length < 2 or not wanted or not is_prompt(found[:length]):
        return 0
    # A number in the prompt may happen to be the expected one.
    slack = 0 if is_prose(wanted) else len(wanted)
    cost_as_prompt = length + _distance(wanted, found[length:])
    return length if cost_as_prompt <= _distance(wanted, found) + slack else 0


def pair_tokens(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    """Pair the tokens of an expected line with those of an actual line."""
    if len(wanted) == len(found):
        differing = [pair for pair in zip(wanted, found, strict=True) if pair[0].key != pair[1].key]
        if not is_prose([token for pair in differing for token in pair]):
            yield from one_by_one(wanted, found)
            return
    for is_equal, one, other in _blocks(keys(wanted), keys(found)):
        yield from (one_by_one if is_equal else _pair_differing_tokens)(wanted[one], found[other])


def one_by_one(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    """Pair the tokens by position. Both sides must have the same length."""
    return (([one], [other]) for one, other in zip(wanted, found, strict=True))


def _pair_differing_tokens(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    """Pair numbers with numbers, symbols with symbols, and words with their misspellings."""
    is_one_thing = is_respaced(wanted, found) or is_same_number(
        without_spaces(wanted), without_spaces(found)
    )
    if len(wanted) == len(found) and not is_one_thing:
        yield from one_by_one(wanted, found)
        return
    if is_one_thing or not 0 < len(wanted) * len(found) <= _MOST_SEARCHED:
        yield wanted, found
        return
    counts = [Counter(token.shape for token in side) for side in (wanted, found)]
    shapes = {
        shape for shape in (Shape.NUMBER, Shape.SYMBOL) if counts[0][shape] == counts[1][shape]
    }
    expected_items = [token.shape if token.shape in shapes else token for token in wanted]
    actual_items = [
        token.shape
        if token.shape in shapes
        else next((word for word in wanted if is_misspelling(word, token)), token)
        for token in found
    ]
    for is_equal, one, other in _blocks(expected_items, actual_items, allow_substitution=False):
        if is_equal:
            yield from one_by_one(wanted[one], found[other])
        else:
            yield from _split_off_full_stop(wanted[one], found[other])


def _split_off_full_stop(wanted: Tokens, found: Tokens) -> Iterator[Pair]:
    """Make a separate pair for a full stop or exclamation mark that only one side has."""
    stops = [int(len(side) > 1 and side[-1].text in ".!") for side in (wanted, found)]
    if sum(stops) == 1 and len(wanted) - stops[0] == len(found) - stops[1] == 1:
        ends = len(wanted) - stops[0], len(found) - stops[1]
        yield wanted[: ends[0]], found[: ends[1]]
        wanted, found = wanted[ends[0] :], found[ends[1] :]
    yield wanted, found


def _blocks(
    one: Sequence[Hashable], other: Sequence[Hashable], allow_substitution: bool = True
) -> list[tuple[bool, slice, slice]]:
    """Split two sequences into equal and unequal blocks: `(is_equal, slice, other slice)`."""
    from rapidfuzz.distance import Indel, Levenshtein

    numbers: dict[Hashable, int] = {}  # rapidfuzz compares hashes, which may collide.
    coded = [[numbers.setdefault(item, len(numbers)) for item in side] for side in (one, other)]
    blocks: list[tuple[bool, slice, slice]] = []
    for code in (Levenshtein.opcodes if allow_substitution else Indel.opcodes)(coded[0], coded[1]):
        starts = code.src_start, code.dest_start
        if code.tag != "equal" and blocks and not blocks[-1][0]:
            _, expected_items, actual_items = blocks.pop()
            starts = expected_items.start, actual_items.start
        slices = slice(starts[0], code.src_end), slice(starts[1], code.dest_end)
        blocks.append((code.tag == "equal", *slices))
    return blocks
