"""The texts that are shown of a failed run, with their titles, for the terminal and the pages."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from grader.core.results import OUTPUT, Conversation, Evidence, file_stream
from grader.core.text import count


class Exhibit(NamedTuple):
    title: str
    text: str
    absence: str = "empty"  # what is said in place of no text


class Pair(NamedTuple):
    """What was expected, if anything, and what came."""

    stream: str
    sides: list[Exhibit]


def given(evidence: Evidence, generated: bool = False) -> Iterator[Exhibit]:
    if evidence.call:
        yield Exhibit("Call", evidence.call)
    if evidence.args:
        yield Exhibit("Arguments", shlex.join(evidence.args))
    for name, text in evidence.files:
        yield Exhibit(f"Given in the file {name}", text)
    if evidence.conversation and evidence.stdin:
        title = "The smallest generated case that fails" if generated else "The case"
        yield Exhibit(f"{title}, which the program does not get to see", evidence.stdin)
    elif evidence.stdin or not (evidence.call or evidence.files or evidence.conversation):
        yield Exhibit(_input_title(evidence.stdin, generated), evidence.stdin)


def _input_title(stdin: str, generated: bool) -> str:
    title = "The smallest generated input that fails" if generated else "Input"
    if stdin and not stdin.strip("\n"):
        return f"{title}, which is only {count(len(stdin), 'blank line')}"
    return f"{title}, with no newline at its end" if stdin and stdin[-1] != "\n" else title


def outcomes(evidence: Evidence, whose: str = "Your") -> Iterator[Pair]:
    def pair(stream: str, expected: str | None, actual: str | None, is_checked: bool) -> Pair:
        due = f"One right {stream}" if is_checked else f"Expected {stream}"
        sides = [] if expected is None else [Exhibit(due, expected)]
        absence = "there is none" if actual is None else "empty"
        return Pair(stream, [*sides, Exhibit(f"{whose} {stream}", actual or "", absence)])

    if value := evidence.returned:
        yield pair("return value", value.expected, value.actual, False)
    for file in evidence.output_files:
        yield pair(file_stream(file.file), file.expected, file.actual, evidence.has_checker)
    is_beside_the_point = (value or evidence.output_files) and not evidence.actual
    is_shown_already = evidence.conversation and not evidence.diff
    if not is_shown_already and (evidence.expected or not is_beside_the_point):
        is_checked = evidence.has_checker and bool(evidence.expected)
        yield pair(OUTPUT, evidence.expected, evidence.actual, is_checked)


def conversation_title(conversation: Conversation) -> str:
    return "The conversation" + " with the suite" * conversation.has_interactor


def failed_step(conversation: Conversation) -> str:
    due = f"Step {conversation.step} was due here: {conversation.due}."
    return due if conversation.step else ""
