"""This module reads just enough Java, C, C++ and JavaScript to see which names the code uses.

Blanked text keeps its length and its lines, so a match in it has the same place in the code.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

_HIDDEN = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`'
    r"|(?<!\d)'(?:\\.|[^'\\\n])*'"
    r"|(?<=[(,=])\s*/(?![/*])(?:\\.|[^/\\\n])+/"  # a regular expression of JavaScript's
)
_NAME = re.compile(r"(?:(\.\.\.|\.|->(?! )|::)\s*)?(?<![\w$])((?!\d)[\w$]+)(\s*\()?")
_NOT_TYPES = (
    "new|return|await|else|throw|typeof|instanceof|in|of|case|delete|struct|enum|union|do"
    "|assert|sizeof|extends"
)
_DECLARED = re.compile(
    rf"\b(?!(?:{_NOT_TYPES})\b)\w+[ \t]+(?=([\w$]+)\s*(?:[=;,(){{[]|:(?!:)|$| of | in ))"
    r"|[>\]*&,][ \t]*([\w$]+)\s*(?:\[\w*\])*\s*=(?![=>])"
    r"|(?:\w>+|\[\])[ \t]+([\w$]+)|([\w$]+|\([\w\s,]*\))\s*(?:=>|-> )"
)
_KEYWORD = re.compile(
    rf"{_NOT_TYPES}|if|for|while|switch|try|catch|break|continue|function|async|class|this"
    r"|void|int|long|short|char|float|double|bool|boolean|byte|unsigned|signed|auto|var|let|const"
    r"|final|static|true|false|null|NULL|nullptr|undefined|std|import|include|using|namespace"
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class CallCode(NamedTuple):
    """This is all that a driver needs to know of a call. It holds no expected result."""

    setup: str
    expression: str
    defines: tuple[str, ...] = ()  # the names that no library may supply in the student's place

    @property
    def text(self) -> str:
        """Return the setup and the expression as one piece of code."""
        return f"{self.setup}\n;{self.expression}"

    @property
    def declared(self) -> set[str]:
        """Return the variables that the code declares."""
        found = (" ".join(groups) for groups in _DECLARED.findall(blank(self.text)))
        return set(re.findall(r"[\w$]+", " ".join(found)))

    @property
    def names(self) -> tuple[str, ...]:
        """Return the names that the code takes from the submission or from a library."""
        code, declared = blank(self.text), self.declared
        found = (match[2] for match in _NAME.finditer(code) if match[1] in (None, "..."))
        return tuple(
            dict.fromkeys(n for n in found if not (n in declared or _KEYWORD.fullmatch(n)))
        )


def blank(code: str) -> str:
    """Return the code with spaces for its comments, and for what is between its quotes."""

    def spaces(match: re.Match[str]) -> str:
        text = match[0]
        if text[0] not in "\"'`":
            return _spaces(text)
        inside = _spaces(text[1:-1])
        if text[:2] == "'\\":  # An escape is one character, and must not look like a longer text.
            return f"' '{inside[1:]}"
        return f"{text[0]}{inside}{text[0]}"

    return _HIDDEN.sub(spaces, code)


def outline(code: str) -> str:
    """Return blanked code with spaces for all that is between braces or round brackets.

    What a namespace or an `extern "C"` block holds is kept, since that is at the top level too.
    """
    pieces, depth, start = [], 0, 0
    for match in re.finditer(r'\b(?:namespace[\w\s:]*|extern\s*" *"\s*)\{|[(){}]', code):
        if match[0] in "({" or (depth and match[0][-1] == "{"):
            depth += 1
            if depth == 1:
                pieces.append(code[start : match.end()])
                start = match.end()
        elif match[0] in ")}" and depth:
            depth -= 1
            if not depth:
                pieces.append(_spaces(code[start : match.start()]))
                start = match.start()
    return "".join(pieces) + (_spaces(code[start:]) if depth else code[start:])


def _spaces(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def with_names(code: str, change: Callable[[str, bool], str]) -> str:
    """Replace each bare name by what `change` gives for it, and for whether it is being called."""
    pieces, start = list[str](), 0
    for match in _NAME.finditer(blank(code)):
        if not match[1]:
            pieces += code[start : match.start(2)], change(match[2], bool(match[3]))
            start = match.end(2)
    return "".join(pieces) + code[start:]


def syntax_fault(code: str) -> str:
    """Return what is wrong with code that none of these languages accepts, or else ""."""
    blanked, due = blank(code), []
    if re.search(r"[\"`]|(?<!\d)'", re.sub(r"([\"'`])\s*\1", "", blanked)):
        return "a quote is not closed"
    for bracket in re.findall(r"[][(){}]", blanked):
        if bracket in _CLOSING:
            due.append(_CLOSING[bracket])
        elif not due or due.pop() != bracket:
            return f"the {bracket} closes nothing"
    if due:
        return f"a {due[-1]} is missing"
    if re.search(r"\b\d+ +\d", blanked):
        return "a comma is missing"
    return "a value is missing" if re.search(r"\([^[(]*,\s*,|\(\s*,", blanked) else ""
