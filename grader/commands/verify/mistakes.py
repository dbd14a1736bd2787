"""This module checks that the cases catch each known mistake."""

from collections.abc import Iterator
from functools import partial

from grader.commands.verify.flaws import Check, Flaw, validator_flaw
from grader.core.errors import GraderFault, UserError
from grader.core.model import Case, Mistake, Suite
from grader.core.results import CaseResult, Verdict
from grader.grading.session import Session
from grader.grading.suite_programs import SuitePrograms
from grader.judge.explain.signature import fail_alike
from grader.submissions.archive_formats import archive_suffix


def check_mistakes(
    suite: Suite, programs: SuitePrograms, session: Session, is_ready: bool
) -> Check:
    """Run each known mistake on every case. `is_ready` is False if answers are missing."""
    check = Check("Mistakes")
    if suite.mistakes and not is_ready:
        check.advice.append("The mistakes can be tried once the reference passes.")
        return check
    seen: list[tuple[Mistake, list[CaseResult]]] = []
    for mistake in suite.mistakes:
        try:
            cases = tuple(c for c in suite.cases if programs.has_program(mistake, c.program))
            results = list(session.pool.map(partial(programs.result_of, mistake), cases))
        except UserError as error:
            check.flaws.append(Flaw(error))
            continue
        _judge_mistake(mistake, suite, cases, results, check)
        check.advice += _advise_on_duplicates(mistake, results, seen, cases)
        seen.append((mistake, results))
    if len(seen) > 1:
        check.summary = f"each of the {len(seen)} is caught"
    elif seen:
        check.summary = "the mistake is caught"
    return check


def _judge_mistake(
    mistake: Mistake, suite: Suite, cases: tuple[Case, ...], results: list[CaseResult], check: Check
) -> None:
    program = mistake.program
    naming = "Put the name of its program in its own name, or in its folder's."
    if not cases:
        check.add(f"{program} has none of the suite's programs.", naming, program.location)
        return
    for case, result in zip(cases, results, strict=True):
        if result.verdict is Verdict.ERROR and (error := validator_flaw(case, str(program))):
            check.flaws.append(Flaw(error, result))
            return
        if result.verdict is Verdict.ERROR:
            raise GraderFault(f"{program} cannot be run. {result.findings[0].message}")
    failed = [result for result in results if result.loses_points]
    parts = {case.program for case in cases}
    if len(parts) > 1 and program.path.is_file() and not archive_suffix(program.path.name):
        check.advice.append(
            f"It is not clear which program {program} is, so it is tried as each. {naming}"
        )
        failed = failed if parts == {result.program for result in failed} else []
    if not failed:
        check.add(f"{program} passes every case.", "Add a case that it fails.", program.location)
    elif all(result.hidden for result in failed):
        check.advice.append(f"Only hidden cases catch {program}, so students cannot see it fail.")


def _advise_on_duplicates(
    mistake: Mistake,
    results: list[CaseResult],
    seen: list[tuple[Mistake, list[CaseResult]]],
    cases: tuple[Case, ...],
) -> Iterator[str]:
    """Yield advice for each earlier mistake that fails in the same way but has another hint."""
    for other, other_results in seen:
        is_comparable = [each.name for each in results] == [each.name for each in other_results]
        alike = is_comparable and fail_alike(cases, results, other_results)
        if alike and other.hint != mistake.hint and any(result.signature for result in results):
            yield (
                f"No case tells {mistake.program} from {other.program}, so students get both hints."
            )
