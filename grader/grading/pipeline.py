"""The one place that joins the stages: submission, build, run, judge, diagnose, score."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import GraderFault, Place, Unrunnable, describe_fault
from grader.core.languages.model import Language
from grader.core.model import Case, Submission, Suite
from grader.core.results import CaseResult, Grade, Verdict
from grader.grading.build.compiler import write_echo
from grader.grading.diagnose import diagnose
from grader.grading.diagnose.context import Inquiry
from grader.grading.prepare import Assignment, prepare_assignment
from grader.grading.scheduler import run_cases
from grader.grading.session import Machine
from grader.judge.score import final_results
from grader.judge.verdict import not_run
from grader.sandbox.scratch import scratch_folder
from grader.submissions.program import Program, prepare


def grade_class(
    assignment: Assignment, submissions: Sequence[Submission], machine: Machine
) -> Iterator[tuple[int, Grade]]:
    """Each grade as soon as it is made, with its submission's place."""
    machine.builder.headers.expected = len(submissions)
    grade = partial(grade_submission, assignment, machine=machine)
    return machine.crew.map(grade, submissions).as_finished()


def grade_submission(
    assignment: Assignment,
    submission: Submission,
    machine: Machine,
    on_judged: Callable[[], None] = lambda: None,
    hidden_last: bool = False,
) -> Grade:
    """Every fault is a verdict."""
    try:
        with scratch_folder() as home:
            grade, program = take_in(assignment.suite, submission, home / "copy")
            if program is None:
                return grade
            return grade_program(assignment, grade, program, machine, on_judged, hidden_last)
    except OSError as error:
        return ungraded(blank_grade(submission), assignment.suite, error)


def blank_grade(submission: Submission) -> Grade:
    who = submission.id, submission.name, submission.origin
    return Grade(*who, None, (), submission.notes, own_name=submission.own_name)


def take_in(suite: Suite, submission: Submission, folder: Path) -> tuple[Grade, Program | None]:
    """Lay out the program in `folder`. If there is none to build, the grade is final."""
    grade, notes = blank_grade(submission), list(submission.notes)
    try:
        if submission.fault:
            raise GraderFault(submission.fault)
        program = prepare(submission, suite.languages, suite.support, folder, notes, suite.called)
    except Exception as error:
        return ungraded(replace(grade, notes=tuple(notes)), suite, error), None
    return replace(grade, language=program.language.name, notes=tuple(notes)), program


def grade_program(
    assignment: Assignment,
    blank: Grade,
    program: Program,
    machine: Machine,
    on_judged: Callable[[], None] = lambda: None,
    hidden_last: bool = False,
) -> Grade:
    """What this machine's threads and a cluster's workers alike do for each submission.

    With `hidden_last`, no run that a student is shown comes after a hidden one. So even a program
    that can keep what it reads cannot pass it on.
    """
    suite, builds = assignment.suite, []
    try:
        build = machine.builder.build(program, suite, lambda: builds.append(program))
        results: dict[str, CaseResult] = {}
        run = partial(run_cases, assignment, build, machine, on_judged, results)
        with machine.cache.claim(f"runs of {build.identity}"):  # A twin then finds them kept.
            attempts = run(lambda case: not (hidden_last and case.hidden))
        inquiry = Inquiry(assignment, machine, program, build, attempts, results)
        diagnose(inquiry)
        attempts += run(lambda case: case.name not in results) if hidden_last else []
        return replace(
            blank,
            cases=final_results(suite, inquiry.results),
            builds=len(builds) + inquiry.builds,
            runs=sum(each.runs for each in attempts) + inquiry.runs,
        )
    except Exception as error:  # No submission may stop the class.
        return ungraded(replace(blank, builds=len(builds)), suite, error)


def ungraded(blank: Grade, suite: Suite, error: Exception) -> Grade:
    """Only a program that cannot be run is its author's fault."""
    if isinstance(error, Unrunnable):
        verdict, problem, log = Verdict.BUILD_FAILED, error.reason, error.log
    else:
        verdict, problem, log = Verdict.ERROR, describe_fault(error), ""
    cases = tuple(not_run(case, verdict, problem) for case in suite.cases)
    return replace(blank, cases=cases, problem=problem, build_log=log)


def try_language(language: Language, machine: Machine) -> str:
    """Build and run the language's echo program, and return what went wrong, if anything."""
    line = "Grüße, 世界\n".encode()
    with scratch_folder() as home:
        case = Case("echo", Place(home), stdin=line, stdout=line)
        suite = Suite("echo", home, (case,), (), (language,))
        assignment = prepare_assignment(suite, machine, reveal_hidden=True)
        grade = grade_submission(assignment, write_echo(language, home / "echo"), machine)
    return " ".join(finding.message for finding in grade.cases[0].findings)
