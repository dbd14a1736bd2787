"""Program text as a reader can see it: every invisible character gets a sign."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.core.results import DiffLine, Evidence, Transcript
from grader.core.text import reveal, split_lines
from grader.report import sections

_SIGNS = {" ": "␣", "\t": "⇥", "\n": "⏎"}
_MEANINGS = {"␣": "␣ is a space", "⇥": "⇥ is a tab", "⏎": "⏎ is a newline"}
_BLANKS = re.compile(r"( +|\t+|\n)")


class Piece(NamedTuple):
    text: str
    marked: bool = False  # it differs from the other side
    sign: bool = False  # it stands for something that cannot be seen
    role: str = ""  # in a conversation, the kind of its turn


@lru_cache(maxsize=1024)
def diff_line(line: DiffLine, differs: bool) -> list[Piece]:
    pieces: list[Piece] = []
    for span in line.spans:
        text = span.text if differs else span.text.removesuffix("\n")
        pieces += _pieces(text, span.marked, is_last=span is line.spans[-1])
    return pieces


def text_lines(text: str) -> list[list[Piece]]:
    lines = text.removesuffix("\n").split("\n") if text else []
    return [list(_pieces(line, marked=False, is_last=True)) for line in lines]


def transcript_lines(transcript: Transcript) -> list[list[Piece]]:
    """As on a terminal, what is typed goes on from the prompt."""
    lines: list[list[Piece]] = [[]]
    for turn in transcript.turns:
        if turn.kind == "aside":
            lines += [[]] if lines[-1] else []
            lines[-1:] = [[Piece(turn.text, role=turn.kind)], []]
            continue
        for line in split_lines(turn.text):
            pieces = list(_pieces(line.removesuffix("\n"), marked=False, is_last=False))
            pieces = pieces or [Piece(_SIGNS["\n"], sign=True)] * (turn.kind == "typed")
            lines[-1] += [piece._replace(role=turn.kind) for piece in pieces]
            lines += [[]] * line.endswith("\n")
    return lines if lines[-1] else lines[:-1]


def _pieces(text: str, marked: bool, is_last: bool) -> Iterator[Piece]:
    has_edge = (text[-1:] == " " and (is_last or marked)) or (text[:1] == " " and marked)
    if text and text.isascii() and text.isprintable() and not has_edge:  # the usual, made quick
        yield Piece(text, marked)
        return
    parts = list(filter(None, _BLANKS.split(text)))
    for place, part in enumerate(parts):
        # A single space between words can be seen well enough.
        at_edge = place in (0, len(parts) - 1) or parts[place + 1] == "\n"
        trailing = is_last and place == len(parts) - 1
        if part[0] in "\t\n" or (part[0] == " " and (trailing or (marked and at_edge))):
            yield Piece(_SIGNS[part[0]] * len(part), marked, sign=True)
        else:
            yield from (Piece(piece, marked, sign) for piece, sign in reveal(part))


def legend(pieces: Iterable[Piece]) -> str:
    """What the signs among these pieces mean."""
    meanings: dict[str, str] = {}
    for text in (piece.text for piece in pieces if piece.sign):
        if text == "\\r":
            meanings[text] = "\\r is a carriage return, as in Windows line endings"
        else:
            unseen = f"{text} is the code of a character that cannot be seen"
            meanings.setdefault(text[0], _MEANINGS.get(text[0], unseen))
    return f"{'; '.join(meanings.values())}." if meanings else ""


def all_signs(evidence: Evidence) -> Iterator[Piece]:
    sides = (side for pair in sections.outcomes(evidence) for side in pair.sides)
    for text in (*(each.text for each in (*sections.given(evidence), *sides)), evidence.stderr):
        yield from _signs_in_text(text)
    for pieces in transcript_lines(evidence.transcript) if evidence.transcript else ():
        yield from (piece for piece in pieces if piece.sign)
    for row in evidence.diff.rows if evidence.diff else ():
        for line in filter(None, (row.expected, row.actual)):
            yield from (piece for piece in diff_line(line, row.differs) if piece.sign)


@lru_cache(maxsize=256)
def _signs_in_text(text: str) -> list[Piece]:
    return [piece for line in text_lines(text) for piece in line if piece.sign]
