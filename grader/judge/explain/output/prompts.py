"""This module recognises a prompt that is repeated, and a prompt or label that is reworded."""

import re

from grader.core.findings import Finding, FindingKind
from grader.core.text import common_prefix_length, line_number, quote, split_lines
from grader.judge.compare import Difference
from grader.judge.explain.output.scope import WINDOW
from grader.judge.explain.output.whole_output import OutputContext

ASKING_AGAIN, OTHER_WORDING = "asking again after a valid answer", "other wording"  # summaries
_PROMPT = re.compile(r"[^\W\d_].*(?:\?|[:>]\s*$)")
_COMPLAINT = re.compile(
    r"(?i)\b(?:invalid|valid|again|error|wrong|bad|unknown|sorry|please|must|range|between)\b"
)


def looks_like_a_prompt(line: str) -> bool:
    """Return True if the line has words, and asks a question or ends with : or >."""
    return bool(_PROMPT.search(line[-200:]))


def asks_again(prompt: str, printed: str, expected: str) -> bool:
    """Return True if a program repeats its prompt at once, or after a line of complaint.

    `printed` and `expected` are what follows the answer. If a complaint or the prompt is expected
    there too, the program was right not to accept the answer.
    """
    printed, expected = printed.lstrip(), expected.lstrip()
    if expected.startswith(prompt) or _COMPLAINT.search(expected.partition("\n")[0]):
        return False
    complaint, is_repeated, _ = printed.partition(prompt)
    is_complaint = len(split_lines(complaint.strip())) == 1 and _COMPLAINT.search(complaint)
    return bool(is_repeated and (is_complaint or not complaint)) and looks_like_a_prompt(prompt)


def explain_repeated_prompt(difference: Difference, context: OutputContext) -> list[Finding]:
    """Return a finding if the first difference is that the program asks once more."""
    expected, actual = difference.expected[:WINDOW], difference.actual[:WINDOW]
    shared = actual[: common_prefix_length(expected, actual)]
    if shared[-1:].strip():  # The difference is inside a word.
        shared = shared[: max(shared.rfind(" "), shared.rfind("\n")) + 1]
    line = shared.rstrip().rpartition("\n")[2][-200:]
    # Typed answers are not in the output, so earlier prompts may be on the same line.
    for prompt in (line[word.start() :] for word in re.finditer(r"\S+", line)):
        if (
            asks_again(prompt, actual[len(shared) :], expected[len(shared) :])
            and shared.count(prompt) <= len(split_lines(context.stdin))
            and actual.count(prompt) > expected.count(prompt)
        ):
            number = line_number(actual, actual.index(prompt, len(shared)))
            message = (
                f"On output line {number}, the program asks {quote(prompt)} again, after an answer "
                "that it should accept. Check how it reads and compares the answer."
            )
            return [Finding(FindingKind.EXTRA_TEXT, message, ASKING_AGAIN, line=number)]
    return []


def reworded_labels(expected: str, actual: str) -> tuple[str, str] | None:
    """Return the expected and the actual label, if two lines differ only in its words.

    A label is what comes before a value, as "Total:" does in "Total: 5".
    """
    one, other = (re.fullmatch(r"(.*[:?=])(.*)", line.strip()) for line in (expected, actual))
    if not (one and other) or one[2].split() != other[2].split():
        return None
    words = [re.findall(r"[^\W\d_]{2,}", label.casefold()) for label in (one[1], other[1])]
    values = [re.findall(r"\d+|\b[A-Z]\b", label) for label in (one[1], other[1])]
    is_reworded = all(words) and words[0] != words[1] and values[0] == values[1]
    return (one[1], other[1]) if is_reworded else None
