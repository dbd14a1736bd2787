"""What a checker's or an interactor's word does to a result."""

from collections.abc import Iterable, Iterator
from functools import partial

from grader.core.encoding import encode
from grader.core.model import Case
from grader.core.results import FOR_STAFF, OUTPUT, Finding, FindingKind, round_points
from grader.core.text import count
from grader.judge.outputs import WrongOutput, explain_rejection
from grader.judge.validators import ACCEPTS, ValidatorResult
from grader.sandbox.protocol import Run, Stop


def interactor_failed_first(run: Run, program_failed: bool) -> bool:
    """It is told of the program's end only when it asks for more, so no clocks are compared."""
    peer = run.peer
    if peer is None or (peer.status == ACCEPTS and not peer.stop):
        return False
    waited_for_it = run.stop in (Stop.WAITING, Stop.WALL) and peer.stop is not None
    return run.stop is Stop.PEER or waited_for_it or not (program_failed and peer.saw_end)


def wrong_interaction(ruling: ValidatorResult, run: Run) -> Iterator[WrongOutput]:
    """How much more the program printed before it was stopped is a matter of timing."""
    if not ruling.accepts:
        said = encode(f"{ruling.to_student}\n{ruling.to_staff}\n")
        opening = run.stdout[:200].lstrip().partition(b"\n")[0]
        explain = partial(explain_rejection, ruling, OUTPUT, bool(opening))
        yield WrongOutput(OUTPUT, b"", said + opening if opening else b"", explain)


def credit(case: Case, rulings: Iterable[ValidatorResult]) -> tuple[float, list[Finding]]:
    """The score of a case that passed, and what the student is told about it."""
    rulings = list(rulings)
    share = min((each.share for each in rulings), default=1)
    said = dict.fromkeys(each.to_student for each in rulings if each.to_student)
    findings = [Finding(FindingKind.CHECKER_MESSAGE, message) for message in said]
    score = round_points(case.points * share)
    if share < 1:
        message = (
            f"The answer is accepted, but earns only {score} of {count(case.points, 'point')}."
        )
        findings.insert(0, Finding(FindingKind.PARTIAL_CREDIT, message))
        findings += [Finding(FindingKind.HINT, case.hint)] if case.hint else []
    return score, findings


def for_staff(rulings: Iterable[ValidatorResult]) -> list[Finding]:
    said = dict.fromkeys(each.to_staff for each in rulings if each.to_staff)
    return [Finding(FOR_STAFF, message) for message in said]
