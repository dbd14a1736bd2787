"""The functions of `grader.__all__`. They print nothing. See docs/python.md."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from grader.api.types import (
    CaseResult,
    Finding,
    Grade,
    Results,
    Suite,
    public_results,
    public_suite,
)
from grader.commands.check import CheckRequest, check_submission, only_cases, write_report
from grader.commands.grade import GradeRequest, grade_or_regrade
from grader.commands.options import ProgressReporter, RunOptions, session_from_options
from grader.commands.output_folder import writing_to
from grader.core.errors import GraderFault, UserError
from grader.report.folder import write_class
from grader.suite import load

__all__ = ["CaseResult", "Finding", "Grade", "Results", "Suite", "check", "grade", "load_suite"]

AnyPath = str | os.PathLike[str]
_REPORTER = ProgressReporter(lambda message: warnings.warn(message, RuntimeWarning, stacklevel=1))


def load_suite(suite: AnyPath) -> Suite:
    """Read a YAML file, a folder with a suite.yaml, or a bundled assignment. Nothing is run."""
    with _standard_errors():
        argument = os.fspath(suite)
        return public_suite(load.load_suite(load.find_suite(argument).absolute()), argument)


def check(
    suite: Suite | AnyPath,
    submission: AnyPath = ".",
    *,
    cases: Iterable[str] | None = None,
    output: AnyPath | None = None,
    jobs: int | None = None,
    cache: bool = True,
    isolation: bool = True,
) -> Grade:
    """Check one submission, as `grader check` does. The result is the student's view."""
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    request = CheckRequest(suite._argument, _path(submission), _optional(output))
    with _standard_errors():
        loaded = suite._loaded
        if cases is not None:
            if not (names := [cases] if isinstance(cases, str) else list(cases)):
                raise UserError("cases is empty.", "Name a case, or leave it out to run all.")
            loaded = only_cases(loaded, names)
        with session_from_options(_running(jobs, cache, isolation), _REPORTER) as session:
            results = check_submission(loaded, request, session, _REPORTER)
        if request.output:
            write_report(results, request.output)
    return public_results(results).submissions[0]


def grade(
    suite: Suite | AnyPath,
    submissions: AnyPath,
    *,
    output: AnyPath | None = None,
    roster: AnyPath | None = None,
    column: str | None = None,
    adjustments: AnyPath | None = None,
    jobs: int | None = None,
    cache: bool = True,
    isolation: bool = True,
) -> Results:
    """Grade a class, as `grader grade` does. Reports are written only if `output` is given."""
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    tables = _optional(roster), column, _optional(adjustments)
    folder = _optional(output)
    request = GradeRequest(suite._argument, _path(submissions), folder, isolation, *tables)
    with _standard_errors():
        running = _running(jobs, cache, isolation)
        results, record = grade_or_regrade(suite._loaded, request, running, _REPORTER)
        if folder:
            with writing_to(folder):
                notes = write_class(results, load.short_name(suite.path), folder, record)
            results = replace(results, notes=(*results.notes, *notes))
    return public_results(results)


def _running(jobs: int | None, cache: bool, isolation: bool) -> RunOptions:
    if jobs is not None and jobs < 1:
        raise UserError(f"jobs cannot be {jobs}.", "Give 1 or more, or None for the usable cores.")
    return RunOptions(jobs, cache, isolation)


def _path(path: AnyPath) -> Path:
    if not os.fspath(path):
        raise ValueError("the path is empty")
    return Path(path)


def _optional(path: AnyPath | None) -> Path | None:
    return None if path is None else _path(path)


@contextmanager
def _standard_errors() -> Iterator[None]:
    """Our own exceptions are private."""
    try:
        yield
    except UserError as error:
        raise ValueError(str(error)) from None
    except GraderFault as error:
        raise RuntimeError(str(error)) from None
