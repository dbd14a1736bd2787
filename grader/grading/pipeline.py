"""This module grades a submission. Read it from top to bottom to see how.

The steps are: copy the files and find each program, build it, run and judge each case, look into
the failures, and add up the score. A suite that names no `program` has one, whose name is "".
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import GraderFault, Unrunnable
from grader.core.model import Suite
from grader.core.results import CaseResult, Grade
from grader.core.submission import Submission
from grader.grading.advice import advise
from grader.grading.diagnose import diagnose
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.hand_check import reasons_in, reasons_to_check
from grader.grading.prepare import PreparedSuite
from grader.grading.problems import by_program, with_problem, with_refusals
from grader.grading.scheduler import run_cases
from grader.grading.session import Session
from grader.judge.score import final_results
from grader.judge.verdict import unmarked
from grader.kinds.base import kind_of
from grader.sandbox.scratch import scratch_folder
from grader.submissions.program import Program, prepare_program
from grader.submissions.submitted import SubmittedFiles


def grade_class(
    prepared: PreparedSuite, submissions: Sequence[Submission], session: Session
) -> Iterator[tuple[int, Grade]]:
    """Grade submissions in parallel, and yield each grade with its index as soon as it is ready."""
    session.builder.expect(len(submissions))
    grade = partial(grade_submission, prepared, session=session)
    return session.pool.map(grade, submissions).as_finished()


def grade_submission(
    prepared: PreparedSuite,
    submission: Submission,
    session: Session,
    on_judged: Callable[[CaseResult], None] = lambda _result: None,
    hidden_last: bool = False,
) -> Grade:
    """Grade one submission. Errors become `build_failed` or `error` results, and are not raised."""
    try:
        with scratch_folder() as home:
            grade, programs = stage_submission(prepared.suite, submission, home / "copy")
            if not programs:
                return grade
            return grade_programs(prepared, grade, programs, session, on_judged, hidden_last)
    except OSError as error:
        return grade_from_error(empty_grade(submission), prepared.suite, error)


def stage_submission(
    suite: Suite, submission: Submission, folder: Path
) -> tuple[Grade, dict[str, Program]]:
    """Copy a submission into `folder` once for each program, and find its language and entry point.

    The grade that is returned has only the cases that a person marks, and those of the programs
    that were not found. If none was found, it is final.
    """
    folder.mkdir()
    grade, programs, notes = replace(empty_grade(submission), cases=_to_be_marked(suite)), {}, {}
    files = SubmittedFiles(suite)
    copies = {name: folder / str(number) for number, name in enumerate(suite.program_names)}
    for name, copy in copies.items():
        notes[name] = list(submission.notes)
        try:
            if submission.fault:
                raise GraderFault(submission.fault)
            programs[name] = prepare_program(
                submission,
                suite.languages,
                suite.support,
                copy,
                notes[name],
                suite.required_names(name),
                suite.withheld,
                suite.starter,
                files.read,
            )
        except Exception as error:
            grade = with_problem(grade, suite.cases_of(name), error)
            if suite.automatic:
                grade = replace(grade, check_by_hand=grade.check_by_hand + reasons_in(error))
    languages = {name: program.language.name for name, program in programs.items()}
    grade = replace(
        grade,
        cases=grade.cases if programs else final_results(suite, {c.name: c for c in grade.cases}),
        language=next(iter(languages.values()), None),
        languages=languages,
        notes=by_program(notes),
        files=files.finish({name: (copies[name], each) for name, each in programs.items()}),
        files_digest=files.digest,
        check_by_hand=tuple(dict.fromkeys(grade.check_by_hand)),
    )
    return grade, programs


def grade_programs(
    prepared: PreparedSuite,
    grade: Grade,
    programs: dict[str, Program],
    session: Session,
    on_judged: Callable[[CaseResult], None] = lambda _result: None,
    hidden_last: bool = False,
) -> Grade:
    """Build the staged programs, run their cases and fill in the grade. Workers call this too.

    With `hidden_last`, no run that a student is shown comes after a hidden one. So even a program
    that can keep what it reads cannot pass a hidden input on.
    """
    suite = prepared.suite
    runners = {name: prepared.programs.runner_for(program) for name, program in programs.items()}
    try:
        # Build each program. If that fails, only the cases that would run it are lost.
        builds = []
        for name, runner in runners.items():
            to_run = [c for c in suite.cases_of(name) if kind_of(c).needs_build(runner.language)]
            try:
                builds += [runner.build().identity] if to_run else []
            except (Unrunnable, GraderFault) as error:
                grade = with_problem(grade, to_run, error)
        results = {case.name: case for case in grade.cases}
        remaining = replace(suite, cases=tuple(c for c in suite.cases if c.name not in results))

        # Run and judge the cases. Identical submissions wait here, then reuse the cached runs.
        run = partial(run_cases, runners, remaining, results, on_judged=on_judged)
        with session.cache.claim(f"runs of {' '.join(builds)}") if builds else nullcontext():
            outcomes = run(is_due=lambda case: not (hidden_last and case.hidden))

        # Look into each program's failures. This adds findings and advice, and never changes a
        # verdict.
        further_runs = 0
        for name, runner in runners.items():
            own = [each for each in outcomes if each.case.program == name]
            judged = {each.case.name: each.result for each in own}
            diagnose(diagnosis := DiagnosisContext(prepared, runner, own, judged, name))
            grade = replace(grade, advice=grade.advice + advise(diagnosis))
            results.update(diagnosis.results)
            further_runs += diagnosis.runs
            grade = replace(grade, notes=tuple(dict.fromkeys((*grade.notes, *diagnosis.notes))))
        if hidden_last:
            outcomes += run(is_due=lambda case: case.name not in results)

        # Score, and say whether the grader may be to blame for lost points.
        grade = replace(
            with_refusals(grade, outcomes),
            cases=final_results(suite, results),
            runs=sum(each.runs for each in outcomes) + further_runs,
        )
        doubts = {
            name: reasons_to_check(grade.part(name), program, suite.withheld)
            for name, program in programs.items()
        }
        doubts |= {name: () for name in suite.program_names if name not in programs}
        grade = replace(grade, check_by_hand=grade.check_by_hand + by_program(doubts))
    except Exception as error:  # No submission may stop the class.
        grade = grade_from_error(grade, suite, error)
    return replace(grade, builds=sum(len(runner.compilations) for runner in runners.values()))


def empty_grade(submission: Submission) -> Grade:
    """Return a grade that says only whose it is."""
    return Grade(
        id=submission.id,
        name=submission.name,
        origin=submission.origin,
        language=None,
        cases=(),
        notes=submission.notes,
    )


def grade_from_error(grade: Grade, suite: Suite, error: Exception) -> Grade:
    """Give every automatic case the result that an error implies."""
    grade = replace(grade, cases=_to_be_marked(suite), problems=())
    grade = with_problem(grade, suite.automatic, error)
    return replace(grade, cases=final_results(suite, {case.name: case for case in grade.cases}))


def _to_be_marked(suite: Suite) -> tuple[CaseResult, ...]:
    return tuple(unmarked(case) for case in suite.cases if case.is_manual)
