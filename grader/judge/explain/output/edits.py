"""This module decides what kind of difference each pair of aligned tokens is."""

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


class EditKind(Enum):
    """An `EditKind` says how actual tokens differ from the expected ones."""

    SAME = auto()
    LETTER_CASE = auto()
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
    WRONG_STREAM = auto()  # lines that are on the wrong stream
    WRONG = auto()


@dataclass(slots=True, eq=False)
class Edit:
    """An `Edit` pairs expected tokens (`wanted`) with actual ones (`found`). One may be empty."""

    kind: EditKind
    wanted: Tokens
    found: Tokens
    line_pair: tuple[Tokens, Tokens]  # the expected and the actual lines that contain it
    line: int = 0  # in the actual output
    follows: Token | None = None  # the token that was printed just before it

    @property
    def is_paired(self) -> bool:
        """Return True if both sides have tokens."""
        return bool(self.wanted and self.found)


# Adding or dropping one of these changes the answer, so it counts as a wrong value.
_CHANGES_MEANING = {("not",), ("no",), ("never",), ("non",), ("non", "-"), ("-",), ("\\",)}
_FORMAT_KINDS = (
    EditKind.SAME,
    EditKind.LETTER_CASE,
    EditKind.NUMBER_FORMAT,
    EditKind.SPELLING,
    EditKind.RESPACED,
)


class Classifier:
    """A `Classifier` turns aligned lines of two excerpts into edits."""

    def __init__(self, wanted: Excerpt, found: Excerpt, equality: Equality, stdin: str) -> None:
        """Take the two excerpts, and in `stdin` the start of the program's input."""
        self._wanted, self._found, self._equality = wanted, found, equality
        self._input_words = set(re.findall(r"[^\W\d_]+", stdin.casefold()))
        self._expected_keys = set(keys(wanted.tokens))

    def edits(self, wanted: Tokens, found: Tokens) -> list[Edit]:
        """Return the edits within one pair of lines, including the parts that are the same."""
        line_pair = wanted, found
        if wanted and self._wanted.text_of(wanted) == self._found.text_of(found):  # The usual case.
            return [Edit(EditKind.SAME, *pair, line_pair) for pair in one_by_one(wanted, found)]
        if moved := self.moved_words(wanted, found):
            return [moved]
        if near_matches.is_printed_collection(wanted, found):
            return [Edit(EditKind.COLLECTION, wanted, found, line_pair)]
        if (
            wanted
            and is_prompt(found)
            and not is_prompt(wanted)
            and not _share_a_token(wanted, found)
        ):
            prompt_only = Edit(EditKind.PROMPT, [], found, line_pair)
            return [prompt_only, Edit(self.classify(wanted, []), wanted, [], line_pair)]
        length = prompt_length(wanted, found)
        prompt = [Edit(EditKind.PROMPT, [], found[:length], line_pair)] if length else []
        pairs = pair_tokens(wanted, found[length:])
        edits = [Edit(self.classify(*pair), *pair, line_pair) for pair in pairs]
        _discard_chance_matches(edits, wanted, found[length:])
        return prompt + edits

    def moved_words(self, wanted: Tokens, found: Tokens) -> Edit | None:
        """Return an edit if both sides have the same tokens in a different order, or else None."""
        one, other = (
            keys([token for token in side if token.shape is not Shape.SYMBOL])
            for side in (wanted, found)
        )
        if one == other or Counter(keys(wanted)) != Counter(keys(found)):
            return None
        if all(map(self._equality.same, one, other)):
            return None
        return Edit(EditKind.ORDER, wanted, found, (wanted, found))

    def classify(self, wanted: Tokens, found: Tokens) -> EditKind:
        """Return the kind of difference between two runs of tokens."""
        expected, actual = self._wanted.text_of(wanted), self._found.text_of(found)
        if self._equality.same(expected, actual):
            return EditKind.SAME
        if not (wanted and found) and are_whole_lines(wanted or found):
            return EditKind.MISSING_LINES if wanted else EditKind.EXTRA_LINES
        if near_matches.is_punctuation(wanted, found):
            return EditKind.PUNCTUATION
        if not (wanted and found) and keys(wanted or found) not in _CHANGES_MEANING:
            return EditKind.MISSING if wanted else EditKind.EXTRA
        if expected.casefold() == actual.casefold():
            return EditKind.LETTER_CASE
        if near_matches.is_respaced(wanted, found):
            return EditKind.RESPACED
        if keys(wanted) == keys(found) or near_matches.is_same_number(expected, actual):
            return EditKind.NUMBER_FORMAT
        if len(wanted) == len(found) == 1 and near_matches.is_misspelling(wanted[0], found[0]):
            # A word from the input, or one that is right elsewhere, is a wrong answer.
            is_answer = found[0].key in self._expected_keys and len(actual) > 3
            if not is_answer and found[0].key not in self._input_words:
                return EditKind.SPELLING
        return EditKind.WRONG


def _share_a_token(wanted: Tokens, found: Tokens) -> bool:
    return not set(keys(wanted)).isdisjoint(keys(found))


def _discard_chance_matches(edits: list[Edit], wanted: Tokens, found: Tokens) -> None:
    """Mark edits as wrong where the lines differ so much that any likeness is by chance."""
    unpaired = [edit for edit in edits if edit.kind in (EditKind.EXTRA, EditKind.MISSING)]
    values = [edit for edit in unpaired if _is_unpaired_value(edit)]
    if len({edit.kind for edit in unpaired}) > 1:
        _mark_wrong(unpaired)
    elif len(values) > 1:
        _mark_wrong(values)
    shorter = min(wanted, found, key=len)
    kept = sum(len(edit.wanted) for edit in edits if edit.kind in _FORMAT_KINDS)
    is_bare_answer = all(token.shape is Shape.NUMBER for token in shorter)
    if _any_wrong(edits) and 2 * kept < len(shorter) and not is_bare_answer:
        _mark_wrong(edit for edit in edits if edit.kind not in _FORMAT_KINDS)
    for _, grouped in groupby(edits, lambda edit: edit.kind is EditKind.SAME):
        run = list(grouped)
        is_reworded = _any_wrong(edit for edit in run if is_prose(edit.wanted + edit.found))
        if is_reworded and all(map(is_prose, joined_tokens(run))):
            _mark_wrong(run)


def joined_tokens(edits: list[Edit]) -> tuple[Tokens, Tokens]:
    """Return all the expected tokens of the edits, and all the actual ones."""
    wanted = [token for edit in edits for token in edit.wanted]
    return wanted, [token for edit in edits for token in edit.found]


def _is_unpaired_value(edit: Edit) -> bool:
    return edit.kind in (EditKind.EXTRA, EditKind.MISSING) and not is_prose(
        edit.wanted + edit.found
    )


def _any_wrong(edits: Iterable[Edit]) -> bool:
    return any(edit.kind is EditKind.WRONG for edit in edits)


def _mark_wrong(edits: Iterable[Edit]) -> None:
    for edit in edits:
        edit.kind = EditKind.WRONG


def assign_lines(edits: list[Edit], found: Excerpt) -> None:
    """Set the `line` and `follows` of each edit. Missing text gets the line of its neighbour."""
    last: Token | None = None
    for edit in edits:
        printed = edit.line_pair[1]
        if edit.found:
            edit.line, edit.follows = edit.found[0].line, edit.found[0].before
            last = edit.found[-1]
        elif printed and not (last and printed[0].start <= last.start <= printed[-1].start):
            edit.line = printed[0].line
        else:
            edit.line = last.line if last else found.first_line
            edit.follows = last


def merge_unpaired_values(edits: list[Edit]) -> None:
    """Count missing and extra values as wrong values, if there are wrong values already."""
    if _any_wrong(edits):
        _mark_wrong(filter(_is_unpaired_value, edits))
