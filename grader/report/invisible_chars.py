"""This module makes a program's text readable by giving invisible characters a visible sign."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.core.evidence import DiffLine, Evidence, Transcript
from grader.core.text import reveal, split_lines
from grader.report import sections

_SIGNS = {" ": "␣", "\t": "⇥", "\n": "⏎"}
_MEANINGS = {"␣": "␣ is a space", "⇥": "⇥ is a tab", "⏎": "⏎ is a newline"}
_BLANKS = re.compile(r"( +|\t+|\n)")


class Piece(NamedTuple):
    """A `Piece` is a part of a line that is shown in one style."""

    text: str
    marked: bool = False  # The text differs between the expected and the actual output.
    sign: bool = False  # The text stands for invisible characters.
    role: str = ""  # In a transcript, this is the `kind` of the turn.


@lru_cache(maxsize=1024)
def diff_line(line: DiffLine, differs: bool) -> list[Piece]:
    """Split one line of a diff into pieces. Its newline gets a sign only if the row differs."""
    pieces: list[Piece] = []
    for span in line.spans:
        text = span.text if differs else span.text.removesuffix("\n")
        pieces += _pieces(text, span.marked, is_last=span is line.spans[-1])
    return pieces


def text_lines(text: str) -> list[list[Piece]]:
    """Split text into lines of pieces. The newlines between them get no sign."""
    lines = text.removesuffix("\n").split("\n") if text else []
    return [list(_pieces(line, marked=False, is_last=True)) for line in lines]


def transcript_lines(transcript: Transcript) -> list[list[Piece]]:
    """Split a transcript into lines of pieces. Typed text follows its prompt, as on a terminal."""
    lines: list[list[Piece]] = [[]]
    for turn in transcript.turns:
        if turn.kind == "aside":
            if not lines[-1]:
                lines.pop()
            lines += [[Piece(turn.text, role=turn.kind)], []]
            continue
        for line in split_lines(turn.text):
            pieces = list(_pieces(line.removesuffix("\n"), marked=False, is_last=False))
            if not pieces and turn.kind == "typed":
                pieces = [Piece(_SIGNS["\n"], sign=True)]
            lines[-1] += [piece._replace(role=turn.kind) for piece in pieces]
            if line.endswith("\n"):
                lines.append([])
    return lines if lines[-1] else lines[:-1]


def _pieces(text: str, marked: bool, is_last: bool) -> Iterator[Piece]:
    has_edge = (text[-1:] == " " and (is_last or marked)) or (text[:1] == " " and marked)
    if text and text.isascii() and text.isprintable() and not has_edge:  # the common case
        yield Piece(text, marked)
        return
    parts = list(filter(None, _BLANKS.split(text)))
    for index, part in enumerate(parts):
        # A single space between words can be seen well enough.
        at_edge = index in (0, len(parts) - 1) or parts[index + 1] == "\n"
        trailing = is_last and index == len(parts) - 1
        if part[0] in "\t\n" or (part[0] == " " and (trailing or (marked and at_edge))):
            yield Piece(_SIGNS[part[0]] * len(part), marked, sign=True)
        else:
            yield from (Piece(piece, marked, sign) for piece, sign in reveal(part))


def legend(pieces: Iterable[Piece]) -> str:
    """Return a sentence that explains the signs among these pieces, or "" if there are none."""
    meanings: dict[str, str] = {}
    for text in (piece.text for piece in pieces if piece.sign):
        if text == "\\r":
            meanings[text] = "\\r is a carriage return, as in Windows line endings"
        else:
            unseen = f"{text} is the code of a character that cannot be seen"
            meanings.setdefault(text[0], _MEANINGS.get(text[0], unseen))
    return f"{'; '.join(meanings.values())}." if meanings else ""


def all_signs(evidence: Evidence) -> Iterator[Piece]:
    """Yield every sign that showing this evidence needs, so that a page can give its legend."""
    sides = (side for pair in sections.output_pairs(evidence) for side in pair.sides)
    for block in (*sections.input_blocks(evidence), *sides):
        yield from _signs_in_text(block.text)
    yield from _signs_in_text(evidence.stderr)
    for pieces in transcript_lines(evidence.transcript) if evidence.transcript else ():
        yield from (piece for piece in pieces if piece.sign)
    for row in evidence.diff.rows if evidence.diff else ():
        for line in filter(None, (row.expected, row.actual)):
            yield from (piece for piece in diff_line(line, row.differs) if piece.sign)


@lru_cache(maxsize=256)
def _signs_in_text(text: str) -> list[Piece]:
    return [piece for line in text_lines(text) for piece in line if piece.sign]
