"""This module writes the sentences about whole lines: missing, extra, moved or misdirected."""

from collections.abc import Iterator
from itertools import groupby

from grader.core.findings import FindingKind
from grader.core.text import count, quote
from grader.judge.explain.output.align import Pair, is_prompt
from grader.judge.explain.output.content import extra_text, is_labelled, occurs
from grader.judge.explain.output.edits import Edit, EditKind
from grader.judge.explain.output.phrases import Observation, capitalized
from grader.judge.explain.output.tokens import Excerpt, Tokens, is_prose, keys


def line_order(pairs: list[Pair], wanted: Excerpt, noun: str) -> Observation:
    """Describe lines that come in the wrong order. `pairs` must be in the actual order."""
    in_order = sorted((one for one, _ in pairs), key=lambda line: line[0].start)
    printed_keys = [keys(one) for one, _ in pairs]
    if printed_keys == [keys(line) for line in reversed(in_order)]:
        order = "in reverse order"
    else:
        order = "in another order"
    expected_line, (_, printed) = next(
        pair for pair in zip(in_order, pairs, strict=True) if pair[0] is not pair[1][0]
    )
    line = printed[0].line
    sentence = (
        f"Your lines come {order}: {noun} {line} should be {quote(wanted.text_of(expected_line))}"
    )
    return Observation(FindingKind.LINE_ORDER, line, sentence, "lines in another order")


def missing_and_extra_lines(
    edits: list[Edit], wanted: Excerpt, found: Excerpt, ordered: bool, noun: str
) -> Iterator[Observation]:
    """Describe the first run of each kind of missing or extra lines. The diff shows the rest."""
    reported: set[str] = set()
    for kind, grouped in groupby(edits, lambda edit: edit.kind):
        run = list(grouped)
        is_last = ordered and run[-1] is edits[-1]
        if kind is EditKind.MISSING_LINES:
            observation = _missing(
                [token for edit in run for token in edit.wanted], wanted, is_last, noun
            )
            observation = observation._replace(line=run[0].line)
        elif kind is EditKind.EXTRA_LINES:
            tokens = [token for edit in run for token in edit.found]
            start = edits.index(run[0])
            neighbours = edits[max(0, start - 1) : start + len(run) + 1]
            # Next to a line with wrong words, extra lines are part of a wrong answer.
            may_be_prompt = not any(
                edit.kind is EditKind.WRONG and is_prose(edit.wanted) for edit in neighbours
            )
            prompt = (
                _prompt_or_debug_line(tokens, wanted, found, is_last, noun)
                if may_be_prompt
                else None
            )
            observation = prompt or _extra(tokens, found, is_last, ordered, noun)
            if not (prompt or reported) and (due := _replaced_line(edits, wanted, found)):
                lead = f"{quote(due)} is expected, but you print other lines in its place"
                sentence = f"{lead}. {capitalized(observation.sentence)}"
                observation = observation._replace(sentence=sentence)
        else:
            continue
        if observation.summary not in reported:
            reported.add(observation.summary)
            yield observation


def _replaced_line(edits: list[Edit], wanted: Excerpt, found: Excerpt) -> str:
    """Return the first expected line that is printed wrongly, if none of its words is printed."""
    line = next((edit.line_pair[0] for edit in edits if edit.kind is EditKind.WRONG), [])
    words = {token.key for token in line if is_prose([token])}
    is_absent = words and words.isdisjoint(keys(found.tokens))
    return wanted.line_around(line[0].start).lstrip() if is_absent else ""


def _missing(tokens: Tokens, wanted: Excerpt, is_last: bool, noun: str) -> Observation:
    first, lines = tokens[0].line, len({token.line for token in tokens})
    text = quote(wanted.line_around(tokens[0].start).lstrip())
    what = f"{text} (expected {noun} {first})"
    if wanted.is_truncated and is_last:
        what += " and all that follows it"
    elif lines > 1:
        what += f" and the {count(lines - 1, 'line') if lines > 2 else 'line'} after it"
    if is_last and (wanted.reaches_end or wanted.is_truncated):
        sentence = f"Your output ends too soon: it is missing {what}"
        return Observation(FindingKind.MISSING_LINES, first, sentence, "output that ends too soon")
    return Observation(
        FindingKind.MISSING_LINES, first, f"Your output is missing {what}", "missing lines"
    )


def _prompt_or_debug_line(
    tokens: Tokens, wanted: Excerpt, found: Excerpt, is_last: bool, noun: str
) -> Observation | None:
    """Describe a prompt, a heading or a debugging line. Return None if it is more of the answer."""
    opening = [token for token in tokens if token.line == tokens[0].line]
    text = found.text_of(opening)
    label = next((token.text for token in opening if is_prose([token])), opening[0].text)
    if not is_labelled(opening) or occurs(label, wanted.text):
        return None
    if is_last and not is_prompt(opening) and "debug" not in text.lower():
        return None
    return extra_text(text, opening, tokens[0].line, noun)


def _extra(tokens: Tokens, found: Excerpt, is_last: bool, ordered: bool, noun: str) -> Observation:
    first, last = tokens[0].line, tokens[-1].line
    text = found.line_around(tokens[0].start).lstrip()
    is_last = is_last and (found.reaches_end or found.is_truncated)
    lines = f"{noun} {first}" if first == last or not ordered else f"{noun}s {first} to {last}"
    index = found.tokens.index(tokens[0])
    earlier = found.tokens[max(0, index - len(tokens)) : index]
    if keys(earlier) == keys(tokens) and earlier[0].opens_line and is_prose(tokens):
        verb = "repeats" if first == last else "repeat"
        sentence = f"{lines} {verb} what you printed just before"
        return Observation(FindingKind.EXTRA_LINES, first, sentence, "repeated lines")
    if is_last:
        sentence = f"From {noun} {first}, you print more than is expected: {quote(text)}"
        return Observation(FindingKind.EXTRA_LINES, first, sentence, "extra lines at the end")
    start = (
        " is not expected:" if lines == f"{noun} {first}" else " are not expected, starting with"
    )
    return Observation(
        FindingKind.EXTRA_LINES, first, f"{lines}{start} {quote(text)}", "extra lines"
    )


def mark_wrong_stream(edits: list[Edit], kind: EditKind, other_stream: str) -> Tokens:
    """Mark the lines of this kind that are on the other stream, and return the first of them."""
    other_lines = Excerpt(other_stream, 0, len(other_stream)).lines()
    known = {keys(line) for line in other_lines}
    misplaced = [
        edit
        for edit in edits
        if edit.kind is kind
        and all(
            keys(list(line)) in known
            for _, line in groupby(edit.wanted + edit.found, lambda token: token.line)
        )
    ]
    for edit in misplaced:
        edit.kind = EditKind.WRONG_STREAM
    return misplaced[0].wanted + misplaced[0].found if misplaced else []
