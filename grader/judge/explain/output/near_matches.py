"""This module recognises two texts that mean the same but are written differently."""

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
    """Return True if `found` is a misspelling of the word `wanted`.

    The test is strict, because similar words are often opposite answers (valid and invalid).
    """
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
    # Short words are all alike, so only a typo inside a sentence counts, such as "a" for "an".
    in_a_sentence = not (wanted.opens_line or wanted.closes_line)
    is_typo = long.startswith(short) or sorted(short) == sorted(long)
    return in_a_sentence and is_typo and wanted.text.islower() and found.text.islower()


def is_same_number(expected: str, actual: str) -> bool:
    """Return True if two numbers differ only in their commas or their number of decimals."""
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
    """Return True if the only difference is that words are split or joined.

    "1 23" for "12 3" does not count, because those are different values.
    """
    if without_spaces(wanted) != without_spaces(found):
        return False
    one, other = (set(accumulate(len(token.text) for token in side)) for side in (wanted, found))
    return one < other or other < one


def is_printed_collection(wanted: Tokens, found: Tokens) -> bool:
    """Return True if `found` has the right items, but printed as a whole list or tuple."""
    if not (wanted and found) or found[0].text + found[-1].text not in ("[]", "()"):
        return False
    items = [
        [token.key for token in side if token.text not in ",'\""] for side in (wanted, found[1:-1])
    ]
    return items[0] == items[1] and found[0].line == found[-1].line


def without_spaces(tokens: Tokens) -> str:
    """Return the text of the tokens joined together, without letter case."""
    return "".join(token.text for token in tokens).casefold()


def is_punctuation(wanted: Tokens, found: Tokens) -> bool:
    """Return True if all the tokens are symbols, and one of them punctuates a word or a number.

    A symbol that stands alone, or among other symbols, may be the answer itself.
    """
    if any(token.shape is not Shape.SYMBOL for token in wanted + found):
        return False
    return any(map(_punctuates, wanted + found))


def _punctuates(symbol: Token) -> bool:
    before, after = symbol.before, symbol.after
    touching = [
        neighbour
        for neighbour in (before, after)
        if neighbour and (neighbour.end == symbol.start or symbol.end == neighbour.start)
    ]
    if symbol.text == "-":  # Next to a number, a minus is arithmetic.
        return len(touching) == 2 and all(token.shape is Shape.WORD for token in touching)
    return symbol.text in _PUNCTUATION and any(
        token.shape is not Shape.SYMBOL or (token is before and _follows_a_word(token))
        for token in touching
    )


def _follows_a_word(symbol: Token) -> bool:
    before = symbol.before
    return bool(before and before.end == symbol.start and before.shape is Shape.WORD)
