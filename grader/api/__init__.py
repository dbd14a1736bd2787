"""This module has the functions of the Python API, which print nothing.

See docs/reference/python.md.
"""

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
from grader.commands.suites import open_suite
from grader.core.errors import GraderFault, UserError
from grader.suite import load

__all__ = ["CaseResult", "Finding", "Grade", "Results", "Suite", "check", "grade", "load_suite"]

AnyPath = str | os.PathLike[str]
_REPORTER = ProgressReporter(lambda message: warnings.warn(message, RuntimeWarning, stacklevel=1))


def load_suite(suite: AnyPath) -> Suite:
    """Read a suite from a YAML file, a folder with a suite.yaml, or a bundled assignment.

    Nothing is run, except that unit tests are listed, in the sandbox. Raise `ValueError` if the
    suite is missing or invalid.
    """
    with _standard_errors():
        argument = os.fspath(suite)
        return public_suite(open_suite(load.find_suite(argument).absolute()), argument)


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
    """Check one submission, as `grader check` does, and return its grade.

    The result is the student's view: it has no input or output of hidden cases.

    Args:
        suite: A `Suite`, or anything that `load_suite` accepts.
        submission: A source file, a folder or an archive.
        cases: The names of the cases to run. The default is all of them.
        output: A folder for index.html, results.json and junit.xml. By default none are written.
        jobs: How many programs to run at once. The default is the number of available cores.
        cache: False builds and runs everything again.
        isolation: False runs programs outside the sandbox, with your own permissions.

    Raises:
        ValueError: An argument or an input file is wrong.
        RuntimeError: A fault that is not a student's stopped all grading.
    """
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    request = CheckRequest(
        suite_argument=suite._argument, submission=_path(submission), output=_optional_path(output)
    )
    with _standard_errors():
        loaded = suite._loaded
        if cases is not None:
            if not (names := [cases] if isinstance(cases, str) else list(cases)):
                raise UserError(
                    "cases is empty.", "Name a case, or leave out `cases` to run them all."
                )
            loaded = only_cases(loaded, names)
        with session_from_options(
            _run_options(jobs=jobs, cache=cache, isolation=isolation), _REPORTER
        ) as session:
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
    marks: AnyPath | None = None,
    jobs: int | None = None,
    cache: bool = True,
    isolation: bool = True,
) -> Results:
    """Grade a class, as `grader grade` does, and return every grade.

    The result is for staff: its explanations show hidden cases too.

    Args:
        suite: A `Suite`, or anything that `load_suite` accepts.
        submissions: A course platform's download, or a folder or archive with one entry for
            each student.
        output: A folder for the reports. By default none are written.
        roster: The platform's exported gradebook, or a table of ids and names.
        column: The roster's column to fill. The default is the one named after the suite.
        adjustments: A table of extensions, extra points, replacement scores and comments.
        marks: A table of marks for the manual cases. Marks that `output` already has count too.
        jobs: How many programs to run at once. The default is the number of available cores.
        cache: False builds and runs everything again.
        isolation: False runs programs outside the sandbox, with your own permissions.

    Raises:
        ValueError: An argument or an input file is wrong.
        RuntimeError: A fault that is not a student's stopped all grading.
    """
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    folder = _optional_path(output)
    request = GradeRequest(
        suite_argument=suite._argument,
        source=_path(submissions),
        output=folder,
        must_confine=isolation,
        roster=_optional_path(roster),
        column=column,
        adjustments=_optional_path(adjustments),
        marks=() if marks is None else (_path(marks),),
    )
    with _standard_errors():
        run_options = _run_options(jobs=jobs, cache=cache, isolation=isolation)
        report = grade_or_regrade(suite._loaded, request, run_options, _REPORTER)
        notes = report.write(folder) if folder else []
    return public_results(replace(report.results, notes=(*report.results.notes, *notes)))


def _run_options(*, jobs: int | None, cache: bool, isolation: bool) -> RunOptions:
    if jobs is not None and jobs < 1:
        raise UserError(
            f"jobs cannot be {jobs}.", "Give 1 or more, or None to use every available core."
        )
    return RunOptions(jobs=jobs, use_cache=cache, confine=isolation)


def _path(path: AnyPath) -> Path:
    if not os.fspath(path):
        raise ValueError("the path is empty")
    return Path(path)


def _optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else _path(path)


@contextmanager
def _standard_errors() -> Iterator[None]:
    """Turn the grader's private exceptions into `ValueError` and `RuntimeError`."""
    try:
        yield
    except UserError as error:
        raise ValueError(str(error)) from None
    except GraderFault as error:
        raise RuntimeError(str(error)) from None
