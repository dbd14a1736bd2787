"""This module opens a suite for a command: it loads the file, and lists any unit tests in it."""

from pathlib import Path

from grader.commands.options import ProgressReporter, RunOptions, session_from_options
from grader.core.errors import GraderFault, UserError
from grader.core.model import Suite
from grader.grading.suite_programs import SuitePrograms
from grader.kinds.base import kind_of
from grader.suite.load import MOST_CASES, load_suite


def open_suite(path: Path, options: RunOptions = RunOptions()) -> Suite:
    """Load a suite, and replace each entry that stands for several cases by those cases.

    That runs the staff's own code, confined. A suite with no such entry runs nothing.
    """
    suite = load_suite(path)
    unlisted = [case for case in suite.cases if not kind_of(case).is_listed]
    if not unlisted:
        return suite
    # The command opens the cache again, and warns then if it cannot be used.
    with session_from_options(options, ProgressReporter(warn=lambda _message: None)) as session:
        for kind in dict.fromkeys(type(kind_of(case)) for case in unlisted):
            suite = kind.expand(suite, SuitePrograms(suite, session))
    if len(suite.cases) > MOST_CASES:
        cause = f"the suite has {len(suite.cases):,} cases, but the limit is {MOST_CASES:,}."
        raise UserError(cause, "Take fewer with select.", unlisted[0].location)
    return suite


def require_listed(suite: Suite) -> Suite:
    """Return the suite if all its cases are known, and otherwise raise the reason."""
    for case in suite.cases:
        if fault := kind_of(case).listing_fault:
            raise GraderFault(fault)
    return suite
