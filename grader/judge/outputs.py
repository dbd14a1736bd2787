"""What is wrong with what a run printed and wrote."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.file_lock import IMPORTING
from grader.core.model import Case
from grader.core.results import ERROR_OUTPUT, OUTPUT, Finding, FindingKind, file_stream
from grader.core.text import cut_short, first_sentence
from grader.judge.compare import Difference, compare
from grader.judge.validators import ValidatorResult
from grader.sandbox.protocol import Run

_NOTICED = 8000  # bytes of the rest of a run that may explain a wrong output


class WrongOutput(NamedTuple):
    stream: str
    expected: bytes
    actual: bytes
    explain: Callable[[], list[Finding]]  # This is slow, and a crash makes it needless.
    difference: Difference | None = None


def wrong_outputs(
    case: Case, run: Run, rulings: Mapping[str, ValidatorResult]
) -> Iterator[WrongOutput]:
    outputs = [(file_stream(n), n, due, run.files.get(n)) for n, due in case.output_files]
    outputs += [] if case.interactor else [(OUTPUT, "", case.stdout, run.stdout)]
    outputs += [(ERROR_OUTPUT, "", case.stderr, run.stderr)]
    for stream, file, expected, actual in outputs:
        if actual is None:
            yield WrongOutput(
                stream, b"", b"", partial(_explain_absence, file, expected, case, run)
            )
        elif ruling := rulings.get(stream):
            if not ruling.accepts:
                explain = partial(explain_rejection, ruling, stream, bool(actual.strip()))
                yield WrongOutput(stream, b"", b"".join(actual.split()), explain)
        elif expected is not None and (difference := compare(expected, actual, case.compare)):
            explainer = _explain_file if file else _explain_stream
            explain = partial(explainer, file or stream, difference, case, run)
            yield WrongOutput(stream, expected, actual, explain, difference)


def _explain_stream(stream: str, difference: Difference, case: Case, run: Run) -> list[Finding]:
    is_error_output = stream == ERROR_OUTPUT
    other, due = (run.stdout, case.stdout) if is_error_output else (run.stderr, case.stderr)
    is_judged = due is not None and not compare(due, other, case.compare)
    return _explain_text(
        difference,
        decode(case.stdin[:_NOTICED]),
        other_stream="" if is_judged else decode(other),
        expected_there=decode((due or b"")[:_NOTICED]),
        is_error_output=is_error_output,
    )


def _explain_text(difference: Difference, stdin: str, **around: Any) -> list[Finding]:
    # Loaded with the first failure, so that a right program is checked sooner.
    with IMPORTING:
        from grader.judge.explain.output import explain_difference
        from grader.judge.explain.output.whole_output import OutputContext

    return explain_difference(difference, OutputContext(stdin, **around))


def _explain_file(name: str, difference: Difference, case: Case, run: Run) -> list[Finding]:
    if not run.files[name]:
        message = f"The file {name} is empty. If you write to it, close it before the program ends."
        empty = Finding(FindingKind.NO_OUTPUT, message, "an empty file")
        return _printed_instead(name, dict(case.output_files)[name], case, run) or [empty]
    if run.files[name] == dict(case.files).get(name):
        message = f"The file {name} is just as it was given, but it must be changed."
        return [Finding(FindingKind.NO_OUTPUT, message, "an unchanged file")]
    findings = _explain_text(difference, decode(case.stdin[:_NOTICED]))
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


def explain_rejection(ruling: ValidatorResult, stream: str, has_text: bool) -> list[Finding]:
    """Messages that differ only in their numbers are taken to have one cause."""
    findings = []
    if not has_text:
        nothing = "The program printed nothing." if stream == OUTPUT else f"The {stream} is empty."
        findings.append(Finding(FindingKind.NO_OUTPUT, nothing, "no output"))
    if said := ruling.to_student:
        summary = re.sub(r"[0-9]+", "N", first_sentence(said.partition("\n")[0]))
        where = "" if stream == OUTPUT else f"In the {stream}: "
        findings.append(Finding(FindingKind.CHECKER_MESSAGE, where + said, cut_short(summary, 70)))
    return findings or [
        Finding(FindingKind.WRONG_VALUE, f"The suite does not accept your {stream}.")
    ]
