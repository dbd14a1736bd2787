"""When two different pieces of text are the same thing, written another way."""

import re
from decimal import Decimal
from itertools import accumulate

from grader.judge.compare.equality import value
from grader.judge.explain.output.tokens import Shape, Token, Tokens

_PUNCTUATION = frozenset(".,:;!?'\"()[]$%-\u2018\u2019\u201c\u201d\u2026")
_GROUPED = re.compile(r"[-+]?[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+")
_DECIMAL = re.compile(r"[-+]?[0-9]{0,30}\.([0-9]{1,30})")
_LONGEST_WORD = 30


def is_misspelling(wanted: Token, found: Token) -> bool:
    """Near words are often opposite answers (valid, invalid; min, man), so this is strict."""
    if not (wanted.shape is found.shape is Shape.WORD) or wanted.key == found.key:
        return False
    from rapidfuzz.distance import OSA  # It is slow to load, and a passing run never needs it.

    short, long = sorted((wanted.key, found.key), key=len)
    distance = OSA.distance(short, long, score_cutoff=2)
    if len(long) > _LONGEST_WORD or distance > 2:
        return False
    if distance == 2:
        return len(long) >= 7 and short[:2] == long[:2]
    if len(long) >= 4:
        return short[0] == long[0] or len(long) >= 6 or sorted(short) == sorted(long)
    # Short words are all alike, so only a slip inside running text counts: "a" for "an".
    in_a_sentence = not (wanted.opens_line or wanted.closes_line)
    slipped = long.startswith(short) or sorted(short) == sorted(long)
    return in_a_sentence and slipped and wanted.text.islower() and found.text.islower()


def is_same_number(expected: str, actual: str) -> bool:
    """With a comma in it, or with another number of decimals."""
    for one, other in ((expected, actual), (actual, expected)):
        if _GROUPED.fullmatch(one) and value(one.replace(",", "")) == value(other):
            return True
        if _DECIMAL_COMMA.fullmatch(one) and one.replace(",", ".") == other:
            return True
        rough, fine = _DECIMAL.fullmatch(one), _DECIMAL.fullmatch(other)
        if rough and fine and len(rough[1]) < len(fine[1]) and value(one):
            return abs(value(one) - value(other)) <= Decimal(5).scaleb(-len(rough[1]) - 1)
    return False


def is_respaced(wanted: Tokens, found: Tokens) -> bool:
    """Words are split or run together. "1 23" for "12 3" is neither: those are other values."""
    if squashed(wanted) != squashed(found):
        return False
    one, other = (set(accumulate(len(each.text) for each in side)) for side in (wanted, found))
    return one < other or other < one


def is_printed_collection(wanted: Tokens, found: Tokens) -> bool:
    """The right items, as Python or Java shows a whole list or tuple."""
    if not (wanted and found) or found[0].text + found[-1].text not in ("[]", "()"):
        return False
    items = [
        [each.key for each in side if each.text not in ",'\""] for side in (wanted, found[1:-1])
    ]
    return items[0] == items[1] and found[0].line == found[-1].line


def squashed(tokens: Tokens) -> str:
    return "".join(token.text for token in tokens).casefold()


def is_punctuation(wanted: Tokens, found: Tokens) -> bool:
    """A sign that stands alone, or among other signs, may be the answer itself."""
    if any(token.shape is not Shape.SIGN for token in wanted + found):
        return False
    return any(map(_punctuates, wanted + found))


def _punctuates(sign: Token) -> bool:
    before, after = sign.before, sign.after
    touching = [
        neighbour
        for neighbour in (before, after)
        if neighbour and (neighbour.end == sign.start or sign.end == neighbour.start)
    ]
    if sign.text == "-":  # Beside a number, it is arithmetic.
        return len(touching) == 2 and all(each.shape is Shape.WORD for each in touching)
    return sign.text in _PUNCTUATION and any(
        each.shape is not Shape.SIGN or (each is before and _closes_a_word(each))
        for each in touching
    )


def _closes_a_word(sign: Token) -> bool:
    before = sign.before
    return bool(before and before.end == sign.start and before.shape is Shape.WORD)
