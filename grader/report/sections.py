"""This module picks and titles the texts that the terminal and the pages show of a failed case."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from grader.core.evidence import OUTPUT, Evidence, ExpectedActual, Text, Transcript
from grader.core.text import count
from grader.judge.explain.pattern_words import pattern_in_words


class Block(NamedTuple):
    """A `Block` is a piece of a program's text under a title."""

    title: str
    text: str
    placeholder: str = "empty"  # what is shown if there is no text


class BlockPair(NamedTuple):
    """A `BlockPair` shows what was expected, if anything, beside what the program produced."""

    stream: str
    sides: list[Block]


def input_blocks(evidence: Evidence, generated: bool = False) -> Iterator[Block]:
    """Yield a block for each thing that the program was given."""
    texts = [
        Block(section.title, section.text)
        for section in evidence.sections
        if isinstance(section, Text)
    ]
    yield from texts
    if evidence.args:
        yield Block("Arguments", shlex.join(evidence.args))
    for name, text in evidence.files:
        yield Block(f"Input file {name}", text)
    has_other_input = texts or evidence.files or evidence.transcript
    if evidence.transcript and evidence.stdin:
        title = "The smallest generated data that fails" if generated else "The case's data"
        yield Block(f"{title}, which your program cannot read", evidence.stdin)
    elif evidence.stdin or (evidence.actual is not None and not has_other_input):
        yield Block(_input_title(evidence.stdin, generated), evidence.stdin)


def _input_title(stdin: str, generated: bool) -> str:
    title = "The smallest generated input that fails" if generated else "Input"
    if stdin and not stdin.strip("\n"):
        return f"{title}, which is only {count(len(stdin), 'blank line')}"
    return f"{title}, with no newline at its end" if stdin and stdin[-1] != "\n" else title


def output_pairs(evidence: Evidence, actual_label: str = "Your") -> Iterator[BlockPair]:
    """Yield each thing that the program produced, beside what was expected of it.

    `actual_label` starts the title of the program's side, as in "Your output".
    """

    def pair(stream: str, expected: Block | None, actual: str | None) -> BlockPair:
        placeholder = "there is none" if actual is None else "empty"
        produced = Block(f"{actual_label} {stream}", actual or "", placeholder)
        return BlockPair(stream, [expected, produced] if expected else [produced])

    values = [section for section in evidence.sections if isinstance(section, ExpectedActual)]
    for value in values:
        due = None if value.expected is None else Block(f"Expected {value.title}", value.expected)
        yield pair(value.title, due, value.actual)
    for file in evidence.output_files:
        yield pair(file.title, _expected(file.title, file.expected, evidence), file.actual)
    if evidence.transcript and evidence.example:
        yield BlockPair("example", [Block("An example of a correct run", evidence.example)])
    if evidence.actual is None or (evidence.transcript and not evidence.diff):
        return  # Nothing was run, or the transcript shows the output already.
    if evidence.example and not evidence.transcript:
        yield pair(
            OUTPUT, Block("An example of a correct output", evidence.example), evidence.actual
        )
    elif evidence.expected or evidence.actual or not (values or evidence.output_files):
        yield pair(OUTPUT, _expected(OUTPUT, evidence.expected, evidence), evidence.actual)


def _expected(stream: str, text: str | None, evidence: Evidence) -> Block | None:
    """Return the block for what is expected, with a title that says how it is to be read."""
    if text is None:
        return None
    if evidence.is_pattern and text.strip():
        if words := pattern_in_words(text):
            return Block(f"A description of what the {stream} must contain", words)
        return Block(f"A pattern (regular expression) that the {stream} must match", text)
    is_one_of_many = evidence.has_checker and bool(text)
    return Block(f"One correct {stream}" if is_one_of_many else f"Expected {stream}", text)


def failed_step(transcript: Transcript) -> str:
    """Return the sentence about the step that was not done, or "" if there is none."""
    if not transcript.step:
        return ""
    return f"At this point the program should {transcript.due} (step {transcript.step})."
