"""Whether the cases catch each known mistake."""

from collections.abc import Iterator
from functools import partial

from grader.commands.verify.flaws import Check, Flaw, validator_flaw
from grader.core.errors import GraderFault, UserError
from grader.core.model import Case, Mistake, Suite
from grader.core.results import CaseResult, Verdict
from grader.grading.session import Session
from grader.grading.suite_programs import SuitePrograms
from grader.judge.explain.signature import fail_alike


def check_mistakes(
    suite: Suite, programs: SuitePrograms, session: Session, is_ready: bool
) -> Check:
    check, cases = Check("Mistakes"), suite.cases
    if suite.mistakes and not is_ready:
        check.advice.append("They can be tried once the reference passes.")
        return check
    seen: list[tuple[Mistake, list[CaseResult]]] = []
    for mistake in suite.mistakes:
        try:
            results = list(session.pool.map(partial(programs.result_of, mistake), cases))
        except UserError as error:
            check.flaws.append(Flaw(error))
            continue
        _judge_mistake(mistake, cases, results, check)
        check.advice += _twins(mistake, results, seen, cases)
        seen.append((mistake, results))
    check.summary = (
        f"each of the {len(seen)} is caught" if len(seen) > 1 else "it is caught" * len(seen)
    )
    return check


def _judge_mistake(
    mistake: Mistake, cases: tuple[Case, ...], results: list[CaseResult], check: Check
) -> None:
    program = mistake.program
    for case, result in zip(cases, results, strict=True):
        if result.verdict is Verdict.ERROR and (error := validator_flaw(case, str(program))):
            check.flaws.append(Flaw(error, result))
            return
        if result.verdict is Verdict.ERROR:
            raise GraderFault(f"{program} cannot be run. {result.findings[0].message}")
    failed = [each for each in results if each.loses_points]
    if not failed:
        check.add(f"{program} passes every case.", "Add a case that it fails.", program.location)
    elif all(each.hidden for each in failed):
        check.advice.append(f"Only hidden cases catch {program}, so students cannot see it fail.")


def _twins(
    mistake: Mistake,
    results: list[CaseResult],
    seen: list[tuple[Mistake, list[CaseResult]]],
    cases: tuple[Case, ...],
) -> Iterator[str]:
    for other, theirs in seen:
        alike = fail_alike(cases, results, theirs)
        if alike and other.hint != mistake.hint and any(each.signature for each in results):
            yield f"No case tells {mistake.program} from {other.program}, so both hints are given."
