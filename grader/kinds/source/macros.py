"""This module expands a student's own macros, so that none can hide a loop or a call."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import regex

from grader.core.languages.grammars import Grammar
from grader.core.syntax_tree import SyntaxTree, span_of

_DEPTH = 4  # of macros that use macros
_MOST_ADDED = 1 << 18  # characters, for each step of that depth
_NOT_CODE = r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])+\''
_BRACKETS = rf"(?P<brackets>\((?:{_NOT_CODE}|[^()]|(?&brackets))*+\))"
_DIRECTIVE = r"(?m:^[ \t]*#(?:\\\n|.)*)"


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: str


def preprocessed(texts: Mapping[Path, str], grammar: Grammar) -> Mapping[Path, str]:
    """Return the files with their macros expanded, and without code that `#if 0` turns off.

    Every line keeps its number.
    """
    texts, macros = dict(texts), dict[str, _Macro]()
    for path, text in texts.items():
        if grammar.macros and regex.search(r"#\s*(?:define|if\s+0)", text):
            texts[path] = _without_disabled(SyntaxTree(text, grammar))
            macros |= _macros_in(SyntaxTree(texts[path], grammar))
    for _ in range(_DEPTH if macros else 0):
        texts = {path: _expanded(text, macros) for path, text in texts.items()}
    return texts


def _without_disabled(tree: SyntaxTree) -> str:
    text = tree.text
    for node, query in tree.find(tree.grammar.disabled):
        start, end, _ = span_of(node)
        start = text.find("\n", start)
        kept = tree.part(node, query.value)
        end = span_of(kept).start if kept else text.rfind("\n", start, end)
        if 0 <= start < end:
            text = text[:start] + regex.sub(".", " ", text[start:end]) + text[end:]
    return text


def _macros_in(tree: SyntaxTree) -> dict[str, _Macro]:
    macros = {}
    for node, query in tree.find(tree.grammar.macros):
        name, listed, value = (tree.part(node, at) for at in (query.name, query.items, query.value))
        body = regex.sub(_NOT_CODE, _without_comment, value.text() if value else "")
        if name and regex.search(r"\b[^\W\d]", body):  # A constant can hide nothing.
            parameters = regex.findall(r"\w+", listed.text()) if listed else None
            macros[name.text()] = _Macro(parameters, " ".join(body.replace("\\\n", " ").split()))
    return macros


def _without_comment(found: regex.Match[str]) -> str:
    return " " if found[0].startswith("/") else found[0]


def _expanded(text: str, macros: Mapping[str, _Macro]) -> str:
    room = _MOST_ADDED

    def expand(use: regex.Match[str]) -> str:
        nonlocal room
        if not use["name"] or room < 0:
            return use[0]
        (parameters, body), rest = macros[use["name"]], use["rest"] or ""
        if parameters is not None and not rest:
            return use[0]
        if parameters is not None:
            inside = regex.sub(_NOT_CODE, _without_comment, rest.strip()[1:-1]).replace("\n", " ")
            arguments = regex.findall(rf"((?:{_NOT_CODE}|{_BRACKETS}|[^,])+)", inside)
            values = dict(zip(parameters, (whole for whole, _ in arguments), strict=False))
            body = regex.sub(r"\w+", lambda word: values.get(word[0], word[0]), body)
            rest = "\n" * rest.count("\n")
        room -= len(body)
        return body + rest

    use = rf"\b(?P<name>\L<names>)\b(?P<rest>\s*{_BRACKETS})?"
    return regex.sub(f"{_NOT_CODE}|{_DIRECTIVE}|{use}", expand, text, names=list(macros))
