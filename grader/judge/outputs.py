"""This module compares what a run printed and wrote with what the case expects."""

import re
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.evidence import ERROR_OUTPUT, OUTPUT, file_stream
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case
from grader.core.text import cut_short, first_sentence
from grader.judge.compare import Difference, compare
from grader.judge.explain.output import explain_difference
from grader.judge.explain.output.whole_output import OutputContext
from grader.judge.validators import ValidatorResult
from grader.sandbox.protocol import Run

_CONTEXT_BYTES = 8000  # Only so much of the input and the other stream is searched for a cause.


class WrongOutput(NamedTuple):
    """A wrong output is one stream, file or value that is not what the case expects."""

    stream: str
    expected: bytes
    actual: bytes
    explain: Callable[[], list[Finding]]  # Explaining is slow, and a crash makes it needless.
    difference: Difference | None = None


def wrong_outputs(
    case: Case, run: Run, validations: Mapping[str, ValidatorResult], judges_stdout: bool
) -> Iterator[WrongOutput]:
    """Yield each wrong file, then the output, then the error output. Packs rely on that order."""
    outputs = [
        (file_stream(name), name, expected, run.files.get(name))
        for name, expected in case.output_files
    ]
    if judges_stdout:
        outputs.append((OUTPUT, "", case.stdout, run.stdout))
    outputs.append((ERROR_OUTPUT, "", case.stderr, run.stderr))
    for stream, file, expected, actual in outputs:
        if actual is None:
            explain = partial(_explain_absence, file, expected, case, run)
            yield WrongOutput(stream, b"", b"", explain)
        elif validation := validations.get(stream):
            if not validation.accepts:
                explain = partial(explain_rejection, validation, stream, bool(actual.strip()))
                yield WrongOutput(stream, b"", b"".join(actual.split()), explain)
        elif expected is not None and (difference := compare(expected, actual, case.compare)):
            explainer = _explain_file if file else _explain_stream
            explain = partial(explainer, file or stream, difference, case, run)
            yield WrongOutput(stream, expected, actual, explain, difference)


def explain_outputs(wrong: list[WrongOutput]) -> list[Finding]:
    """Return the findings about all the wrong outputs of one run."""
    # Where the two streams are mixed up, the findings about the output already say so.
    if any(each.stream == OUTPUT for each in wrong):
        wrong = [each for each in wrong if each.stream != ERROR_OUTPUT]
    findings = [finding for each in wrong for finding in each.explain()]
    return without_stray_output(findings, FindingKind.WRONG_STREAM)


def without_stray_output(findings: list[Finding], explained_by: StrEnum) -> list[Finding]:
    """Drop the complaint about unexpected output if a finding of the given kind explains it."""
    if all(each.kind != explained_by for each in findings):
        return findings
    return [each for each in findings if each.summary != "output where none is expected"]


def _explain_stream(stream: str, difference: Difference, case: Case, run: Run) -> list[Finding]:
    is_error_output = stream == ERROR_OUTPUT
    other, expected = (run.stdout, case.stdout) if is_error_output else (run.stderr, case.stderr)
    other_is_right = expected is not None and not compare(expected, other, case.compare)
    context = OutputContext(
        stdin=decode(case.stdin[:_CONTEXT_BYTES]),
        other_stream="" if other_is_right else decode(other),
        other_stream_expected=decode((expected or b"")[:_CONTEXT_BYTES]),
        is_error_output=is_error_output,
    )
    return explain_difference(difference, context)


def _explain_file(name: str, difference: Difference, case: Case, run: Run) -> list[Finding]:
    if not run.files[name]:
        message = f"The file {name} is empty. If you write to it, close it before the program ends."
        empty = Finding(FindingKind.NO_OUTPUT, message, "an empty file")
        return _printed_instead(name, dict(case.output_files)[name], case, run) or [empty]
    if run.files[name] == dict(case.files).get(name):
        message = f"The file {name} is just as it was given, but it must be changed."
        return [Finding(FindingKind.NO_OUTPUT, message, "an unchanged file")]
    context = OutputContext(decode(case.stdin[:_CONTEXT_BYTES]), is_file=True)
    findings = explain_difference(difference, context)
    return [replace(each, message=f"In the file {name}: {each.message}") for each in findings]


def _explain_absence(name: str, expected: bytes | None, case: Case, run: Run) -> list[Finding]:
    message = (
        f"The program did not write the file {name}. It must be an ordinary file in the folder "
        "where the program runs, with just that name, capitals included."
    )
    missing = Finding(FindingKind.MISSING_FILE, message, "a missing file")
    return [missing, *_printed_instead(name, expected, case, run)]


def _printed_instead(name: str, expected: bytes | None, case: Case, run: Run) -> list[Finding]:
    if not (expected and expected.strip()) or compare(expected, run.stdout, case.compare):
        return []
    message = f"You print the right text to standard output, but it is expected in the file {name}."
    return [Finding(FindingKind.WRONG_STREAM, message, "the answer printed, not written")]


def explain_rejection(validation: ValidatorResult, stream: str, has_text: bool) -> list[Finding]:
    """Pass on an output validator's message. Messages that differ only in numbers are one cause."""
    findings = []
    if not has_text:
        nothing = "The program printed nothing." if stream == OUTPUT else f"The {stream} is empty."
        findings.append(Finding(FindingKind.NO_OUTPUT, nothing, "no output"))
    if message := validation.to_student:
        summary = re.sub(r"[0-9]+", "N", first_sentence(message.partition("\n")[0]))
        where = "" if stream == OUTPUT else f"In the {stream}: "
        findings.append(
            Finding(FindingKind.CHECKER_MESSAGE, where + message, cut_short(summary, 70))
        )
    return findings or [
        Finding(FindingKind.WRONG_VALUE, f"The suite does not accept your {stream}.")
    ]
