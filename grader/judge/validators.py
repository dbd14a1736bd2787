"""The Kattis protocol: how a checker or an interactor is run, and how its ruling is read."""

import re
from typing import NamedTuple

from grader.core.encoding import as_unix_text, decode
from grader.core.model import TOOL_LIMITS, Case, SuiteProgram
from grader.core.text import clip, count, quote
from grader.sandbox.protocol import Run, Stop

ACCEPTS, REJECTS = 42, 43
IDLE_SECONDS = 5
_INPUT, _ANSWER, _FEEDBACK = "grader-case/input", "grader-case/answer", "grader-case/feedback/"
_TO_STUDENT, _TO_STAFF, _ERROR, _SHARE = FEEDBACK_FILES = tuple(
    f"{_FEEDBACK}{name}.txt"
    for name in ("teammessage", "judgemessage", "judgeerror", "score_multiplier")
)
_NUMBER = re.compile(r"\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


class ValidatorResult(NamedTuple):
    accepts: bool
    share: float  # of the case's points
    to_student: str
    to_staff: str
    breakdown: str = ""  # why there is no ruling. It never quotes the case.


def arguments(referee: SuiteProgram) -> tuple[str, ...]:
    return (_INPUT, _ANSWER, _FEEDBACK, *referee.args)


def files_for(case: Case, answer: bytes | None) -> dict[str, bytes]:
    return {**dict(case.files), _INPUT: case.stdin, _ANSWER: answer or b"", _FEEDBACK: b""}


def read_validator_result(run: Run) -> ValidatorResult:
    def text(data: bytes) -> str:
        return clip(decode(as_unix_text(data)).strip(), 20, 2000)

    to_student, to_staff, error, share = (text(run.files.get(n, b"")) for n in FEEDBACK_FILES)
    breakdown = _breakdown(run)
    is_accepted = run.status == ACCEPTS and not breakdown
    if is_accepted and _SHARE in run.files and not (_NUMBER.fullmatch(share) and float(share) <= 1):
        breakdown = "wrote something other than a number from 0 to 1 in score_multiplier.txt"
        error += f"\nIt wrote {quote(share)}."
    if breakdown:
        said = "\n".join(filter(None, (to_staff, error.strip(), text(run.stderr))))
        return ValidatorResult(False, 0, "", said, breakdown)
    return ValidatorResult(
        is_accepted, float(share or 1) if is_accepted else 0, to_student, to_staff
    )


def _breakdown(run: Run) -> str:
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
