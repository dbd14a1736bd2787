"""This module splits a part of an output into numbers, words and symbols."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from grader.core.text import is_invisible, line_number
from grader.judge.compare.equality import NUMBER
from grader.judge.compare.mode import SPACE

_NUMBER = re.compile(NUMBER)
COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_TOKEN = re.compile(rf"{COLOUR.pattern}|{NUMBER}|(?:[^\W\d_]|[\u0300-\u036f])+|[^{SPACE}]")
_KEY = attrgetter("key")


class Shape(Enum):
    """A `Shape` says whether a token is a number, a word or a symbol."""

    NUMBER = auto()
    WORD = auto()
    SYMBOL = auto()


@dataclass(slots=True, eq=False)
class Token:
    """A `Token` is one number, word or symbol, with its position and its neighbours."""

    text: str
    start: int
    line: int
    shape: Shape
    key: str  # the text without its letter case or number format
    before: "Token | None" = field(default=None, repr=False)
    after: "Token | None" = field(default=None, repr=False)

    @property
    def end(self) -> int:
        """Return the offset just after the token."""
        return self.start + len(self.text)

    @property
    def opens_line(self) -> bool:
        """Return True if this is the first token on its line."""
        return self.before is None or self.before.line != self.line

    @property
    def closes_line(self) -> bool:
        """Return True if this is the last token on its line."""
        return self.after is None or self.after.line != self.line


Tokens = list[Token]


class Excerpt:
    """An `Excerpt` is `text[start:end]`, split into visible tokens and invisible ones.

    `is_truncated` means that the text after it may have more differences. If `spans` is given, only
    those ranges become tokens.
    """

    def __init__(
        self,
        text: str,
        start: int,
        end: int,
        is_truncated: bool = False,
        spans: Iterable[tuple[int, int]] | None = None,
    ) -> None:
        self.text, self.start, self.end, self.is_truncated = text, start, end, is_truncated
        self.first_line = line_number(text, start)
        self.tokens: Tokens = []
        self.invisible: Tokens = []
        if spans is None:
            spans = (match.span() for match in _TOKEN.finditer(text, start, end))
        line, position = self.first_line, start
        for low, high in spans:
            line, position = line + text.count("\n", position, low), low
            token = Token(text[low:high], low, line, *_shape_and_key(text[low:high]))
            (self.invisible if is_invisible(text[low]) else self.tokens).append(token)
        for one, other in zip(self.tokens, self.tokens[1:], strict=False):
            one.after, other.before = other, one

    @property
    def is_whole(self) -> bool:
        """Return True if the excerpt is the whole text."""
        return self.start == 0 and self.reaches_end

    @property
    def reaches_end(self) -> bool:
        """Return True if the excerpt goes on to the end of the text."""
        return self.end == len(self.text)

    def lines(self) -> list[Tokens]:
        """Return the tokens of each line that is not blank."""
        return [list(line) for _, line in groupby(self.tokens, lambda token: token.line)]

    def text_of(self, tokens: Tokens) -> str:
        """Return the original text from the first of the tokens to the last."""
        return self.text[tokens[0].start : tokens[-1].end] if tokens else ""

    def gap_before(self, token: Token) -> str:
        """Return the text between a token and the one before it."""
        return self.text[token.before.end if token.before else self.start : token.start]

    def gap_after(self, token: Token) -> str:
        """Return the text between a token and the one after it."""
        return self.text[token.end : token.after.start if token.after else self.end]

    def line_around(self, offset: int) -> str:
        """Return the line that contains `offset`, without its trailing spaces."""
        start = max(self.start, self.text.rfind("\n", self.start, offset) + 1)
        return self.text[start : self.end].partition("\n")[0].rstrip(SPACE)


@lru_cache(maxsize=1024)
def _shape_and_key(text: str) -> tuple[Shape, str]:
    if _NUMBER.fullmatch(text):
        return Shape.NUMBER, _plain_number(text)
    return Shape.WORD if text[0].isalpha() else Shape.SYMBOL, text.casefold()


def _plain_number(text: str) -> str:
    """Round a number to 12 digits, to hide floating-point noise. Leave very large ones as is."""
    number = float(text)
    is_zero = not text.lower().partition("e")[0].strip("+-0.")
    return f"{number + 0.0:.12g}" if 1e-300 < abs(number) < 1e12 or is_zero else text


def keys(tokens: Tokens) -> tuple[str, ...]:
    """Return the key of each token."""
    return tuple(map(_KEY, tokens))


def is_prose(tokens: Tokens) -> bool:
    """Return True if there is a word among the tokens, and not only values such as 7, K or *."""
    return any(token.shape is Shape.WORD and len(token.text) > 1 for token in tokens)


def are_whole_lines(tokens: Tokens) -> bool:
    """Return True if the tokens start at the start of a line and end at the end of one."""
    return bool(tokens) and tokens[0].opens_line and tokens[-1].closes_line
