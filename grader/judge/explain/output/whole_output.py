"""This module has the findings that need no alignment, and so work for outputs of any length."""

from collections import deque
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.encoding import encode
from grader.core.findings import Finding, FindingKind
from grader.core.model import Comparison
from grader.core.text import count, line_number, quote
from grader.judge.compare import Difference, compare, forgives
from grader.judge.compare.equality import Equality
from grader.judge.compare.mode import SPACE, matches
from grader.judge.compare.streams import VALUE
from grader.judge.explain.output.phrases import contrast
from grader.judge.explain.output.scope import WINDOW
from grader.judge.explain.output.tokens import COLOUR
from grader.judge.explain.pattern_words import describe_pattern

_MOST_SORTED = 1 << 20  # characters
_MOST_EXTRA_NUMBERS = 20


class OutputContext(NamedTuple):
    """An `OutputContext` holds the other parts of a run that may explain a wrong output.

    For the input and for the expected text, the start is enough.
    """

    stdin: str = ""
    other_stream: str = ""  # what the other stream has; empty if it is checked and right
    other_stream_expected: str = ""  # what the other stream should have
    is_error_output: bool = False  # whether the difference is in stderr
    is_file: bool = False

    @property
    def line_noun(self) -> str:
        """Return what to call a line, so that nobody takes it for a line of their code.

        A message about a file or the error output names that at its start.
        """
        return "line" if self.is_file or self.is_error_output else "output line"

    @property
    def stream_names(self) -> list[str]:
        """Return the name of this stream, then the name of the other."""
        stream_names = ["standard output", "the error output (stderr)"]
        return stream_names[::-1] if self.is_error_output else stream_names


def explain_as_a_whole(difference: Difference, context: OutputContext) -> list[Finding]:
    """Return a finding that explains the whole output, such as an empty one, if one applies."""
    expected, actual, comparison = difference.expected, difference.actual, difference.comparison
    other = context.other_stream
    here, there = context.stream_names

    def passes(text: str, wanted: str = expected, how: Comparison = comparison) -> bool:
        return bool(wanted.strip(SPACE)) and not compare(encode(wanted), encode(text), how)

    def misdirected(used_stream: str, expected_stream: str) -> list[Finding]:
        message = (
            f"You print the right text to {used_stream}, but it is expected on {expected_stream}."
        )
        return [Finding(FindingKind.WRONG_STREAM, message, "the answer on the wrong stream")]

    if not expected.strip(SPACE) and actual.strip(SPACE):
        if passes(actual, context.other_stream_expected):
            return misdirected(here, there)
        message = f"Nothing should be printed, but you print {_next_line(actual, 0)}."
        return [Finding(FindingKind.EXTRA_LINES, message, "output where none is expected")]
    # This stream has at most a prompt, and the other one has the answer.
    if other and actual.rstrip(SPACE)[-1:] in "?:>" and passes(other):
        return misdirected(there, here)
    if expected.strip(SPACE) and not actual.strip(SPACE) and not _shares_a_line(expected, other):
        what = "only spaces or blank lines" if actual else "nothing"
        used_stderr = other.strip(SPACE) and not context.is_error_output
        where = " to standard output, which is where the answer must go" if used_stderr else ""
        return [Finding(FindingKind.NO_OUTPUT, f"The program printed {what}{where}.", "no output")]
    if difference.mode.takes_pattern and passes(actual, how=replace(comparison, ignore_case=True)):
        message = "Your output would match, except for capital and small letters."
        return [Finding(FindingKind.LETTER_CASE, message, "wrong capital or small letters")]
    code = None if difference.mode.lines or len(actual) > _MOST_SORTED else COLOUR.search(actual)
    if code and passes(COLOUR.sub("", actual)):
        line = f"{context.line_noun.capitalize()} {line_number(actual, code.start())}"
        message = f"{line} has an invisible terminal code: {quote(code[0])}."
        return [Finding(FindingKind.INVISIBLE_BYTES, message, "invisible characters")]
    return _long_reordering(difference, context.line_noun)


def _shares_a_line(expected: str, other: str) -> bool:
    one, two = (set(map(str.strip, text[:WINDOW].split("\n"))) for text in (expected, other))
    return bool(one & two - {""})


def _long_reordering(difference: Difference, noun: str) -> list[Finding]:
    """Notice reordered lines or words in a long output, which a window on it would miss."""
    texts, found = (difference.expected, difference.actual), difference.mismatch.actual
    is_ordered = not forgives(difference.comparison, "a\nb", "b\na")
    if not (found and is_ordered and WINDOW < max(map(len, texts)) <= _MOST_SORTED):
        return []
    lines = [list(filter(None, map(str.strip, text.split("\n")))) for text in texts]
    for unit, kind in (("line", FindingKind.LINE_ORDER), ("word", FindingKind.WORD_ORDER)):
        expected_items, actual_items = lines if unit == "line" else (text.split() for text in texts)
        if (
            len(expected_items) == len(actual_items)
            and expected_items != actual_items
            and sorted(expected_items) == sorted(actual_items)
        ):
            order = "reverse" if expected_items == actual_items[::-1] else "another"
            line = line_number(difference.actual, found.start)
            message = f"You print the right {unit}s in {order} order, from {noun} {line} on."
            return [Finding(kind, message, f"{unit}s in another order")]
    return []


def explain_number_count(difference: Difference, noun: str) -> list[Finding]:
    """Return a finding if the output has too few numbers, or more after the expected ones."""
    wanted = list(matches(VALUE, difference.expected[: WINDOW + 1]))
    if not wanted or len(difference.expected) > WINDOW:
        return []
    actual = difference.actual
    skip = max(0, len(actual) - 2 * WINDOW)
    found = list(deque(matches(VALUE, actual[skip:]), maxlen=len(wanted) + _MOST_EXTRA_NUMBERS))
    if len(found) < len(wanted) and not skip:
        message = f"Your output has {count(len(found), 'number')}, but must end with "
        message += f"{len(wanted)}: {quote(' '.join(unit.key for unit in wanted))}."
        return [Finding(FindingKind.MISSING_TEXT, message, "too few numbers")]
    same = Equality(difference.comparison).same_number
    for end in reversed(range(len(wanted), len(found))):
        pairs = zip(wanted, found[end - len(wanted) : end], strict=True)
        # One number may be there by chance, as when the input is echoed.
        is_deliberate = (
            len(wanted) > 1 or "\n" in actual[skip + found[end - 1].end : skip + found[end].start]
        )
        if is_deliberate and all(same(one.key, other.key) for one, other in pairs):
            line = line_number(actual, skip + found[end].start)
            message = (
                f"On {noun} {line}, you go on to print {quote(found[end].key)}, "
                "but no number may follow the expected ones."
            )
            return [Finding(FindingKind.EXTRA_TEXT, message, "numbers after the answer")]
    return []


def explain_first_mismatch(difference: Difference, noun: str) -> Finding:
    """Describe the comparison's first mismatch. It is the fallback when nothing else applies."""
    expected, actual = difference.expected, difference.actual
    wanted, found, _ = difference.mismatch
    if found and not found.key.strip(SPACE) and not (wanted and not wanted.key.strip(SPACE)):
        line = line_number(actual, found.start)
        message = f"{noun.capitalize()} {line} is blank, which is not expected."
        return Finding(FindingKind.BLANK_LINES, message, "an extra blank line")
    if wanted and not wanted.key.strip(SPACE) and not (found and not found.key.strip(SPACE)):
        line = line_number(expected, wanted.start)
        message = f"Your output is missing a blank line (expected {noun} {line})."
        return Finding(FindingKind.BLANK_LINES, message, "a missing blank line")
    if wanted and found:
        pair = contrast(wanted.key.removesuffix("\n"), found.key.removesuffix("\n"))
        return Finding(
            FindingKind.WRONG_VALUE, f"On {noun} {line_number(actual, found.start)}, {pair}."
        )
    if wanted:
        line = line_number(expected, wanted.start)
        text = _next_line(expected, wanted.start)
        message = f"Your output is missing {text} (expected {noun} {line})."
        return Finding(FindingKind.MISSING_LINES, message, "missing lines")
    if found:
        line = line_number(actual, found.start)
        message = f"{noun.capitalize()} {line} is not expected: {_next_line(actual, found.start)}."
        return Finding(FindingKind.EXTRA_LINES, message, "extra lines")
    if difference.mode.takes_pattern:
        return Finding(FindingKind.WRONG_VALUE, f"Your output has no {describe_pattern(expected)}.")
    return Finding(
        FindingKind.WRONG_VALUE, f"No part of your output matches {quote(expected.rstrip())}."
    )


def _next_line(text: str, start: int) -> str:
    return quote(text[start:].lstrip(SPACE)[:200].partition("\n")[0].rstrip(SPACE))
