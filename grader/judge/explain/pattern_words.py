"""This module puts a regular expression into words, for students who have never seen one."""

import re
from collections import deque

from grader.core.text import listing, quote
from grader.judge.compare.search import pattern_in

_TOKEN = re.compile(
    r"\(\?[ims]+\)|\((?:\?(?::|P?<\w+>))?|\[\^?\]?(?:\\.|[^\]])*\]|\\.|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|.",
    re.DOTALL,
)
_REPEAT = re.compile(r"[*+?]|\{(\d+)(,?)(\d*)\}")
_BOUNDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
# These stand for one character, and are named in the singular and the plural.
_CLASSES = {
    r"\d": ("a digit", "digits"),
    "[0-9]": ("a digit", "digits"),
    r"\w": ("a letter or digit", "letters or digits"),
    r"\S": ("a visible character", "visible characters"),
    ".": ("any character", "characters"),
}
_WRITTEN_AS = {
    **dict.fromkeys(("^", r"\A"), "<start of line>"),
    **dict.fromkeys(("$", r"\Z"), "<end of line>"),
    r"\b": "",
    r"\s": " ",
    r"\t": "\t",
    r"\n": "\n",
    r"\r": "",
}
_LONGEST, _MOST_COPIES = 500, 3


class _TooComplex(Exception):
    """The pattern uses something that has no simple words, such as a look-ahead."""


def pattern_in_words(pattern: str) -> str:
    """Return the text that a pattern stands for, with each part that may vary between < and >.

    Return "" if that cannot be done.
    """
    if len(pattern) > _LONGEST:
        return ""
    try:
        words = _choice(deque(_TOKEN.findall(pattern_in(pattern))))
    except (_TooComplex, RecursionError):
        return ""
    return words if len(words) <= _LONGEST else ""


def describe_pattern(pattern: str) -> str:
    """Return a phrase for text that matches the pattern, to follow a verb such as "print"."""
    if words := pattern_in_words(pattern):
        return f"text of the form {quote(words, _LONGEST)}"
    return f"text that matches the pattern (regular expression) {quote(pattern_in(pattern), 200)}"


def starting_text(pattern: str) -> str:
    """Return the plain text with which every match of the pattern starts."""
    plain = re.match(r"\^?([\w ,:;!'=-]+)(?![*?{])", pattern)
    is_certain = plain and pattern_in_words(pattern.removeprefix("^")).startswith(plain[1])
    return plain[1] if plain and is_certain else ""


def _choice(tokens: deque[str]) -> str:
    options = [_sequence(tokens)]
    while tokens and tokens.popleft() == "|":
        options.append(_sequence(tokens))
    return options[0] if len(options) == 1 else f"<{' or '.join(map(_bare, options))}>"


def _sequence(tokens: deque[str]) -> str:
    words = ""
    while tokens and tokens[0] not in "|)":
        token = tokens.popleft()
        if token in _CLASSES:
            least, most = _bounds(tokens)
            while tokens and tokens[0] == token:
                tokens.popleft()
                low, high = _bounds(tokens)
                least, most = least + low, None if most is None or high is None else most + high
            words += _counted(*_CLASSES[token], least, most)
        elif not (token.startswith("(") and token.endswith(")")):  # That only sets flags.
            words += _repeated(_single(token, tokens), *_bounds(tokens))
    return words


def _counted(singular: str, plural: str, least: int, most: int | None) -> str:
    if most is None and least <= 1:
        return "<any text>" if plural == "characters" else f"<{'any ' * (not least)}{plural}>"
    return f"<{singular}>" if least == most == 1 else f"<{_amount(least, most)} {plural}>"


def _repeated(words: str, least: int, most: int | None) -> str:
    if not words.strip(" "):  # One space stands for any number.
        return words
    if least == most and least <= _MOST_COPIES:
        return words * least
    if (least, most) == (0, 1):
        return f"<optional {_bare(words)}>"
    return f"<{_amount(least, most)} times: {_bare(words.strip(' '))}>"


def _amount(least: int, most: int | None) -> str:
    if most is None:
        return f"{least} or more"
    return str(least) if least == most else f"{least} to {most}"


def _single(token: str, tokens: deque[str]) -> str:
    if token.startswith("("):
        return _choice(tokens)
    if token in _WRITTEN_AS:
        return _WRITTEN_AS[token]
    if token == "{" or _REPEAT.match(token) or re.search(r"\\[^\W_]|\[:", token):
        raise _TooComplex
    if token.startswith("["):
        items = re.findall(r"\\?(.)(?:-\\?(.))?", token[1:-1].removeprefix("^"), re.DOTALL)
        names = (f"{low} to {high}" if high else low.strip() or "a space" for low, high in items)
        return f"<{'anything but ' * (token[1] == '^')}{listing(names, 'or', most=30)}>"
    return token[-1]


def _bounds(tokens: deque[str]) -> tuple[int, int | None]:
    if not (tokens and (repeat := _REPEAT.match(tokens[0]))):
        return 1, 1
    tokens.popleft()
    if not repeat[1]:
        return _BOUNDS[repeat[0]]
    return int(repeat[1]), int(repeat[3] or repeat[1]) if repeat[3] or not repeat[2] else None


def _bare(words: str) -> str:
    """Return the words without the < and > around them, so that those are not doubled."""
    return words[1:-1] if re.fullmatch("<[^<>]*>", words) else words or "nothing"
