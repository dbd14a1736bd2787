"""This module explains the step at which a dialogue went wrong."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto

from msgspec.structs import replace

from grader.core.encoding import decode, encode
from grader.core.findings import Finding, FindingKind
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.core.text import quote
from grader.judge.compare import compare, strip_ignored
from grader.judge.compare.mode import SPACE
from grader.judge.explain.output import explain_difference
from grader.judge.explain.output.phrases import contrast
from grader.judge.explain.output.prompts import (
    ASKING_AGAIN,
    OTHER_WORDING,
    asks_again,
    looks_like_a_prompt,
)
from grader.judge.explain.output.scope import WINDOW
from grader.judge.explain.output.whole_output import OutputContext
from grader.judge.explain.pattern_words import describe_pattern, starting_text
from grader.kinds.dialogue.matching import Progress, Step, find_text
from grader.sandbox.protocol import Run, Stop

_ALIKE = 60  # out of 100
_WORD_PART = re.compile(f"[^{SPACE}]{{0,20}}")


class DialogueFinding(StrEnum):
    """The kinds of finding that only a dialogue can get."""

    UNREAD_INPUT = auto()


def describe_step(step: Step) -> str:
    """Return what a step asks of the program, to follow "the program should"."""
    if step.kind == "expect_regex":
        return f"print {describe_pattern(step.text)}"
    text = quote(step.text.rstrip("\n"), 200)
    return f"read the line {text}" if step.kind == "send" else f"print {text}"


def explain_step(
    steps: Sequence[Step], progress: Progress, case: Case, run: Run, language: Language
) -> list[Finding]:
    """Return the finding about the first step that the program did not do."""
    number, step = progress.done + 1, steps[progress.done]
    due = f"At step {number}, the program should {describe_step(step)}, but"
    if step.kind == "send":
        message = f"{due} it ended without reading it."
        return [Finding(DialogueFinding.UNREAD_INPUT, message, "input that is not read")]
    is_waiting = run.stop is Stop.INPUT
    if is_waiting and (repeat := _repeated_prompt(steps, progress, case, run)):
        return [Finding(FindingKind.WAITING_FOR_INPUT, f"{due} {repeat}", ASKING_AGAIN)]
    rest = progress.rest[-WINDOW:]
    cause = _likely_cause(step, rest, case, run)
    is_prompt = any(each.kind == "send" for each in steps[number : number + 1])
    if is_waiting and is_prompt and not (cause and cause.kind == FindingKind.WRONG_STREAM):
        cause = _other_prompt(step, rest) or cause
    if cause:
        return [replace(cause, message=f"At step {number}, {cause.message}")]
    if not is_waiting:
        message = f"{due} it ended without doing so."
        return [Finding(FindingKind.MISSING_TEXT, message, "text missing from the dialogue")]
    if rest.strip(SPACE):
        message = f"{due} it prints other text and then waits for input."
    else:
        message = f"{due} it is waiting for input. Does it read before it prints, or read more "
        message += f"than it should? {language.prompt_advice}"
    summary = "waiting for input instead of printing"
    return [Finding(FindingKind.WAITING_FOR_INPUT, message.rstrip(), summary)]


def _repeated_prompt(steps: Sequence[Step], progress: Progress, case: Case, run: Run) -> str:
    """Return what to say if the program meets the last answer with the same prompt, or else ""."""
    if not (progress.done and run.typed and steps[progress.done - 1].kind == "send"):
        return ""
    answer, due = steps[progress.done - 1 : progress.done + 1]
    start, end = [0, *(each.after for each in run.typed)][-2:]
    prompt = _last_line(strip_ignored(decode(run.stdout[start:end]), case.compare))
    if not (prompt and asks_again(prompt, progress.rest, due.text)):
        return ""
    return f"it asks {quote(prompt)} again. It should accept the answer {quote(answer.text)}."


def _other_prompt(step: Step, rest: str) -> Finding | None:
    """Return a finding if the program waits after a prompt that has other words than the step."""
    prompt, expected = _last_line(rest), step.text.strip(SPACE)
    one, other = (re.findall(r"[^\W\d_]+", text.casefold()) for text in (expected, prompt))
    if step.kind != "expect" or one == other or not looks_like_a_prompt(prompt):
        return None
    return _other_wording(expected, prompt)


def _other_wording(expected: str, actual: str) -> Finding:
    message = f"the wording differs: {contrast(expected, actual)}."
    return Finding(FindingKind.WRONG_VALUE, message, OTHER_WORDING)


def _last_line(text: str) -> str:
    return text.rstrip(SPACE).rpartition("\n")[2].strip(SPACE)


def _likely_cause(step: Step, rest: str, case: Case, run: Run) -> Finding | None:
    """Return how the program printed the step's text nearly right, or on the wrong stream.

    Of a pattern, only the plain text at its start is looked for.
    """
    from rapidfuzz import fuzz  # It is slow to load, and a right program has no use for it.

    is_pattern = step.kind == "expect_regex"
    text = starting_text(step.text) if is_pattern else step.text
    expected = text.strip(SPACE)
    if not 0 < len(expected) <= WINDOW or (is_pattern and expected in rest):
        return None
    if find_text(text, decode(run.stderr[-WINDOW:]), case.compare) is not None:
        message = f"you print {quote(expected)} to the error output (stderr), not standard output."
        return Finding(FindingKind.WRONG_STREAM, message, "the answer on the wrong stream")
    near = fuzz.partial_ratio_alignment(expected, rest, processor=_folded, score_cutoff=_ALIKE)
    if not (near and rest.strip(SPACE)):
        return None
    nearest = _whole_words(rest, near.dest_start, near.dest_end)
    if len(nearest.split()) < len(expected.split()) and rest[near.dest_end - 1] == " ":
        # The likeness stops short of a last word that is quite different.
        nearest = _whole_words(rest, near.dest_start, min(near.dest_end + 1, len(rest)))
    if is_pattern and not expected[-1].isalnum():  # What follows may differ in each run.
        nearest = "".join(nearest.rpartition(expected[-1])[:2]) or nearest
    mode = "lines" if case.compare.mode in ("contains", "regex", "numbers") else case.compare.mode
    difference = compare(encode(expected), encode(nearest), replace(case.compare, mode=mode))
    if not difference or fuzz.ratio(expected, nearest, processor=_folded) < _ALIKE:
        return None
    cause = explain_difference(difference, OutputContext())[0]
    if cause.summary == OTHER_WORDING:
        return _other_wording(expected, nearest)
    return Finding(cause.kind, f"{contrast(expected, nearest)}.", cause.summary)


def _folded(text: str) -> str:
    """Return the text in small letters, unless that would change its length and so its offsets."""
    return text.lower() if len(text.lower()) == len(text) else text


def _whole_words(text: str, start: int, end: int) -> str:
    def beyond(rest: str) -> int:
        return len(match[0]) if (match := _WORD_PART.match(rest)) else 0

    start -= beyond(text[:start][::-1]) if text[start] not in SPACE else 0
    end += beyond(text[end:]) if text[end - 1] not in SPACE else 0
    return text[start:end].strip(SPACE)
