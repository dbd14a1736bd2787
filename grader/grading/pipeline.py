"""The one place that joins the stages: submission, build, run, judge, diagnose, score."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import FileLocation, GraderFault, Unrunnable, describe_fault
from grader.core.languages.model import Language
from grader.core.model import Case, Submission, Suite
from grader.core.results import CaseResult, Grade, Verdict
from grader.grading.build.compiler import write_echo
from grader.grading.diagnose import diagnose
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.prepare import PreparedSuite, prepare_suite
from grader.grading.scheduler import run_cases
from grader.grading.session import Session
from grader.judge.score import final_results
from grader.judge.verdict import not_run
from grader.sandbox.scratch import scratch_folder
from grader.submissions.program import Program, prepare_program


def grade_class(
    prepared: PreparedSuite, submissions: Sequence[Submission], session: Session
) -> Iterator[tuple[int, Grade]]:
    """Each grade as soon as it is made, with its submission's place."""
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
    """Every fault is a verdict."""
    try:
        with scratch_folder() as home:
            grade, program = stage_submission(prepared.suite, submission, home / "copy")
            if program is None:
                return grade
            return grade_program(prepared, grade, program, session, on_judged, hidden_last)
    except OSError as error:
        return grade_from_error(empty_grade(submission), prepared.suite, error)


def empty_grade(submission: Submission) -> Grade:
    who = submission.id, submission.name, submission.origin
    return Grade(*who, None, (), submission.notes, own_name=submission.own_name)


def stage_submission(
    suite: Suite, submission: Submission, folder: Path
) -> tuple[Grade, Program | None]:
    """Lay out the program in `folder`. If there is none to build, the grade is final."""
    grade, notes = empty_grade(submission), list(submission.notes)
    try:
        if submission.fault:
            raise GraderFault(submission.fault)
        program = prepare_program(
            submission, suite.languages, suite.support, folder, notes, suite.called
        )
    except Exception as error:
        return grade_from_error(replace(grade, notes=tuple(notes)), suite, error), None
    return replace(grade, language=program.language.name, notes=tuple(notes)), program


def grade_program(
    prepared: PreparedSuite,
    blank: Grade,
    program: Program,
    session: Session,
    on_judged: Callable[[], None] = lambda: None,
    hidden_last: bool = False,
) -> Grade:
    """What this machine's threads and a cluster's workers alike do for each submission.

    With `hidden_last`, no run that a student is shown comes after a hidden one. So even a program
    that can keep what it reads cannot pass it on.
    """
    suite, builds = prepared.suite, []
    try:
        build = session.builder.build(program, suite, lambda: builds.append(program))
        results: dict[str, CaseResult] = {}
        run = partial(run_cases, prepared, build, session, on_judged, results)
        with session.cache.claim(f"runs of {build.identity}"):  # A twin then finds them kept.
            attempts = run(lambda case: not (hidden_last and case.hidden))
        context = DiagnosisContext(prepared, session, program, build, attempts, results)
        diagnose(context)
        attempts += run(lambda case: case.name not in results) if hidden_last else []
        return replace(
            blank,
            cases=final_results(suite, context.results),
            builds=len(builds) + context.builds,
            runs=sum(each.runs for each in attempts) + context.runs,
        )
    except Exception as error:  # No submission may stop the class.
        return grade_from_error(replace(blank, builds=len(builds)), suite, error)


def grade_from_error(blank: Grade, suite: Suite, error: Exception) -> Grade:
    """Only a program that cannot be run is its author's fault."""
    if isinstance(error, Unrunnable):
        verdict, problem, log = Verdict.BUILD_FAILED, error.reason, error.log
    else:
        verdict, problem, log = Verdict.ERROR, describe_fault(error), ""
    cases = tuple(not_run(case, verdict, problem) for case in suite.cases)
    return replace(blank, cases=cases, problem=problem, build_log=log)


def try_language(language: Language, session: Session) -> str:
    """Build and run the language's echo program, and return what went wrong, if anything."""
    line = "Grüße, 世界\n".encode()
    with scratch_folder() as home:
        case = Case("echo", FileLocation(home), stdin=line, stdout=line)
        suite = Suite("echo", home, (case,), (), (language,))
        prepared = prepare_suite(suite, session, reveal_hidden=True)
        grade = grade_submission(prepared, write_echo(language, home / "echo"), session)
    return " ".join(finding.message for finding in grade.cases[0].findings)
