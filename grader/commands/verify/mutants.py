"""Small changes to source text: operators, constants and bounds."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.core.languages.model import Syntax
from grader.core.text import line_number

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
_ALONE = {"++": "--", "and": "or", "True": "False", "true": "false", "break": "continue"}
_ALONE |= {new: old for old, new in _ALONE.items()}
_CALLS = {"min": "max", "max": "min"}
_TOKEN = re.compile(r"[0-9][\w.]*|\w+|\+\+|--|&&|\|\||[-=]>|<-|<<=?|>>=?|\*\*|//|[-+*/%<>=!]=*")
# Not code that computes: imports, the guard of a script, and the arguments of generic types.
_INERT = (
    r"^[ \t]*(?:#[ \t]*(?!define)|(?:import|from|using|use|package)\b|if __name__).*"
    r"|(?<=[\w:])<[\w \t,.:<>\[\]?*]*>"
)
_LENGTH = re.compile(r"\b(?:len|strlen)\([\w.\[\]]+\)|\.(?:size|length|len)\b(?:\(\))?")
_KEYWORD = re.compile(r"\b(?:return|case|in|and|or|not|else|if)\Z")


class Mutant(NamedTuple):
    path: Path
    line: int
    before: str  # the line as it is
    after: str
    start: int
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]


def mutants_of(path: Path, text: str, syntax: Syntax) -> Iterator[Mutant]:
    for start, end, replacement in sorted(_changes(_code_only(text, syntax))):
        first = text.rfind("\n", 0, start) + 1
        head, tail = text[first:start], text[end:].partition("\n")[0]
        before, after = (f"{head}{each}{tail}".strip() for each in (text[start:end], replacement))
        yield Mutant(path, line_number(text, start), before, after, start, end, replacement)


def _code_only(text: str, syntax: Syntax) -> str:
    """Everything keeps its place. A string becomes a row of quotes, and is still an operand."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(".", '"' if match.lastgroup == "string" else " ", match[0])

    pattern = f"(?P<string>{syntax.strings or '(?!)'})|{syntax.comments or '(?!)'}"
    return re.sub(_INERT, blank, re.sub(pattern, blank, text, flags=re.M), flags=re.M)


def _changes(code: str) -> Iterator[tuple[int, int, str]]:
    for match in _TOKEN.finditer(code):
        token, (start, end) = match[0], match.span()
        if token in _OPERATORS and _is_binary(code, start, end):
            yield from ((start, end, new) for new in _OPERATORS[token])
        elif token in _ALONE:
            yield start, end, _ALONE[token]
        elif token in _CALLS and code[end : end + 1] == "(":
            yield start, end, _CALLS[token]
        elif token == "not" and code[end : end + 1] == " ":
            yield start, end + 1, ""
        elif re.fullmatch(r"0|[1-9][0-9]{0,17}", token):
            yield from ((start, end, str(n)) for n in (int(token) + 1, int(token) - 1) if n >= 0)
        elif re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,9}", token):
            whole, _, fraction = token.partition(".")
            yield start, end, f"{int(whole) + 1}.{fraction}"
        elif token == "range" and (close := _closing(code, end)):
            yield close, close, " - 1"
    for match in _LENGTH.finditer(code):
        if not code[: match.start()].endswith("range("):
            yield match.end(), match.end(), " - 1"


def _is_binary(code: str, start: int, end: int) -> bool:
    """Spaced on one side only, as in `char *p` or `x, -1`, it is something else."""
    left = code[max(0, start - 80) : start].rstrip(" \t")
    is_even = code[start - 1].isspace() == code[end : end + 1].isspace()
    return is_even and bool(re.search(r"""[\w)\]"]\Z""", left)) and not _KEYWORD.search(left)


def _closing(code: str, opening: int) -> int:
    depth = 0
    for offset, character in enumerate(code[opening : opening + 200].partition("\n")[0]):
        depth += (character == "(") - (character == ")")
        if not depth:
            return opening + offset if offset else 0
    return 0
