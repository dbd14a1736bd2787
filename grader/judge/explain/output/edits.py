"""What sort of difference each pair of aligned tokens is."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from grader.judge.compare.equality import Equality
from grader.judge.explain.output import near_matches
from grader.judge.explain.output.align import is_prompt, one_by_one, pair_tokens, prompt_length
from grader.judge.explain.output.tokens import (
    Excerpt,
    Shape,
    Token,
    Tokens,
    are_whole_lines,
    is_prose,
    keys,
)


class Sort(Enum):
    SAME = auto()
    CASE = auto()
    NUMBER_FORMAT = auto()
    SPELLING = auto()
    PUNCTUATION = auto()
    RESPACED = auto()
    ORDER = auto()
    COLLECTION = auto()
    PROMPT = auto()
    EXTRA = auto()
    MISSING = auto()
    EXTRA_LINES = auto()
    MISSING_LINES = auto()
    STRAY = auto()  # lines that are on the wrong stream
    WRONG = auto()


@dataclass(slots=True, eq=False)
class Edit:
    sort: Sort
    wanted: Tokens
    found: Tokens
    context: tuple[Tokens, Tokens]  # the lines that it lies in
    line: int = 0  # in the actual output
    follows: Token | None = None  # what was printed just before it

    @property
    def is_paired(self) -> bool:
        return bool(self.wanted and self.found)


# With one of these more or less, a line gives another answer.
_NOT_MERE_TEXT = {("not",), ("no",), ("never",), ("non",), ("non", "-"), ("-",), ("\\",)}
_OF_FORM = (Sort.SAME, Sort.CASE, Sort.NUMBER_FORMAT, Sort.SPELLING, Sort.RESPACED)


class Classifier:
    def __init__(self, wanted: Excerpt, found: Excerpt, equality: Equality, given: str) -> None:
        """`given` is the start of the program's input."""
        self._wanted, self._found, self._equality = wanted, found, equality
        self._data = set(re.findall(r"[^\W\d_]+", given.casefold()))
        self._answers = set(keys(wanted.tokens))

    def edits(self, wanted: Tokens, found: Tokens) -> list[Edit]:
        """Those within one pair of lines."""
        context = wanted, found
        if wanted and self._wanted.spelt(wanted) == self._found.spelt(found):  # Most lines are.
            return [Edit(Sort.SAME, *pair, context) for pair in one_by_one(wanted, found)]
        if moved := self.moved_words(wanted, found):
            return [moved]
        if near_matches.is_printed_collection(wanted, found):
            return [Edit(Sort.COLLECTION, wanted, found, context)]
        if wanted and is_prompt(found) and not is_prompt(wanted) and not _meet(wanted, found):
            prompt_only = Edit(Sort.PROMPT, [], found, context)
            return [prompt_only, Edit(self.sort(wanted, []), wanted, [], context)]
        length = prompt_length(wanted, found)
        prompt = [Edit(Sort.PROMPT, [], found[:length], context)] if length else []
        pairs = pair_tokens(wanted, found[length:])
        edits = [Edit(self.sort(*pair), *pair, context) for pair in pairs]
        _doubt(edits, wanted, found[length:])
        return prompt + edits

    def moved_words(self, wanted: Tokens, found: Tokens) -> Edit | None:
        one, other = (
            keys([token for token in side if token.shape is not Shape.SIGN])
            for side in (wanted, found)
        )
        if one == other or Counter(keys(wanted)) != Counter(keys(found)):
            return None
        if all(map(self._equality.same, one, other)):
            return None
        return Edit(Sort.ORDER, wanted, found, (wanted, found))

    def sort(self, wanted: Tokens, found: Tokens) -> Sort:
        expected, actual = self._wanted.spelt(wanted), self._found.spelt(found)
        if self._equality.same(expected, actual):
            return Sort.SAME
        if not (wanted and found) and are_whole_lines(wanted or found):
            return Sort.MISSING_LINES if wanted else Sort.EXTRA_LINES
        if near_matches.is_punctuation(wanted, found):
            return Sort.PUNCTUATION
        if not (wanted and found) and keys(wanted or found) not in _NOT_MERE_TEXT:
            return Sort.MISSING if wanted else Sort.EXTRA
        if expected.casefold() == actual.casefold():
            return Sort.CASE
        if near_matches.is_respaced(wanted, found):
            return Sort.RESPACED
        if keys(wanted) == keys(found) or near_matches.is_same_number(expected, actual):
            return Sort.NUMBER_FORMAT
        if len(wanted) == len(found) == 1 and near_matches.is_misspelling(wanted[0], found[0]):
            # A word from the input, or one that is right elsewhere, is a wrong answer.
            is_answer = found[0].key in self._answers and len(actual) > 3
            if not is_answer and found[0].key not in self._data:
                return Sort.SPELLING
        return Sort.WRONG


def _meet(wanted: Tokens, found: Tokens) -> bool:
    return not set(keys(wanted)).isdisjoint(keys(found))


def _doubt(edits: list[Edit], wanted: Tokens, found: Tokens) -> None:
    """Where a line is simply another, its chance likenesses explain nothing."""
    loose = [edit for edit in edits if edit.sort in (Sort.EXTRA, Sort.MISSING)]
    values = [edit for edit in loose if _is_stray_value(edit)]
    if len({edit.sort for edit in loose}) > 1:
        _call_wrong(loose)
    elif len(values) > 1:
        _call_wrong(values)
    shorter = min(wanted, found, key=len)
    kept = sum(len(edit.wanted) for edit in edits if edit.sort in _OF_FORM)
    is_bare_answer = all(token.shape is Shape.NUMBER for token in shorter)
    if _any_wrong(edits) and 2 * kept < len(shorter) and not is_bare_answer:
        _call_wrong(edit for edit in edits if edit.sort not in _OF_FORM)
    for _, grouped in groupby(edits, lambda edit: edit.sort is Sort.SAME):
        run = list(grouped)
        is_reworded = _any_wrong(edit for edit in run if is_prose(edit.wanted + edit.found))
        if is_reworded and all(map(is_prose, sides(run))):
            _call_wrong(run)


def sides(edits: list[Edit]) -> tuple[Tokens, Tokens]:
    wanted = [token for edit in edits for token in edit.wanted]
    return wanted, [token for edit in edits for token in edit.found]


def _is_stray_value(edit: Edit) -> bool:
    return edit.sort in (Sort.EXTRA, Sort.MISSING) and not is_prose(edit.wanted + edit.found)


def _any_wrong(edits: Iterable[Edit]) -> bool:
    return any(edit.sort is Sort.WRONG for edit in edits)


def _call_wrong(edits: Iterable[Edit]) -> None:
    for edit in edits:
        edit.sort = Sort.WRONG


def place(edits: list[Edit], found: Excerpt) -> None:
    """What is missing has no line of its own, so it gets its neighbour's."""
    last: Token | None = None
    for edit in edits:
        printed = edit.context[1]
        if edit.found:
            edit.line, edit.follows, last = edit.found[0].line, edit.found[0].before, edit.found[-1]
        elif printed and not (last and printed[0].start <= last.start <= printed[-1].start):
            edit.line = printed[0].line
        else:
            edit.line, edit.follows = last.line if last else found.first_line, last


def demote_stray_values(edits: list[Edit]) -> None:
    """Among wrong values, one that is missing or left over is just one more."""
    if _any_wrong(edits):
        _call_wrong(filter(_is_stray_value, edits))
