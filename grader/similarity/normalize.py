"""This module reduces code to the tokens that stay the same when a copy is disguised.

Comments and layout are dropped, and every name that the author chose becomes the same token.
"""

import re
import zlib
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pygments.token import Token, _TokenType

from grader.core.code import SubmittedFile
from grader.core.encoding import encode
from grader.core.tokens import tokens_of

_NAME = "a name"
_PIECES = re.compile(r"\w+|[^\w\s{}]")  # Braces are layout too: they can be added at will.
# This matches a line that only imports, with no further statement after it.
_IMPORT = re.compile(
    r"\s*(?:#\s*include|import|from\s+\S+\s+import|package|using\s+namespace)\b(?!.*;\s*\w)"
)
_MOST_TOKENS = 50_000
_LONGEST_LINE = 20_000  # A copy may have a whole program on one line.
# The first of these that a token belongs to decides what becomes of it.
_ROLES = {
    Token.Comment.Preproc: "macro",
    Token.Comment: "dropped",
    Token.String.Doc: "dropped",
    Token.String.Affix: "dropped",
    Token.String: "string",
    Token.Name.Builtin.Pseudo: "name",
    Token.Name.Builtin: "builtin",
    Token.Name: "name",
}


class Stream(NamedTuple):
    """A `Stream` holds the tokens of a submission's files, each with its file and its line."""

    tokens: Sequence[int]
    files: Sequence[int]  # indexes
    lines: Sequence[int]

    def runs(self, length: int) -> list[int]:
        """Return a hash of each run of this many tokens, in order."""
        shifted = (self.tokens[start:] for start in range(length))
        return list(map(hash, zip(*shifted, strict=False)))


class _Word(NamedTuple):
    role: str
    text: str
    file: int
    line: int


def stream_of(files: Sequence[SubmittedFile]) -> Stream:
    """Return the tokens of these files."""
    words = [word for index, file in enumerate(files) for word in _words(file, index)]
    del words[_MOST_TOKENS:]
    texts = ["", "", *(word.text for word in words), ""]
    around = list(zip(texts, texts[1:], texts[3:], strict=False))
    # A name is a library's if it only ever follows a dot, or is a built-in that is only called.
    own = {
        word.text
        for word, (owner, before, after) in zip(words, around, strict=True)
        if word.role in ("name", "builtin")
        if before != "." or owner in ("self", "this")
        if word.role == "name" or after != "("
    }
    kept = (_NAME if w.role in ("name", "builtin") and w.text in own else w.text for w in words)
    return Stream(
        array("L", (zlib.crc32(encode(text)) for text in kept)),
        array("H", (word.file for word in words)),
        array("L", (word.line for word in words)),
    )


def _words(file: SubmittedFile, index: int) -> Iterator[_Word]:
    imports = {number for number, text in enumerate(file.lines, 1) if _IMPORT.match(text)}
    line = 1
    for kind, text in tokens_of(file.name, file.text + "\n", _LONGEST_LINE):
        if (role := _role_of(kind)) != "dropped":
            for number, part in enumerate(text.split("\n"), line):
                if number not in imports and part.strip():
                    yield from (_Word(*each, index, number) for each in _split(role, part))
        line += text.count("\n")


def _split(role: str, text: str) -> list[tuple[str, str]]:
    if role == "string":
        return [(role, word) for word in re.findall(r"\w+", text.lower())]
    pieces = _PIECES.findall(text)
    if role == "macro":
        return [("name" if piece.isidentifier() else "", piece) for piece in pieces]
    return [(role, piece) for piece in pieces]


@cache
def _role_of(token: _TokenType) -> str:
    return next((role for kind, role in _ROLES.items() if token[: len(kind)] == kind), "")
