"""This module puts what a program printed and what was typed into the order of a terminal."""

from collections.abc import Iterator
from itertools import groupby

from grader.core.encoding import decode
from grader.core.evidence import Turn
from grader.core.text import clip
from grader.sandbox.protocol import Run

_FIRST, _LAST = 10, 30  # turns
_GAP = Turn("[… earlier turns left out …]", "aside")


def turns_of(run: Run) -> tuple[Turn, ...]:
    """Return the turns of an interactive run. Of a long one, only the start and end are kept."""
    # An interactor's line may arrive in pieces.
    joined = groupby(_turns(run), lambda turn: turn.kind)
    turns = [Turn(clip("".join(t.text for t in same), 26, 2100), kind) for kind, same in joined]
    if run.turns_left_out:
        return (_GAP, *turns[2:][-_LAST:])
    if len(turns) > _FIRST + _LAST + 1:
        return (*turns[:_FIRST], _GAP, *turns[-_LAST:])
    return tuple(turns)


def _turns(run: Run) -> Iterator[Turn]:
    start, head, gone = 0, len(run.stdout) // 2, run.left_out[0]
    for after, text in (*run.typed, (len(run.stdout) + gone, None)):
        end = after if after <= head else max(head, after - gone)
        if end > start:
            lost = gone if start < head < end else 0
            yield Turn(clip(decode(run.stdout[start:end]), 24, 2000, lost), "printed")
        if text:
            yield Turn(clip(decode(text), 24, 2000), "typed")
        elif text is not None:
            yield Turn("(the input ends)", "aside")
        start = end
