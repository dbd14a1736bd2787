"""This module makes a pytest test for each case.

The selected cases are checked together, once, when the first of them runs.
"""

import os
import pickle
import tempfile
import warnings
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.api.types import CaseResult, public_results
from grader.commands.check import CheckRequest, check_submission
from grader.commands.options import ProgressReporter, RunOptions, session_from_options
from grader.commands.suites import open_suite
from grader.core.errors import GraderFault, UserError
from grader.core.file_lock import locked
from grader.core.github_actions import escape_workflow_commands
from grader.core.model import Case
from grader.core.results import Verdict
from grader.report import wording
from grader.submissions.single import one_submission
from grader.suite.load import find_suite, short_name

_SHARED_FOLDER = "grader_folder"
# An outcome is the results by case name, or a message that says why nothing was checked.
CheckOutcome = dict[str, CaseResult] | str


class SuitePlugin:
    """A `SuitePlugin` adds a suite's cases to a pytest session and holds their results."""

    def __init__(self, config: pytest.Config, suite: str, submission: str | None) -> None:
        if "" in (suite, submission):
            raise pytest.UsageError("grader: the path is empty.")
        self._config = config
        self._items: list[pytest.Item] = []
        self._request = CheckRequest(suite_argument=suite, submission=Path(submission or "."))
        try:
            self.suite = open_suite(find_suite(suite).absolute())
            one_submission(self._request.submission)
        except (UserError, GraderFault) as error:
            raise pytest.UsageError(escape_workflow_commands(str(error))) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self) -> bool | None:
        """Ignore all test files, unless paths were given on the command line.

        A test file may be a student's, and pytest would import it outside the sandbox.
        """
        return True if self._config.args_source is not pytest.Config.ArgsSource.ARGS else None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Add the suite to what the session collects. If no paths were given, drop the rest."""
        report = yield
        if isinstance(collector, pytest.Session):
            if self._config.args_source is not pytest.Config.ArgsSource.ARGS:
                report.result.clear()
            name = short_name(self.suite.path)
            suite = SuiteFile.from_parent(collector, path=self.suite.path, name=name, nodeid=name)
            suite.plugin = self
            report.result.append(suite)
        return report

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Remember which tests were selected."""
        self._items = session.items

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Give a pytest-xdist worker the folder through which the workers share the results."""
        node.workerinput[_SHARED_FOLDER] = self._shared_folder

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Say how many hidden cases a student pack leaves out."""
        if self.suite.pack and self.suite.pack.withheld:
            terminalreporter.line(wording.withheld(self.suite.pack.withheld))

    @cached_property
    def _shared_folder(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="grader-pytest-")
        self._config.add_cleanup(folder.cleanup)
        return folder.name

    @cached_property
    def outcome(self) -> CheckOutcome:
        """Return the results of the selected cases, checking them on first use.

        Under pytest-xdist, the first worker to ask checks the cases for all the workers.
        """
        if not (folder := getattr(self._config, "workerinput", {}).get(_SHARED_FOLDER)):
            return self._check()
        path = Path(folder, "outcome")
        with locked(path.parent) as is_locked:
            if not is_locked:
                return self._check()
            if not path.exists():
                path.with_suffix(".tmp").write_bytes(pickle.dumps(self._check()))
                os.replace(path.with_suffix(".tmp"), path)
        shared: CheckOutcome = pickle.loads(path.read_bytes())
        return shared

    def _check(self) -> CheckOutcome:
        """Check the selected cases. A group's `needs` apply only to cases that are selected."""
        names = {item.case.name for item in self._items if isinstance(item, CaseItem)}
        suite = self.suite.select(names)
        reporter = ProgressReporter(
            lambda message: warnings.warn(message, pytest.PytestWarning, stacklevel=1)
        )
        try:
            with session_from_options(RunOptions(), reporter) as session:
                results = check_submission(suite, self._request, session, reporter)
        except (UserError, GraderFault) as error:
            return str(error)
        grade = public_results(results).submissions[0]
        for note in grade.notes:
            reporter.warn(escape_workflow_commands(note))
        return {case.name: case for case in grade.cases}


class SuiteFile(pytest.File):
    """A `SuiteFile` is the suite as a node of pytest's collection tree."""

    plugin: SuitePlugin

    def collect(self) -> Iterator[pytest.Item]:
        """Yield a test for each case. `-k` also matches the names of its group and program."""
        for case in self.plugin.suite.cases:
            item = CaseItem.from_parent(self, name=case.name)
            item.plugin = self.plugin
            item.case = case
            item.extra_keyword_matches.update(filter(None, (case.group, case.program)))
            yield item


class CaseItem(pytest.Item):
    """A `CaseItem` is one case as a pytest test."""

    plugin: SuitePlugin
    case: Case

    def setup(self) -> None:
        """Fetch the case's result, and fail if the case could not be graded.

        pytest reports a failure in setup as an error, which shows that the student is not at fault.
        """
        outcome = self.plugin.outcome
        if isinstance(outcome, str):
            pytest.fail(escape_workflow_commands(outcome), pytrace=False)
        self._result = outcome[self.case.name]
        if self._result.verdict == Verdict.ERROR:
            pytest.fail(escape_workflow_commands(self._result.explanation), pytrace=False)

    def runtest(self) -> None:
        """Pass, skip or fail according to the verdict, and record the score as properties."""
        result = self._result
        self.user_properties += [("score", result.score), ("max_score", result.max_score)]
        if result.verdict in (Verdict.SKIPPED, Verdict.UNMARKED):
            raise pytest.skip.Exception(result.findings[0].message, _use_item_location=True)
        if result.verdict != Verdict.PASSED:
            # pytest's short summary shows only the first line, so the cause joins the verdict.
            text = result.explanation.replace(".\n", ". ", 1)
            pytest.fail(escape_workflow_commands(text), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Return the suite file, the case's line in it (counted from 0), and the case's name."""
        return self.path, (self.case.location.line or 1) - 1, self.name
