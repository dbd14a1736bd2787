"""This module speaks the Kattis protocol for output validators: checkers and interactors."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.core.encoding import as_unix_text, decode
from grader.core.findings import FOR_STAFF, Finding, FindingKind
from grader.core.model import TOOL_LIMITS, Case, SuiteProgram
from grader.core.results import round_points
from grader.core.text import clip, count, quote
from grader.sandbox.protocol import Run, Stop

ACCEPTS, REJECTS = 42, 43
IDLE_SECONDS = 5
_INPUT, _ANSWER, _FEEDBACK = "grader-case/input", "grader-case/answer", "grader-case/feedback/"
_SHARE = f"{_FEEDBACK}score_multiplier.txt"
FEEDBACK_FILES = (
    f"{_FEEDBACK}teammessage.txt",
    f"{_FEEDBACK}judgemessage.txt",
    f"{_FEEDBACK}judgeerror.txt",
    _SHARE,
)
_NUMBER = re.compile(r"\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


class ValidatorResult(NamedTuple):
    """This is what an output validator said about one output."""

    role: str  # "checker" or "interactor"
    accepts: bool = False
    share: float = 0  # of the case's points
    to_student: str = ""
    to_staff: str = ""
    error: str = ""  # why it gave no verdict. This never quotes the case.


def arguments(validator: SuiteProgram) -> tuple[str, ...]:
    """Return the command-line arguments of an output validator."""
    return (_INPUT, _ANSWER, _FEEDBACK, *validator.args)


def files_for(case: Case, answer: bytes | None) -> dict[str, bytes]:
    """Return the files that an output validator finds in its working folder."""
    return {**dict(case.files), _INPUT: case.stdin, _ANSWER: answer or b"", _FEEDBACK: b""}


def read_validator_result(run: Run, role: str) -> ValidatorResult:
    """Read an output validator's exit status and feedback files."""

    def text(data: bytes) -> str:
        return clip(decode(as_unix_text(data)).strip(), 20, 2000)

    to_student, to_staff, details, share = (text(run.files.get(n, b"")) for n in FEEDBACK_FILES)
    error = _why_no_verdict(run)
    accepts = run.status == ACCEPTS and not error
    if accepts and _SHARE in run.files and not (_NUMBER.fullmatch(share) and float(share) <= 1):
        error = "wrote something other than a number from 0 to 1 in score_multiplier.txt"
        details += f"\nIt wrote {quote(share)}."
    if error:
        to_staff = "\n".join(filter(None, (to_staff, details.strip(), text(run.stderr))))
        return ValidatorResult(role, to_staff=to_staff, error=error)
    return ValidatorResult(role, accepts, float(share or 1) if accepts else 0, to_student, to_staff)


def gave_verdict(run: Run) -> bool:
    """Return True if an output validator's run accepted or rejected, and did not fail itself."""
    return not read_validator_result(run, role="").error


def credit(case: Case, validations: Sequence[ValidatorResult]) -> tuple[float, list[Finding]]:
    """Return the score of a case that passed, and what the student is told about it."""
    share = min((each.share for each in validations), default=1)
    messages = dict.fromkeys(each.to_student for each in validations if each.to_student)
    findings = [Finding(FindingKind.CHECKER_MESSAGE, message) for message in messages]
    score = round_points(case.points * share)
    if share < 1:
        most = count(case.points, "point")
        message = f"The answer is accepted, but earns only {score} of {most}."
        findings.insert(0, Finding(FindingKind.PARTIAL_CREDIT, message))
        if case.hint:
            findings.append(Finding(FindingKind.HINT, case.hint))
    return score, findings


def staff_messages(validations: Iterable[ValidatorResult]) -> list[Finding]:
    """Return what the validators wrote for the staff, each message once."""
    messages = dict.fromkeys(each.to_staff for each in validations if each.to_staff)
    return [Finding(FOR_STAFF, message) for message in messages]


def _why_no_verdict(run: Run) -> str:
    if run.stop in (Stop.CPU, Stop.WALL):
        return f"did not finish in {count(TOOL_LIMITS.time, 'second')}"
    if run.stop is Stop.WAITING:
        return f"sat idle for {count(IDLE_SECONDS, 'second')}"
    if run.stop:
        return f"passed its {run.stop} limit"
    if run.status < 0:
        return "crashed"
    if run.status not in (ACCEPTS, REJECTS):
        return f"ended with exit status {run.status}, not {ACCEPTS} (right) or {REJECTS} (wrong)"
    return ""
