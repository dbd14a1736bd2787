"""This module explains the step at which a dialogue went wrong."""

import re
from enum import StrEnum, auto

from msgspec.structs import replace

from grader.core.encoding import decode, encode
from grader.core.findings import Finding, FindingKind
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.core.text import quote
from grader.judge.compare import compare
from grader.judge.compare.mode import SPACE
from grader.judge.explain.output import explain_difference
from grader.judge.explain.output.phrases import contrast
from grader.judge.explain.output.scope import WINDOW
from grader.judge.explain.output.whole_output import OutputContext
from grader.kinds.dialogue.matching import Progress, Step, find_text
from grader.sandbox.protocol import Run, Stop

_ALIKE = 60  # out of 100
_WORD_PART = re.compile(f"[^{SPACE}]{{0,20}}")


class DialogueFinding(StrEnum):
    """The kinds of finding that only a dialogue can get."""

    UNREAD_INPUT = auto()


def describe_step(step: Step) -> str:
    """Return what a step asks of the program, to follow "the program should"."""
    text = quote(step.text.rstrip("\n"), 200)
    if step.kind == "send":
        return f"read the line {text}"
    return f"print {text}" if step.kind == "expect" else f"print a match of the pattern {text}"


def explain_step(
    step: Step, progress: Progress, case: Case, run: Run, language: Language
) -> list[Finding]:
    """Return the findings about the first step that the program did not do."""
    number = progress.done + 1
    due = f"At step {number}, the program should {describe_step(step)}, but"
    if step.kind == "send":
        message = f"{due} it ended without reading it."
        return [Finding(DialogueFinding.UNREAD_INPUT, message, "input that is not read")]
    is_waiting = run.stop is Stop.INPUT
    if cause := _likely_cause(step, progress.rest, case, run):
        waits = Finding(FindingKind.WAITING_FOR_INPUT, "The program then waits for input.")
        return [
            replace(cause, message=f"At step {number}, {cause.message}"),
            *([waits] if is_waiting else []),
        ]
    if not is_waiting:
        message = f"{due} it ended without doing so."
        return [Finding(FindingKind.MISSING_TEXT, message, "text missing from the dialogue")]
    message = f"{due} it is waiting for input."
    if not progress.rest.strip(SPACE):
        message += " Does it read before it prints, or read more than it should? "
        message += language.prompt_advice
    summary = "waiting for input instead of printing"
    return [Finding(FindingKind.WAITING_FOR_INPUT, message.rstrip(), summary)]


def _likely_cause(step: Step, rest: str, case: Case, run: Run) -> Finding | None:
    from rapidfuzz import fuzz  # It is slow to load, and a right program has no use for it.

    expected, rest = step.text.strip(SPACE), rest[-WINDOW:]
    if step.kind != "expect" or len(expected) > WINDOW:
        return None
    if find_text(step.text, decode(run.stderr[-WINDOW:]), case.compare) is not None:
        message = f"you print {quote(expected)} to the error output (stderr), not standard output."
        return Finding(FindingKind.WRONG_STREAM, message, "the answer on the wrong stream")
    near = fuzz.partial_ratio_alignment(expected, rest, processor=_folded, score_cutoff=_ALIKE)
    if not (near and rest.strip(SPACE)):
        return None
    nearest = _whole_words(rest, near.dest_start, near.dest_end)
    mode = "lines" if case.compare.mode in ("contains", "regex", "numbers") else case.compare.mode
    difference = compare(encode(expected), encode(nearest), replace(case.compare, mode=mode))
    if not difference or fuzz.ratio(expected, nearest, processor=_folded) < _ALIKE:
        return None
    cause = explain_difference(difference, OutputContext())[0]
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
