"""The one place that joins the stages: submission, build, run, judge, score."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.build import Builder, write_echo
from grader.errors import GraderFault, Place, Unrunnable, UserError, describe_fault
from grader.intake.classes import one_submission
from grader.intake.program import prepare
from grader.judge import judge, not_run
from grader.languages import built_in
from grader.model import Build, Case, Language, Submission, Suite
from grader.results import CaseResult, Grade, Verdict
from grader.run import may_have_outrun_input, only_waited, running_case, waits_for_more_input
from grader.sandbox.pool import SPARE_SLOTS, Sandbox, usable_cores
from grader.sandbox.scratch import scratch_folder
from grader.score import blocked_groups, final_results, stages
from grader.text import quote


@dataclass(frozen=True)
class Machine:
    """What all the submissions that are graded on one computer share."""

    sandbox: Sandbox
    builder: Builder
    submission_threads: ThreadPoolExecutor
    case_threads: ThreadPoolExecutor
    waiting_threads: ThreadPoolExecutor | None


class _Tried(NamedTuple):
    result: CaseResult
    runs: int = 1
    only_waited: bool = False


@contextmanager
def open_machine(jobs: int | None = None, confine: bool = True) -> Iterator[Machine]:
    # Unconfined programs may share a file or a port, and then -j 1 must mean one at a time.
    waiting_threads = ThreadPoolExecutor(SPARE_SLOTS) if confine or jobs != 1 else None
    jobs = jobs or usable_cores()
    sandbox = Sandbox(jobs, confine)
    # Threads only prepare and wait. One to spare keeps every slot of the sandbox busy.
    submission_threads, case_threads = ThreadPoolExecutor(jobs + 1), ThreadPoolExecutor(jobs + 1)
    try:
        yield Machine(sandbox, Builder(sandbox), submission_threads, case_threads, waiting_threads)
    finally:
        pools = list(filter(None, (submission_threads, case_threads, waiting_threads)))
        for pool in pools:
            pool.shutdown(wait=False, cancel_futures=True)
        sandbox.close()
        for pool in pools:
            pool.shutdown()


def grade_class(
    suite: Suite,
    submissions: Sequence[Submission],
    machine: Machine,
    on_graded: Callable[[], None] = lambda: None,
) -> tuple[Grade, ...]:
    pending = [
        machine.submission_threads.submit(grade_submission, suite, submission, machine)
        for submission in submissions
    ]
    for _ in as_completed(pending):
        on_graded()
    return tuple(future.result() for future in pending)


def grade_submission(
    suite: Suite,
    submission: Submission,
    machine: Machine,
    on_judged: Callable[[], None] = lambda: None,
) -> Grade:
    """Grade one submission on a suite whose answers are filled in. Every fault is a verdict."""
    notes = list(submission.notes)
    grade = Grade(submission.id, submission.name, submission.origin, language=None, cases=())
    try:
        if submission.fault:
            raise GraderFault(submission.fault)
        with scratch_folder() as home:
            program = prepare(submission, suite.languages, suite.support, home / "copy", notes)
            grade = replace(grade, language=program.language.name)
            machine.builder.toolchains.require(program.language)
            grade = replace(grade, builds=int(bool(program.language.build)))
            build = machine.builder.build(program, suite)
            cases, runs = _run_cases(suite, build, machine, on_judged)
        return replace(grade, cases=cases, runs=runs, notes=tuple(notes))
    except Unrunnable as error:
        verdict, problem, log = Verdict.BUILD_FAILED, error.reason, error.log
    except Exception as error:  # No submission may stop the class.
        verdict, problem, log = Verdict.ERROR, describe_fault(error), ""
    cases = tuple(not_run(case, verdict, problem) for case in suite.cases)
    return replace(grade, cases=cases, notes=tuple(notes), problem=problem, build_log=log)


def _run_cases(
    suite: Suite, build: Build, machine: Machine, on_judged: Callable[[], None]
) -> tuple[tuple[CaseResult, ...], int]:
    results: dict[str, CaseResult] = {}
    total_runs = 0
    for stage in stages(suite):
        blocked = blocked_groups(suite, results.values())
        for case in stage:
            if case.group in blocked:
                results[case.name] = not_run(case, Verdict.SKIPPED, blocked[case.group])
        due = [case for case in stage if case.group not in blocked]
        for tried in _try_cases(build, machine, due):
            results[tried.result.name] = tried.result
            total_runs += tried.runs
            on_judged()
    return final_results(suite, results), total_runs


def _try_cases(build: Build, machine: Machine, cases: list[Case]) -> Iterator[_Tried]:
    """Once a program has waited out one case, the rest wait side by side."""
    attempt = partial(_try_case, build, machine.sandbox)
    pending = [machine.case_threads.submit(attempt, case) for case in cases]
    waiting_threads = machine.waiting_threads
    for index in range(len(cases)):
        tried = pending[index].result()
        if tried.only_waited and waiting_threads:
            for later in range(index + 1, len(cases)):
                if pending[later].cancel():
                    pending[later] = waiting_threads.submit(attempt, cases[later], True)
            waiting_threads = None
        yield tried


def _try_case(build: Build, sandbox: Sandbox, case: Case, mostly_idle: bool = False) -> _Tried:
    try:
        with running_case(build, case, sandbox, mostly_idle) as run:
            probed = may_have_outrun_input(case, run)
            outran_input = probed and waits_for_more_input(build, case, sandbox)
            result = judge(case, run, build.language, outran_input)
        return _Tried(result, run.attempts + probed, only_waited(run))
    except Exception as error:
        return _Tried(not_run(case, Verdict.ERROR, describe_fault(error)))


def fill_in_answers(suite: Suite, machine: Machine, reveal_hidden: bool) -> Suite:
    """Take each expected output that the suite does not state from its reference."""
    open_cases = [case for case in suite.cases if case.stdout is None]
    if suite.reference is None or not open_cases:
        return suite
    # The reference may be in a language that students may not use.
    languages = suite.languages + tuple(
        language
        for language in built_in().values()
        if all(language.name != allowed.name for allowed in suite.languages)
    )
    with scratch_folder() as home:
        try:
            reference = one_submission(suite.reference)
            program = prepare(reference, languages, suite.support, home / "copy", [])
            build = machine.builder.build(program, suite)
            answer = partial(_answer, build, machine, reveal_hidden)
            answered = {case.name: case for case in machine.case_threads.map(answer, open_cases)}
        except Unrunnable as error:
            cause = f"the reference {suite.reference.name} cannot be run. {error.reason}"
            place = suite.reference_place
            raise UserError(cause, "Mend the reference.", place, error.log) from None
        except GraderFault as error:
            raise GraderFault(f"the reference cannot be run. {error}") from None
    return replace(suite, cases=tuple(answered.get(case.name, case) for case in suite.cases))


def _answer(build: Build, machine: Machine, reveal_hidden: bool, case: Case) -> Case:
    with running_case(build, case, machine.sandbox) as run:
        result = judge(case, run, build.language)
    if result.evidence is None:
        return replace(case, stdout=run.stdout)
    detail = ""
    if reveal_hidden or not case.hidden:
        detail = f"{result.findings[0].message}\n{result.evidence.stderr}"
    raise UserError(
        f"the reference fails the case {quote(case.name)}: {result.verdict.label}.",
        "Mend the reference, or the case's input, exit or limits.",
        case.place,
        detail,
    )


def try_language(language: Language, machine: Machine) -> str:
    """Build and run the language's echo program, and return what went wrong, if anything."""
    line = "Grüße, 世界\n".encode()
    with scratch_folder() as home:
        case = Case("echo", Place(home), stdin=line, stdout=line)
        suite = Suite("echo", home, (case,), (), (language,))
        grade = grade_submission(suite, write_echo(language, home / "echo"), machine)
    return " ".join(finding.message for finding in grade.cases[0].findings)
