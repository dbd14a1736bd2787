"""This module turns source code into coloured HTML lines. It escapes the code itself."""

from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape as escape_html
from itertools import groupby

from markupsafe import Markup
from pygments.token import Token, _TokenType

from grader.core.text import reveal
from grader.core.tokens import tokens_of

_LONGEST_LINE = 2000
# The first of these that a token belongs to gives its CSS class.
_CLASSES = {
    Token.Comment.Preproc: "k",
    Token.Comment.PreprocFile: "s",
    Token.Comment: "c",
    Token.String.Doc: "c",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.String: "s",
    Token.Number: "d",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Builtin: "f",
}


@lru_cache(maxsize=128)  # A student's page and the staff's show the same files.
def highlighted(name: str, text: str) -> list[Markup]:
    """Return the HTML of each line of a file. Its name decides the language."""
    lines = [""]
    tokens = tokens_of(name, text.removesuffix("\n") + "\n", _LONGEST_LINE)
    for css_class, run in groupby(tokens, lambda token: _class_of(token[0])):
        first, *others = ("".join(_html(part, css_class)) for part in _joined(run).split("\n"))
        lines[-1] += first
        lines += others
    return list(map(Markup, lines[:-1]))


def _joined(tokens: Iterator[tuple[_TokenType, str]]) -> str:
    return "".join(text for _, text in tokens)


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES.items() if token[: len(kind)] == kind), "")


def _html(text: str, css_class: str) -> Iterator[str]:
    for piece, is_sign in reveal(text, keep="\t"):
        name = "sign" if is_sign else css_class
        yield f'<span class="{name}">{escape_html(piece)}</span>' if name else escape_html(piece)
