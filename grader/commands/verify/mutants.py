"""This module makes mutants: small changes to the operators, constants and bounds in source."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.core.languages.model import Syntax
from grader.core.text import line_number
from grader.submissions.notebooks.module import cell_at

_OPERATORS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "==": ("!=",),
    "!=": ("==",),
    "===": ("!==",),
    "!==": ("===",),
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("*",),
    "//": ("*",),
    "%": ("/",),
    "+=": ("-=",),
    "-=": ("+=",),
    "*=": ("+=",),
    "&&": ("||",),
    "||": ("&&",),
}
_OPPOSITES = {"++": "--", "and": "or", "True": "False", "true": "false", "break": "continue"}
_OPPOSITES |= {new: old for old, new in _OPPOSITES.items()}
_CALLS = {"min": "max", "max": "min"}
_TOKEN = re.compile(r"[0-9][\w.]*|\w+|\+\+|--|&&|\|\||[-=]>|<-|<<=?|>>=?|\*\*|//|[-+*/%<>=!]=*")
# This code computes nothing: imports, a script's main guard, and the arguments of generic types.
_INERT = (
    r"^[ \t]*(?:#[ \t]*(?!define)|(?:import|from|using|use|package)\b|if __name__).*"
    r"|(?<=[\w:])<[\w \t,.:<>\[\]?*]*>"
)
_LENGTH = re.compile(r"\b(?:len|strlen)\([\w.\[\]]+\)|\.(?:size|length|len)\b(?:\(\))?")
_KEYWORD = re.compile(r"\b(?:return|case|in|and|or|not|else|if)\Z")


class Mutant(NamedTuple):
    """A `Mutant` replaces one small piece of a source file."""

    path: Path
    location: str
    before: str  # the original line
    after: str  # the changed line
    start: int
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        """Return the file's text with this change made."""
        return text[: self.start] + self.replacement + text[self.end :]


def mutants_of(path: Path, text: str, syntax: Syntax) -> Iterator[Mutant]:
    """Yield every mutant of a source file, in the order of the text."""
    for start, end, replacement in sorted(_find_changes(_code_only(text, syntax))):
        line_start = text.rfind("\n", 0, start) + 1
        head, tail = text[line_start:start], text[end:].partition("\n")[0]
        line = line_number(text, start)
        yield Mutant(
            path=path,
            location=cell_at(text, line) or f"{path}, line {line}",
            before=f"{head}{text[start:end]}{tail}".strip(),
            after=f"{head}{replacement}{tail}".strip(),
            start=start,
            end=end,
            replacement=replacement,
        )


def _code_only(text: str, syntax: Syntax) -> str:
    """Blank out comments, strings and `_INERT` code, without moving anything.

    A string becomes a row of quotes, so that it still counts as an operand.
    """

    def blank(match: re.Match[str]) -> str:
        return re.sub(".", '"' if match.lastgroup == "string" else " ", match[0])

    pattern = f"(?P<string>{syntax.strings or '(?!)'})|{syntax.comments or '(?!)'}"
    return re.sub(_INERT, blank, re.sub(pattern, blank, text, flags=re.M), flags=re.M)


def _find_changes(code: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the replacement of each possible change."""
    for match in _TOKEN.finditer(code):
        token, (start, end) = match[0], match.span()
        if token in _OPERATORS and _is_binary(code, start, end):
            yield from ((start, end, new) for new in _OPERATORS[token])
        elif token in _OPPOSITES:
            yield start, end, _OPPOSITES[token]
        elif token in _CALLS and code[end : end + 1] == "(":
            yield start, end, _CALLS[token]
        elif token == "not" and code[end : end + 1] == " ":
            yield start, end + 1, ""
        elif re.fullmatch(r"0|[1-9][0-9]{0,17}", token):
            yield from ((start, end, str(n)) for n in (int(token) + 1, int(token) - 1) if n >= 0)
        elif re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,9}", token):
            whole, _, fraction = token.partition(".")
            yield start, end, f"{int(whole) + 1}.{fraction}"
        elif token == "range" and (close := _find_closing(code, end)):
            yield close, close, " - 1"
    for match in _LENGTH.finditer(code):
        if not code[: match.start()].endswith("range("):
            yield match.end(), match.end(), " - 1"


def _is_binary(code: str, start: int, end: int) -> bool:
    """Return True if the operator is binary, unlike those in `char *p` and `x, -1`."""
    left = code[max(0, start - 80) : start].rstrip(" \t")
    is_evenly_spaced = code[start - 1].isspace() == code[end : end + 1].isspace()
    return (
        is_evenly_spaced and bool(re.search(r"""[\w)\]"]\Z""", left)) and not _KEYWORD.search(left)
    )


def _find_closing(code: str, opening: int) -> int:
    """Return the offset of the matching parenthesis on the same line, or 0 if there is none."""
    depth = 0
    for offset, character in enumerate(code[opening : opening + 200].partition("\n")[0]):
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if not depth:
            return opening + offset if offset else 0
    return 0
