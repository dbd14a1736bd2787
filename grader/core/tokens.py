"""This module splits source code into tokens, with Pygments."""

import posixpath
import re
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType

from grader.core.languages import built_in

_CELL = re.compile(r"\.ipynb, cell \d+$", re.IGNORECASE)


def tokens_of(name: str, text: str, longest_line: int) -> list[tuple[_TokenType, str]]:
    """Return the kind and the text of each token. Together, the texts are the whole file.

    Some lexers take quadratic time on a line, so a file with a longer one is a single token.
    """
    stem, ending = posixpath.splitext(posixpath.basename(_CELL.sub(".py", name)).lower())
    lexer = _lexer_for(ending or stem)
    if lexer and max(map(len, text.split("\n"))) <= longest_line:
        tokens = [(kind, part) for _, kind, part in lexer.get_tokens_unprocessed(text)]
        if "".join(part for _, part in tokens) == text:  # A lexer may drop what it cannot read.
            return tokens
    return [(Token.Text, text)]


@cache
def _lexer_for(ending: str) -> Lexer | None:
    """Return the lexer for a file's extension, or for a whole name such as "makefile"."""
    owners = (each for each in built_in().values() if ending in (*each.extensions, *each.headers))
    names = [each.name for each in owners][-1:]  # C++ comes after C, and reads its headers too.
    try:
        return get_lexer_by_name(names[0] if names else ending.lstrip("."))
    except ValueError:
        return None
