"""Sentences for the differences in what the tokens say."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from grader.core.results import FindingKind
from grader.core.text import quote
from grader.judge.compare.mode import SPACE, WORD
from grader.judge.explain.output.align import is_prompt
from grader.judge.explain.output.edits import Edit, Sort, sides
from grader.judge.explain.output.phrases import Remark, contrast
from grader.judge.explain.output.tokens import Excerpt, Shape, Tokens, is_prose, keys

_SHORT_LINE = 50


class Content:
    def __init__(self, wanted: Excerpt, found: Excerpt, by_line: bool) -> None:
        self._wanted, self._found, self._by_line = wanted, found, by_line

    def remarks(self, edits: list[Edit]) -> Iterator[Remark]:
        swapped = self._swapped(edits)
        for swap, places in swapped.items():
            if len(places) > 1:
                yield _substitution(*swap, places[0].line)
        explained = {edit for places in swapped.values() if len(places) > 1 for edit in places}
        wrong = [edit for edit in edits if edit.sort is Sort.WRONG and edit not in explained]
        if wrong:
            lone = [swap for swap, places in swapped.items() if places == wrong]
            yield self._wrong_value(wrong, edits, _swap_gist(*lone[0]) if lone else "")
        for edit in edits:
            if edit.sort is not Sort.SAME and (remark := self._remark(edit)):
                yield remark

    def _texts(self, edit: Edit) -> tuple[str, str]:
        return self._wanted.spelt(edit.wanted), self._found.spelt(edit.found)

    def _swapped(self, edits: list[Edit]) -> dict[tuple[str, str], list[Edit]]:
        """The swaps that are made every time that there is the chance."""
        swaps: dict[tuple[str, str], list[Edit]] = {}
        for edit in edits:
            if edit.sort is Sort.WRONG and len(edit.wanted) == 1 and edit.found:
                swaps.setdefault(self._texts(edit), []).append(edit)
        chances = Counter(token.text for edit in edits for token in edit.wanted)
        numeric = [swap for swap, places in swaps.items() if _swaps_numbers(places[0])]
        for swap in numeric if len(numeric) > 1 else ():  # Then it is the sums that are wrong.
            del swaps[swap]
        return {
            swap: places
            for swap, places in swaps.items()
            if len(places) == chances[swap[0]]
            and all(WORD.fullmatch(text) for text in swap)
            and (self._found.is_whole or not occurs(swap[0], self._found.text))
        }

    def _wrong_value(self, wrong: list[Edit], edits: list[Edit], summary: str) -> Remark:
        first = wrong[0]
        in_line = [e for e in edits if e.context is first.context and e.line == first.line]
        start = end = in_line.index(first)
        while in_line[end + 1 : end + 2] and in_line[end + 1].sort is Sort.WRONG:
            end += 1
        wanted, found = self._wanted.spelt(first.context[0]), self._found.spelt(first.context[1])
        is_short = max(len(wanted), len(found)) <= _SHORT_LINE and "\n" not in wanted + found
        # The whole line reads better, unless it differs in other ways, forgiven ones too.
        is_sole_cause = is_short and all(
            edit in wrong or len(set(self._texts(edit))) == 1 for edit in in_line
        )
        is_tidy = all(text == " ".join(text.split()) for text in (wanted, found))
        if self._by_line and is_sole_cause and (is_tidy or "\\" in found):
            end = len(in_line)
        else:
            one, other = sides(in_line[start : end + 1])
            if not (one and other):
                one, other = sides(in_line[max(0, start - 1) : end + 2])
            wanted, found = self._wanted.spelt(one), self._found.spelt(other)
        others = {edit.line for edit in wrong if edit not in in_line[: end + 1]}
        more = " (more differs after that)" if others else ""
        if len(others) == 1 and first.line not in others:
            more = f" (line {min(others)} differs too)"
        sentence = f"On line {first.line}, {contrast(wanted, found)}{more}"
        return Remark(FindingKind.WRONG_VALUE, first.line, sentence, summary)

    def _remark(self, edit: Edit) -> Remark | None:
        expected, actual = self._texts(edit)
        line = edit.line
        match edit.sort:
            case Sort.CASE:
                kind, summary = FindingKind.LETTER_CASE, "other capitals"
                said = f"Line {line} differs in capital and small letters"
            case Sort.NUMBER_FORMAT:
                kind, summary = FindingKind.NUMBER_FORMAT, "numbers in another form"
                said = f"Line {line} writes a number in another form"
            case Sort.SPELLING:
                kind, summary = (
                    FindingKind.SPELLING,
                    f"{quote(actual)} instead of {quote(expected)}",
                )
                said = f"Line {line} spells a word differently"
            case Sort.RESPACED if ("\n" in expected) != ("\n" in actual) and self._by_line:
                kind, summary = FindingKind.LINE_BREAKS, "other line breaks"
                said = f"Line {line} is broken differently"
            case Sort.RESPACED:
                kind, summary, said = (
                    FindingKind.SPACING,
                    "other spacing",
                    f"Line {line} is spaced differently",
                )
                if not self._by_line:
                    expected, actual = (" ".join(text.split()) for text in (expected, actual))
                if any(each.strip(SPACE) for each in map(self._found.gap_after, edit.found[:-1])):
                    return None  # An unseen character splits it, and has its own finding.
            case Sort.COLLECTION:
                kind, summary = FindingKind.EXTRA_TEXT, "a whole list in place of its items"
                said = f"Line {line} shows a whole list or tuple in place of its items"
            case Sort.PUNCTUATION:
                return self._punctuation(edit, line)
            case Sort.ORDER:
                return self._order(edit)
            case Sort.PROMPT | Sort.EXTRA:
                return extra_text(actual, edit.found, line)
            case Sort.MISSING:
                return self._missing(edit, line)
            case _:
                return None
        return Remark(kind, line, f"{said}: {contrast(expected, actual)}", summary)

    def _punctuation(self, edit: Edit, line: int) -> Remark:
        expected, actual = self._texts(edit)
        place = _beside(edit)
        if not actual:
            said, summary = f"{quote(expected)} is missing {place}", f"a missing {quote(expected)}"
        elif not expected:
            said, summary = f"no {quote(actual)} is expected {place}", f"a stray {quote(actual)}"
        else:
            said = f"{place}, {contrast(expected, actual)}"
            summary = f"{quote(actual)} instead of {quote(expected)}"
        return Remark(
            FindingKind.SPELLING, line, f"Line {line} is punctuated differently: {said}", summary
        )

    def _missing(self, edit: Edit, line: int) -> Remark:
        text = quote(self._wanted.spelt(edit.wanted))
        goes_on = any(token.line == line for token in self._found.unseen)
        if edit.follows and edit.follows.closes_line and self._by_line and not goes_on:
            sentence = f"Line {line} stops {_beside(edit)}, but {text} is expected to follow"
            return Remark(FindingKind.MISSING_TEXT, line, sentence, "a line that stops early")
        sentence = f"Line {line} lacks {text} {_beside(edit)}"
        summary = f"a missing {text}" if is_prose(edit.wanted) else "a missing value"
        return Remark(FindingKind.MISSING_TEXT, line, sentence, summary)

    def _order(self, edit: Edit) -> Remark:
        one, other = (
            [token for token in side if token.shape is not Shape.SIGN]
            for side in (edit.wanted, edit.found)
        )
        unlike = [place for place, token in enumerate(one) if token.key != other[place].key]
        moved = slice(unlike[0], unlike[-1] + 1)
        unlabelled = slice(int(one[0].key == other[0].key and is_prose(one[:1])), None)
        is_reversed = any(keys(one[s]) == keys(other[s])[::-1] for s in (slice(None), unlabelled))
        order = "reverse" if is_reversed else "another"
        line = other[unlike[0]].line
        things = "words" if self._by_line or is_prose(one) else "values"
        things = "numbers" if all(token.shape is Shape.NUMBER for token in one) else things
        if self._by_line and other[0].line == other[-1].line:
            texts = self._wanted.spelt(one[moved]), self._found.spelt(other[moved])
            sentence = f"Line {line} has the right {things} in {order} order: {contrast(*texts)}"
        else:
            first = contrast(one[unlike[0]].text, other[unlike[0]].text)
            sentence = f"You print the right {things} in {order} order: on line {line}, {first}"
        return Remark(FindingKind.WORD_ORDER, line, sentence, "words in another order")


def is_labelled(tokens: Tokens) -> bool:
    """Words, or a one-letter name as in "n?" and "x = 1"."""
    is_named = tokens[0].shape is Shape.WORD and keys(tokens[1:2]) in {("?",), (":",), ("=",)}
    return is_named or is_prose(tokens)


def extra_text(text: str, tokens: Tokens, line: int) -> Remark:
    sentence = f"On line {line}, {quote(text)} is not part of the expected output"
    if not is_labelled(tokens):
        return Remark(FindingKind.EXTRA_TEXT, line, sentence, "extra values")
    runs = groupby(tokens, lambda token: token.shape)
    words = next(list(run) for shape, run in runs if shape is Shape.WORD)
    summary = f"the extra text {quote(' '.join(token.text for token in words), 30)}"
    if is_prompt(tokens):
        sentence += ": print no prompt or label that the task does not ask for"
    elif tokens[0].opens_line and tokens[-1].closes_line:
        sentence += ": if it is a heading or is there for debugging, take it out"
    return Remark(FindingKind.EXTRA_TEXT, line, sentence, summary)


def _beside(edit: Edit) -> str:
    if edit.follows and edit.follows.line == edit.line:
        return f"after {quote(edit.follows.text)}"
    return "at its start"


def _swaps_numbers(edit: Edit) -> bool:
    return all(token.shape is Shape.NUMBER for token in edit.wanted + edit.found)


def occurs(word: str, text: str) -> bool:
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def _bare(text: str) -> str:
    return text if text.isascii() and text.isalnum() and len(text) <= 20 else quote(text)


def _substitution(expected: str, actual: str, line: int) -> Remark:
    sentence = (
        f"You print {_bare(actual)} wherever {_bare(expected)} is expected, as on line {line}"
    )
    return Remark(FindingKind.SUBSTITUTION, line, sentence, _swap_gist(expected, actual))


def _swap_gist(expected: str, actual: str) -> str:
    return f"{_bare(actual)} instead of {_bare(expected)}"
