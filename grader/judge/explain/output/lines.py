"""Sentences for whole lines that are missing, left over, out of order or on the wrong stream."""

from collections.abc import Iterator
from itertools import groupby

from grader.core.results import FindingKind
from grader.core.text import count, quote
from grader.judge.explain.output.align import Pair, is_prompt
from grader.judge.explain.output.content import extra_text, is_labelled, occurs
from grader.judge.explain.output.edits import Edit, Sort
from grader.judge.explain.output.phrases import Remark
from grader.judge.explain.output.tokens import Excerpt, Tokens, is_prose, keys


def line_order(pairs: list[Pair], wanted: Excerpt) -> Remark:
    """`pairs` come in the order of the actual lines."""
    in_order = sorted((one for one, _ in pairs), key=lambda line: line[0].start)
    given = [keys(one) for one, _ in pairs]
    if given == [keys(line) for line in reversed(in_order)]:
        order = "in reverse order"
    else:
        order = "in another order"
    due, (_, printed) = next(p for p in zip(in_order, pairs, strict=True) if p[0] is not p[1][0])
    line = printed[0].line
    sentence = f"Your lines come {order}: line {line} should be {quote(wanted.spelt(due))}"
    return Remark(FindingKind.LINE_ORDER, line, sentence, "lines in another order")


def odd_lines(
    edits: list[Edit], wanted: Excerpt, found: Excerpt, ordered: bool
) -> Iterator[Remark]:
    """One sentence for the first stretch of each sort: the diff shows the rest."""
    said = set()
    for sort, grouped in groupby(edits, lambda edit: edit.sort):
        run = list(grouped)
        is_last = ordered and run[-1] is edits[-1]
        if sort is Sort.MISSING_LINES:
            remark = _missing([token for edit in run for token in edit.wanted], wanted, is_last)
            remark = remark._replace(line=run[0].line)
        elif sort is Sort.EXTRA_LINES:
            tokens = [token for edit in run for token in edit.found]
            start = edits.index(run[0])
            beside = edits[max(0, start - 1) : start + len(run) + 1]
            # Beside a line that says something else, these belong to another answer.
            may_be_chatter = not any(e.sort is Sort.WRONG and is_prose(e.wanted) for e in beside)
            chatter = _chatter(tokens, wanted, found, is_last) if may_be_chatter else None
            remark = chatter or _extra(tokens, found, is_last, ordered)
        else:
            continue
        if remark.summary not in said:
            said.add(remark.summary)
            yield remark


def _missing(tokens: Tokens, wanted: Excerpt, is_last: bool) -> Remark:
    first, lines = tokens[0].line, len({token.line for token in tokens})
    text = quote(wanted.line_around(tokens[0].start).lstrip())
    what = f"{text} (expected line {first})"
    if wanted.cut and is_last:
        what += " and all that follows it"
    elif lines > 1:
        what += f" and the {count(lines - 1, 'line') if lines > 2 else 'line'} after it"
    if is_last and (wanted.reaches_end or wanted.cut):
        sentence = f"Your output ends too soon: it lacks {what}"
        return Remark(FindingKind.MISSING_LINES, first, sentence, "output that ends too soon")
    return Remark(FindingKind.MISSING_LINES, first, f"Your output lacks {what}", "missing lines")


def _chatter(tokens: Tokens, wanted: Excerpt, found: Excerpt, is_last: bool) -> Remark | None:
    """A prompt, a heading or a line for debugging, as opposed to more of the answer."""
    opening = [token for token in tokens if token.line == tokens[0].line]
    text = found.spelt(opening)
    label = next((token.text for token in opening if is_prose([token])), opening[0].text)
    if not is_labelled(opening) or occurs(label, wanted.text):
        return None
    if is_last and not is_prompt(opening) and "debug" not in text.lower():
        return None
    return extra_text(text, opening, tokens[0].line)


def _extra(tokens: Tokens, found: Excerpt, is_last: bool, ordered: bool) -> Remark:
    first, last = tokens[0].line, tokens[-1].line
    text = found.line_around(tokens[0].start).lstrip()
    is_last = is_last and (found.reaches_end or found.cut)
    lines = f"Line {first}" if first == last or not ordered else f"Lines {first} to {last}"
    place = found.tokens.index(tokens[0])
    earlier = found.tokens[max(0, place - len(tokens)) : place]
    if keys(earlier) == keys(tokens) and earlier[0].opens_line and is_prose(tokens):
        sentence = f"{lines} repeat{'s' * (first == last)} what you printed just before"
        return Remark(FindingKind.EXTRA_LINES, first, sentence, "repeated lines")
    if is_last:
        sentence = f"From line {first}, you print more than is expected: {quote(text)}"
        return Remark(FindingKind.EXTRA_LINES, first, sentence, "extra lines at the end")
    start = " is not expected:" if lines == f"Line {first}" else " are not expected, from"
    return Remark(FindingKind.EXTRA_LINES, first, f"{lines}{start} {quote(text)}", "extra lines")


def take_strays(edits: list[Edit], sort: Sort, other_stream: str) -> Tokens:
    """Remove the lines of this sort that the other stream has, and return the first."""
    there = Excerpt(other_stream, 0, len(other_stream)).lines()
    known = {keys(line) for line in there}
    strays = [
        edit
        for edit in edits
        if edit.sort is sort
        and all(
            keys(list(line)) in known
            for _, line in groupby(edit.wanted + edit.found, lambda token: token.line)
        )
    ]
    for edit in strays:
        edit.sort = Sort.STRAY
    return strays[0].wanted + strays[0].found if strays else []
