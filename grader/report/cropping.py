"""This module cuts quoted text down to a few rows and a width, and keeps the part that matters."""

import re
from collections.abc import Iterator
from itertools import groupby

from grader.report.failure import Line, Quoted, text_width
from grader.report.invisible_chars import Piece

_CARETS = re.compile(r"[\s|~]*\^[\s~^]*")  # a row that only points into the one above it
_MORE = Quoted([Piece("…")])


def cropped(lines: list[Line], most_rows: int, width: int) -> Iterator[Line]:
    """Yield the lines, with each run of quoted ones cut to about `most_rows` rows of `width`."""
    for is_quoted, group in groupby(lines, lambda line: isinstance(line, Quoted)):
        run = list(group)
        block = [each for each in run if isinstance(each, Quoted)]
        yield from _narrowed(_shortened(block, most_rows), width) if is_quoted else run


def _text(row: Quoted) -> str:
    return "".join(piece.text for piece in row.pieces)


def _shortened(block: list[Quoted], most: int) -> list[Quoted]:
    """Return the rows around the block's key row. A row of carets stays with the row above it."""
    if len(block) <= most + 1:
        return block
    key = next((index for index, row in enumerate(block) if row.is_key), 0)
    start = max(min(key - (most > 2), len(block) - most), 0)
    end = start + most
    end += end < len(block) and bool(_CARETS.fullmatch(_text(block[end])))
    # A line's number shows by itself that others come before it.
    before = [_MORE] if start and not block[start].number and most > 1 else []
    is_open = end < len(block) and (most > 1 or not block[start].number)
    return [*before, *block[start:end], *([_MORE] if is_open else [])]


def _narrowed(block: list[Quoted], width: int) -> Iterator[Quoted]:
    """Cut rows to the width. To keep a ^ in view, its row and the one above lose their start."""
    room = width - len(_MORE.gutter)
    skips = [0] * len(block)
    for index, text in enumerate(map(_text, block)):
        if index and _CARETS.fullmatch(text) and text.index("^") > room - 10:
            skips[index - 1] = skips[index] = text.index("^") - room // 2
    for row, skip in zip(block, skips, strict=True):
        yield row._replace(pieces=list(_columns(row, skip, width - len(row.gutter))))


def _columns(row: Quoted, skip: int, room: int) -> Iterator[Piece]:
    """Yield the pieces that fill `room` columns after the first `skip`, with … at each cut."""
    text = _text(row)
    is_cut = text_width(text) > skip + room
    start, end, column = skip + bool(skip), skip + room - is_cut, 0
    cut = Piece(" " if _CARETS.fullmatch(text) else "…")
    yield from [cut] * bool(skip)
    for piece in row.pieces:
        kept = []
        for character in piece.text[:end]:
            column += text_width(character)
            kept += [character] * (start < column <= end)
        yield piece._replace(text="".join(kept))
    yield from [cut] * is_cut
