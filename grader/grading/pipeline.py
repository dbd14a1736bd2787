"""This module grades a submission. Read it from top to bottom to see how.

The steps are: copy the files and find the program, build it, run and judge each case, look into
the failures, and add up the score.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import GraderFault, Unrunnable, describe_fault
from grader.core.model import Submission, Suite
from grader.core.results import CaseResult, Grade, Verdict
from grader.core.text import first_sentence
from grader.grading.diagnose import diagnose
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.hand_check import reasons_to_check
from grader.grading.prepare import PreparedSuite
from grader.grading.scheduler import run_cases
from grader.grading.session import Session
from grader.judge.score import final_results
from grader.judge.verdict import not_graded, not_run
from grader.kinds.base import kind_of
from grader.sandbox.scratch import scratch_folder
from grader.submissions.archive_formats import UnreadableArchive
from grader.submissions.program import Program, prepare_program


def grade_class(
    prepared: PreparedSuite, submissions: Sequence[Submission], session: Session
) -> Iterator[tuple[int, Grade]]:
    """Grade submissions in parallel, and yield each grade with its index as soon as it is ready."""
    session.builder.headers.expected = len(submissions)
    grade = partial(grade_submission, prepared, session=session)
    return session.pool.map(grade, submissions).as_finished()


def grade_submission(
    prepared: PreparedSuite,
    submission: Submission,
    session: Session,
    on_judged: Callable[[], None] = lambda: None,
    hidden_last: bool = False,
) -> Grade:
    """Grade one submission. Errors become `build_failed` or `error` results, and are not raised."""
    try:
        with scratch_folder() as home:
            grade, program = stage_submission(prepared.suite, submission, home / "copy")
            if program is None:
                return grade
            return grade_program(prepared, grade, program, session, on_judged, hidden_last)
    except OSError as error:
        return grade_from_error(empty_grade(submission), prepared.suite, error)


def stage_submission(
    suite: Suite, submission: Submission, folder: Path
) -> tuple[Grade, Program | None]:
    """Copy a submission into `folder`, and find its language and entry point.

    The grade that is returned has no cases yet, unless there is no program: then it is final.
    """
    grade, notes = empty_grade(submission), list(submission.notes)
    try:
        if submission.fault:
            raise GraderFault(submission.fault)
        program = prepare_program(
            submission,
            suite.languages,
            suite.support,
            folder,
            notes,
            suite.required_names,
            suite.withheld,
        )
    except Exception as error:
        grade = grade_from_error(replace(grade, notes=tuple(notes)), suite, error)
        if isinstance(error, Unrunnable | UnreadableArchive):
            grade = replace(grade, check_by_hand=(f"{first_sentence(error.reason)}.",))
        return grade, None
    return replace(grade, language=program.language.name, notes=tuple(notes)), program


def grade_program(
    prepared: PreparedSuite,
    grade: Grade,
    program: Program,
    session: Session,
    on_judged: Callable[[], None] = lambda: None,
    hidden_last: bool = False,
) -> Grade:
    """Build a staged program, run its cases and fill in its grade. Cluster workers call this too.

    With `hidden_last`, no run that a student is shown comes after a hidden one. So even a program
    that can keep what it reads cannot pass a hidden input on.
    """
    suite, runner = prepared.suite, prepared.programs.runner_for(program)
    results: dict[str, CaseResult] = {}
    try:
        # Build the program. If that fails, only the cases that would run it are lost.
        build, to_run = None, [c for c in suite.cases if kind_of(c).needs_build(program.language)]
        try:
            build = runner.build_for(to_run)
        except Unrunnable as error:
            grade = replace(grade, problem=error.reason, build_log=error.log)
            results = {c.name: not_run(c, Verdict.BUILD_FAILED, error.reason) for c in to_run}
        remaining = replace(suite, cases=tuple(c for c in suite.cases if c.name not in results))

        # Run and judge the cases. Identical submissions wait here, then reuse the cached runs.
        run = partial(run_cases, runner, remaining, results, on_judged=on_judged)
        with session.cache.claim(f"runs of {build.identity}") if build else nullcontext():
            outcomes = run(is_due=lambda case: not (hidden_last and case.hidden))

        # Look into the failures. This adds findings to `results`, and never changes a verdict.
        diagnosis = DiagnosisContext(prepared, runner, outcomes, results)
        diagnose(diagnosis)
        if hidden_last:
            outcomes += run(is_due=lambda case: case.name not in results)

        # Score, and say whether the grader may be to blame for lost points.
        grade = replace(
            grade,
            cases=final_results(suite, results),
            notes=(*grade.notes, *diagnosis.notes),
            builds=len(runner.compilations),
            runs=sum(each.runs for each in outcomes) + diagnosis.runs,
        )
        return replace(grade, check_by_hand=reasons_to_check(grade, program, suite.withheld))
    except Exception as error:  # No submission may stop the class.
        return grade_from_error(replace(grade, builds=len(runner.compilations)), suite, error)


def empty_grade(submission: Submission) -> Grade:
    """Return a grade that says only whose it is."""
    return Grade(
        id=submission.id,
        name=submission.name,
        origin=submission.origin,
        language=None,
        cases=(),
        notes=submission.notes,
        own_name=submission.own_name,
    )


def grade_from_error(grade: Grade, suite: Suite, error: Exception) -> Grade:
    """Give every case the result that an error implies. Only `Unrunnable` costs points."""
    if isinstance(error, Unrunnable):
        cases = tuple(not_run(case, Verdict.BUILD_FAILED, error.reason) for case in suite.cases)
        return replace(grade, cases=cases, problem=error.reason, build_log=error.log)
    cases = tuple(not_graded(case, error) for case in suite.cases)
    return replace(grade, cases=cases, problem=describe_fault(error), build_log="")
