"""This module writes the sentences about wrong, missing or extra words, numbers and symbols."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from grader.core.findings import FindingKind
from grader.core.text import quote
from grader.judge.compare.mode import SPACE, WORD
from grader.judge.explain.output.align import is_prompt
from grader.judge.explain.output.edits import Edit, EditKind, joined_tokens
from grader.judge.explain.output.phrases import Observation, contrast
from grader.judge.explain.output.prompts import OTHER_WORDING, reworded_labels
from grader.judge.explain.output.tokens import Excerpt, Shape, Tokens, is_prose, keys

_SHORT_LINE = 50


class ContentExplainer:
    """A `ContentExplainer` describes the edits within lines, apart from their white space."""

    def __init__(self, wanted: Excerpt, found: Excerpt, by_line: bool, noun: str) -> None:
        self._wanted, self._found, self._by_line = wanted, found, by_line
        self._noun = noun

    def observations(self, edits: list[Edit]) -> Iterator[Observation]:
        """Yield the substitutions, then the first wrong value, then every other difference."""
        swapped = self._consistent_swaps(edits)
        for swap, occurrences in swapped.items():
            if len(occurrences) > 1:
                yield _substitution(*swap, occurrences[0].line, self._noun)
        explained = {
            edit for occurrences in swapped.values() if len(occurrences) > 1 for edit in occurrences
        }
        wrong = [edit for edit in edits if edit.kind is EditKind.WRONG and edit not in explained]
        if wrong and (reworded := self._reworded(wrong)):
            yield reworded
            told = {id(edit.line_pair) for edit in wrong}
            edits = [edit for edit in edits if id(edit.line_pair) not in told]
        elif wrong:
            single_swaps = [swap for swap, occurrences in swapped.items() if occurrences == wrong]
            yield self._wrong_value(
                wrong, edits, _swap_summary(*single_swaps[0]) if single_swaps else ""
            )
        for edit in edits:
            if edit.kind is not EditKind.SAME and (observation := self._describe(edit)):
                yield observation

    def _texts(self, edit: Edit) -> tuple[str, str]:
        return self._wanted.text_of(edit.wanted), self._found.text_of(edit.found)

    def _consistent_swaps(self, edits: list[Edit]) -> dict[tuple[str, str], list[Edit]]:
        """Return each `(expected, actual)` swap that is made wherever that text is expected."""
        swaps: dict[tuple[str, str], list[Edit]] = {}
        for edit in edits:
            if edit.kind is EditKind.WRONG and len(edit.wanted) == 1 and edit.found:
                swaps.setdefault(self._texts(edit), []).append(edit)
        expected_counts = Counter(token.text for edit in edits for token in edit.wanted)
        numeric = [swap for swap, occurrences in swaps.items() if _swaps_numbers(occurrences[0])]
        if len(numeric) > 1:  # Several wrong numbers point to a wrong calculation, not to a swap.
            for swap in numeric:
                del swaps[swap]
        return {
            swap: occurrences
            for swap, occurrences in swaps.items()
            if len(occurrences) == expected_counts[swap[0]]
            and all(WORD.fullmatch(text) for text in swap)
            and (self._found.is_whole or not occurs(swap[0], self._found.text))
        }

    def _reworded(self, wrong: list[Edit]) -> Observation | None:
        """Describe the wrong words as other wording, if all of them are in prompts or labels."""
        labels = [
            reworded_labels(self._wanted.text_of(one), self._found.text_of(other))
            for one, other in {id(edit.line_pair): edit.line_pair for edit in wrong}.values()
        ]
        if not (labels[0] and all(labels)):
            return None
        line = wrong[0].line
        sentence = f"On {self._noun} {line}, the wording differs: {contrast(*labels[0])}"
        return Observation(FindingKind.WRONG_VALUE, line, sentence, OTHER_WORDING)

    def _wrong_value(self, wrong: list[Edit], edits: list[Edit], summary: str) -> Observation:
        first = wrong[0]
        in_line = [
            edit for edit in edits if edit.line_pair is first.line_pair and edit.line == first.line
        ]
        start = end = in_line.index(first)
        while in_line[end + 1 : end + 2] and in_line[end + 1].kind is EditKind.WRONG:
            end += 1
        wanted, found = (
            self._wanted.text_of(first.line_pair[0]),
            self._found.text_of(first.line_pair[1]),
        )
        is_short = max(len(wanted), len(found)) <= _SHORT_LINE and "\n" not in wanted + found
        # Quote the whole line, unless it also differs in other ways, even allowed ones.
        is_sole_cause = is_short and all(
            edit in wrong or len(set(self._texts(edit))) == 1 for edit in in_line
        )
        is_tidy = all(text == " ".join(text.split()) for text in (wanted, found))
        if self._by_line and is_sole_cause and (is_tidy or "\\" in found):
            end = len(in_line)
        else:
            one, other = joined_tokens(in_line[start : end + 1])
            if not (one and other):
                one, other = joined_tokens(in_line[max(0, start - 1) : end + 2])
            wanted, found = self._wanted.text_of(one), self._found.text_of(other)
        others = {edit.line for edit in wrong if edit not in in_line[: end + 1]}
        more = " (there are more differences after that)" if others else ""
        if len(others) == 1 and first.line not in others:
            more = f" ({self._noun} {min(others)} differs too)"
        sentence = f"On {self._noun} {first.line}, {contrast(wanted, found)}{more}"
        return Observation(FindingKind.WRONG_VALUE, first.line, sentence, summary)

    def _describe(self, edit: Edit) -> Observation | None:
        expected, actual = self._texts(edit)
        line = edit.line
        match edit.kind:
            case EditKind.LETTER_CASE:
                kind, summary = FindingKind.LETTER_CASE, "wrong capital or small letters"
                opening = f"{self._noun} {line} differs in capital and small letters"
            case EditKind.NUMBER_FORMAT:
                kind, summary = FindingKind.NUMBER_FORMAT, "numbers in the wrong format"
                opening = f"{self._noun} {line} writes a number in a different format"
            case EditKind.SPELLING:
                kind = FindingKind.SPELLING
                summary = f"{quote(actual)} instead of {quote(expected)}"
                opening = f"{self._noun} {line} spells a word differently"
            case EditKind.RESPACED if ("\n" in expected) != ("\n" in actual) and self._by_line:
                kind, summary = FindingKind.LINE_BREAKS, "wrong line breaks"
                opening = f"{self._noun} {line} has a line break in a different place"
            case EditKind.RESPACED:
                kind, summary = FindingKind.SPACING, "wrong spacing"
                opening = f"{self._noun} {line} is spaced differently"
                if not self._by_line:
                    expected, actual = (" ".join(text.split()) for text in (expected, actual))
                if any(gap.strip(SPACE) for gap in map(self._found.gap_after, edit.found[:-1])):
                    return None  # An invisible character splits it, and has its own finding.
            case EditKind.COLLECTION:
                kind, summary = FindingKind.EXTRA_TEXT, "a whole list in place of its items"
                opening = f"{self._noun} {line} shows a whole list or tuple in place of its items"
            case EditKind.PUNCTUATION:
                return self._punctuation(edit, line)
            case EditKind.ORDER:
                return self._order(edit)
            case EditKind.PROMPT | EditKind.EXTRA:
                return extra_text(actual, edit.found, line, self._noun)
            case EditKind.MISSING:
                return self._missing(edit, line)
            case _:
                return None
        return Observation(kind, line, f"{opening}: {contrast(expected, actual)}", summary)

    def _punctuation(self, edit: Edit, line: int) -> Observation:
        expected, actual = self._texts(edit)
        position = _position_in_line(edit)
        if not actual:
            detail, summary = (
                f"{quote(expected)} is missing {position}",
                f"a missing {quote(expected)}",
            )
        elif not expected:
            detail, summary = (
                f"no {quote(actual)} is expected {position}",
                f"a stray {quote(actual)}",
            )
        else:
            detail = f"{position}, {contrast(expected, actual)}"
            summary = f"{quote(actual)} instead of {quote(expected)}"
        return Observation(
            FindingKind.SPELLING,
            line,
            f"{self._noun} {line} is punctuated differently: {detail}",
            summary,
        )

    def _missing(self, edit: Edit, line: int) -> Observation:
        text = quote(self._wanted.text_of(edit.wanted))
        continues_invisibly = any(token.line == line for token in self._found.invisible)
        if edit.follows and edit.follows.closes_line and self._by_line and not continues_invisibly:
            sentence = f"{self._noun} {line} stops {_position_in_line(edit)}, "
            sentence += f"but {text} is expected to follow"
            return Observation(FindingKind.MISSING_TEXT, line, sentence, "a line that stops early")
        sentence = f"{self._noun} {line} is missing {text} {_position_in_line(edit)}"
        summary = f"a missing {text}" if is_prose(edit.wanted) else "a missing value"
        return Observation(FindingKind.MISSING_TEXT, line, sentence, summary)

    def _order(self, edit: Edit) -> Observation:
        one, other = (
            [token for token in side if token.shape is not Shape.SYMBOL]
            for side in (edit.wanted, edit.found)
        )
        differing = [index for index, token in enumerate(one) if token.key != other[index].key]
        moved = slice(differing[0], differing[-1] + 1)
        unlabelled = slice(int(one[0].key == other[0].key and is_prose(one[:1])), None)
        is_reversed = any(
            keys(one[part]) == keys(other[part])[::-1] for part in (slice(None), unlabelled)
        )
        order = "reverse" if is_reversed else "another"
        line = other[differing[0]].line
        items = "words" if self._by_line or is_prose(one) else "values"
        items = "numbers" if all(token.shape is Shape.NUMBER for token in one) else items
        if self._by_line and other[0].line == other[-1].line:
            texts = self._wanted.text_of(one[moved]), self._found.text_of(other[moved])
            sentence = (
                f"{self._noun} {line} has the right {items} in {order} order: {contrast(*texts)}"
            )
        else:
            first = contrast(one[differing[0]].text, other[differing[0]].text)
            sentence = (
                f"You print the right {items} in {order} order: on {self._noun} {line}, {first}"
            )
        return Observation(FindingKind.WORD_ORDER, line, sentence, "words in another order")


def is_labelled(tokens: Tokens) -> bool:
    """Return True if the tokens have words, or a one-letter name as in "n?" and "x = 1"."""
    is_named = tokens[0].shape is Shape.WORD and keys(tokens[1:2]) in {("?",), (":",), ("=",)}
    return is_named or is_prose(tokens)


def extra_text(text: str, tokens: Tokens, line: int, noun: str) -> Observation:
    """Describe text that is not expected, with advice if it looks like a prompt or a heading."""
    sentence = f"On {noun} {line}, {quote(text)} is not part of the expected output"
    if not is_labelled(tokens):
        return Observation(FindingKind.EXTRA_TEXT, line, sentence, "extra values")
    runs = groupby(tokens, lambda token: token.shape)
    words = next(list(run) for shape, run in runs if shape is Shape.WORD)
    summary = f"the extra text {quote(' '.join(token.text for token in words), 30)}"
    if is_prompt(tokens):
        sentence += ": do not print a prompt or label that the task does not ask for"
    elif tokens[0].opens_line and tokens[-1].closes_line:
        sentence += ": if it is a heading or is there for debugging, remove it"
    return Observation(FindingKind.EXTRA_TEXT, line, sentence, summary)


def _position_in_line(edit: Edit) -> str:
    if edit.follows and edit.follows.line == edit.line:
        return f"after {quote(edit.follows.text)}"
    return "at its start"


def _swaps_numbers(edit: Edit) -> bool:
    return all(token.shape is Shape.NUMBER for token in edit.wanted + edit.found)


def occurs(word: str, text: str) -> bool:
    """Return True if `word` occurs in `text` as a whole word."""
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def _quote_unless_plain(text: str) -> str:
    return text if text.isascii() and text.isalnum() and len(text) <= 20 else quote(text)


def _substitution(expected: str, actual: str, line: int, noun: str) -> Observation:
    wanted, found = _quote_unless_plain(expected), _quote_unless_plain(actual)
    sentence = f"You print {found} wherever {wanted} is expected, as on {noun} {line}"
    return Observation(FindingKind.SUBSTITUTION, line, sentence, _swap_summary(expected, actual))


def _swap_summary(expected: str, actual: str) -> str:
    return f"{_quote_unless_plain(actual)} instead of {_quote_unless_plain(expected)}"
