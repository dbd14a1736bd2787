"""This module picks the excerpts of two outputs to examine, so that long ones stay fast."""

import re
from itertools import islice

from grader.core.text import common_prefix_length
from grader.judge.compare import Difference
from grader.judge.compare.equality import Equality
from grader.judge.compare.mode import SPACE, Unit
from grader.judge.explain.diff import first_difference_in_line
from grader.judge.explain.output.tokens import Excerpt, Shape, keys

WINDOW = 8000  # characters
_MOST_VALUES = 400
_LEAD = 200  # characters


def around_mismatch(difference: Difference) -> tuple[Excerpt, Excerpt]:
    """Return the expected and the actual excerpt around the first mismatch.

    Short outputs are taken whole. For long ones, a window starts at the last word on which they
    agree.
    """
    expected, actual = texts = difference.expected, difference.actual
    if max(map(len, texts)) <= WINDOW:
        return Excerpt(expected, 0, len(expected)), Excerpt(actual, 0, len(actual))
    one, other, _ = difference.mismatch
    starts = [_start(expected, one), _start(actual, other)]
    if one and other and max(one.end - one.start, other.end - other.start) > _LEAD:
        lines = expected[one.start : one.end], actual[other.start : other.end]
        inner = first_difference_in_line(*lines, Equality(difference.comparison), difference.mode)
        starts = [start + offset for start, (offset, _) in zip(starts, inner, strict=True)]
    else:
        starts = [_line_start(text, start) for text, start in zip(texts, starts, strict=True)]
    if has_lead := all(starts):
        starts = [_last_word(text, start) for text, start in zip(texts, starts, strict=True)]
    remainders = [text[start:] for text, start in zip(texts, starts, strict=True)]
    shared = _shared_ending(
        *(remainder.partition("\n")[2] if has_lead else remainder for remainder in remainders)
    )
    wanted, found = (
        _window(text, start, len(text) - shared) for text, start in zip(texts, starts, strict=True)
    )
    return wanted, found


def _start(text: str, unit: Unit | None) -> int:
    return unit.start if unit else len(text)


def _line_start(text: str, offset: int) -> int:
    """Move `offset` back over the line's indentation, which a mode may have left out."""
    start = text.rfind("\n", 0, offset) + 1
    return offset if text[start:offset].strip(SPACE) else start


def _last_word(text: str, offset: int) -> int:
    end = len(text[:offset].rstrip(SPACE))
    low = max(0, end - _LEAD)
    return max(low, *(text.rfind(space, low, end) + 1 for space in SPACE))


def _shared_ending(expected: str, actual: str) -> int:
    """Return the length of the whole lines that both texts end with."""
    length = common_prefix_length(expected[::-1], actual[::-1])
    if all(text[: len(text) - length][-1:] in ("", "\n") for text in (expected, actual)):
        return length
    return len(expected[len(expected) - length :].partition("\n")[2])


def _window(text: str, start: int, end: int) -> Excerpt:
    if end - start <= WINDOW:
        return Excerpt(text, start, end)
    return Excerpt(text, start, start + WINDOW, is_truncated=True)


def compared_values(difference: Difference) -> tuple[Excerpt, Excerpt]:
    """Return excerpts with only the values that the mode compares, around the first wrong one."""
    sides = []
    skip = max(0, difference.mismatch.position - _MOST_VALUES // 2)
    for text in (difference.expected, difference.actual):
        units = difference.mode.significant_units(difference.expected, text)
        spans = [(unit.start, unit.end) for unit in islice(units, skip, skip + _MOST_VALUES + 1)]
        start = spans[0][0] if skip and spans else 0
        is_truncated = len(spans) > _MOST_VALUES
        sides.append(
            Excerpt(text, start, spans[-1][1] if is_truncated else len(text), is_truncated, spans)
        )
    return sides[0], sides[1]


def near_occurrence(difference: Difference) -> tuple[Excerpt, Excerpt] | None:
    """Find the expected words in the output, however they are written, for a mode that searches.

    Return the expected and the actual excerpt, or None if the words are not there.
    """
    expected, actual = difference.expected.strip(SPACE), difference.actual
    if len(expected) > WINDOW:
        return None
    wanted = Excerpt(expected, 0, len(expected))
    expected_words = keys([token for token in wanted.tokens if token.shape is not Shape.SYMBOL])
    all_tokens = Excerpt(actual, 0, min(len(actual), WINDOW)).tokens
    words = [token for token in all_tokens if token.shape is not Shape.SYMBOL]
    haystack, needle = (f"\n{chr(10).join(side)}\n" for side in (keys(words), expected_words))
    if not expected_words or needle not in haystack:
        return None
    index = haystack.count("\n", 0, haystack.index(needle))
    start, end = words[index].start, words[index + len(expected_words) - 1].end
    # Symbols at either end count only if some are expected there.
    if wanted.tokens[0].shape is Shape.SYMBOL:
        start -= _leading_symbols(actual[max(0, start - _LEAD) : start][::-1], expected)
    if wanted.tokens[-1].shape is Shape.SYMBOL:
        end += _leading_symbols(actual[end : end + _LEAD], expected[::-1])
    return wanted, Excerpt(actual, start, end)


def _leading_symbols(text: str, expected: str) -> int:
    """Return how many symbols `text` starts with, up to as many as `expected` does."""
    found, wanted = (len(re.split(r"[\w\n]", side, maxsplit=1)[0]) for side in (text, expected))
    return len(text[: min(found, wanted)].rstrip(SPACE))
