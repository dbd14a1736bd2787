"""What is allowed in a suite, but seldom meant."""

import os
from collections.abc import Iterator

from grader.core.encoding import decode
from grader.core.model import Case, Suite
from grader.core.text import quote
from grader.grading.run import Bench, ask_referee
from grader.judge.validators import read_validator_result

_NONSENSE = {"no output": b"", "nonsense": b"What? -1 x 3.5\n"}


def on_cases(suite: Suite) -> Iterator[str]:
    for case in suite.cases:
        only_sends = case.dialogue and all(step.kind == "send" for step in case.dialogue)
        if only_sends and case.stdout is None and not case.output_files:
            yield f"The dialogue {quote(case.name)} expects nothing, so any output passes."
        for name, text in (*case.files, *case.output_files):
            if text and len(text) < 200 and os.path.isfile(suite.path.parent / decode(text)):
                yield (
                    f"In {quote(case.name)}, {name} holds the words {quote(decode(text))}, "
                    "not the text of that file."
                )


def on_referees(suite: Suite, bench: Bench) -> Iterator[str]:
    """Every class has programs that print nothing, or nothing of use."""
    plain = (each for case in suite.cases for each in case.instances)
    for case in {case.referee: case for case in plain if case.referee}.values():
        yield from _on_referee(case, bench)


def _on_referee(case: Case, bench: Bench) -> Iterator[str]:
    answer = case.output_files[0][1] if case.output_files and case.checker else case.stdout
    for what, output in _NONSENSE.items():
        ruling = read_validator_result(ask_referee(case, answer, output, bench))
        where = f"In {quote(case.name)}, {case.referee}"
        if ruling.breakdown:
            yield f"{where} gives no ruling on {what}: it {ruling.breakdown}. Exit with 43 there."
            return
        if ruling.accepts and output:
            yield f"{where} accepts {what}."
