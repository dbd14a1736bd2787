"""The one place that joins the stages: submission, build, run, judge, diagnose, score."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from grader.assignment import Assignment, prepare_assignment
from grader.attempt import Attempt, attempt, attempt_in_a_row
from grader.build import write_echo
from grader.diagnose import diagnose
from grader.diagnose.inquiry import Inquiry
from grader.errors import GraderFault, Place, Unrunnable, describe_fault
from grader.intake.program import prepare
from grader.judge import not_run
from grader.machine import Machine
from grader.model import Build, Case, Language, Submission, Suite
from grader.results import CaseResult, Grade, Verdict
from grader.run import Bench
from grader.sandbox.scratch import scratch_folder
from grader.score import blocked_groups, final_results, stages
from grader.shelf import Shelf


def grade_class(
    assignment: Assignment,
    submissions: Sequence[Submission],
    machine: Machine,
    on_graded: Callable[[], None] = lambda: None,
) -> tuple[Grade, ...]:
    grades, shelf = {}, Shelf()
    machine.builder.headers.expected = len(submissions)
    grading = machine.crew.map(
        lambda each: grade_submission(assignment, each, machine), submissions
    )
    for place, grade in grading.as_finished():
        grades[place] = shelf.lighten(grade)
        on_graded()
    return tuple(grades[place] for place in range(len(submissions)))


def grade_submission(
    assignment: Assignment,
    submission: Submission,
    machine: Machine,
    on_judged: Callable[[], None] = lambda: None,
    hidden_last: bool = False,
) -> Grade:
    """Every fault is a verdict.

    With `hidden_last`, no run that a student is shown comes after a hidden one. So even a program
    that can keep what it reads cannot pass it on.
    """
    suite, notes = assignment.suite, list(submission.notes)
    who = submission.id, submission.name, submission.origin
    grade, builds = Grade(*who, language=None, cases=(), own_name=submission.own_name), []
    try:
        if submission.fault:
            raise GraderFault(submission.fault)
        with scratch_folder() as home:
            copy, called = home / "copy", suite.called
            program = prepare(submission, suite.languages, suite.support, copy, notes, called)
            grade = replace(grade, language=program.language.name)
            build = machine.builder.build(program, suite, lambda: builds.append(program))
            results: dict[str, CaseResult] = {}
            run = partial(_run_cases, assignment, build, machine, on_judged, results)
            with machine.cache.claim(f"runs of {build.identity}"):  # A twin then finds them kept.
                attempts = run(lambda case: not (hidden_last and case.hidden))
            inquiry = Inquiry(assignment, machine, program, build, attempts, results)
            diagnose(inquiry)
            attempts += run(lambda case: case.name not in results) if hidden_last else []
        return replace(
            grade,
            cases=final_results(suite, inquiry.results),
            builds=len(builds) + inquiry.builds,
            runs=sum(each.runs for each in attempts) + inquiry.runs,
            notes=tuple(notes),
        )
    except Unrunnable as error:
        verdict, problem, log = Verdict.BUILD_FAILED, error.reason, error.log
    except Exception as error:  # No submission may stop the class.
        verdict, problem, log = Verdict.ERROR, describe_fault(error), ""
    cases = tuple(not_run(case, verdict, problem) for case in suite.cases)
    grade = replace(grade, cases=cases, notes=tuple(notes), builds=len(builds))
    return replace(grade, problem=problem, build_log=log)


def _run_cases(
    assignment: Assignment,
    build: Build,
    machine: Machine,
    on_judged: Callable[[], None],
    results: dict[str, CaseResult],
    is_due: Callable[[Case], bool],
) -> list[Attempt]:
    suite, bench = assignment.suite, assignment.programs.bench
    attempts = []
    for stage in stages(suite):
        blocked = blocked_groups(suite, results.values())
        for case in stage:
            if case.group in blocked:
                results[case.name] = not_run(case, Verdict.SKIPPED, blocked[case.group])
        due = [case for case in stage if case.group not in blocked and is_due(case)]
        for tried in _try_cases(build, bench, machine, due):
            results[tried.result.name] = tried.result
            attempts.append(tried)
            on_judged()
    return attempts


def _try_cases(
    build: Build, bench: Bench, machine: Machine, cases: list[Case]
) -> Iterator[Attempt]:
    """In a row while all threads have work, and then shared out.

    Once a program has waited out one case, the rest wait side by side.
    """
    waiting_crew, is_idle = machine.waiting_crew, False
    while machine.crew.has_backlog and not is_idle:
        if not (row := attempt_in_a_row(build, bench, cases)):
            break
        yield from row
        cases, is_idle = cases[len(row) :], bool(waiting_crew and row[-1].only_waited)
    wait_out = partial(attempt, build, bench, mostly_idle=True)
    if waiting_crew and is_idle:
        yield from waiting_crew.map(wait_out, cases)
        return
    busy = machine.crew.map(partial(attempt, build, bench), cases)
    idle: Iterable[Attempt] = ()
    for tried in busy:
        if waiting_crew and tried.only_waited and (rest := busy.withdraw()):
            idle = waiting_crew.map(wait_out, rest)
        yield tried
    yield from idle


def try_language(language: Language, machine: Machine) -> str:
    """Build and run the language's echo program, and return what went wrong, if anything."""
    line = "Grüße, 世界\n".encode()
    with scratch_folder() as home:
        case = Case("echo", Place(home), stdin=line, stdout=line)
        suite = Suite("echo", home, (case,), (), (language,))
        assignment = prepare_assignment(suite, machine, reveal_hidden=True)
        grade = grade_submission(assignment, write_echo(language, home / "echo"), machine)
    return " ".join(finding.message for finding in grade.cases[0].findings)
