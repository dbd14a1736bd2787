"""A test for each case. The selected ones are checked together, once, when the first is run."""

import os
import pickle
import tempfile
import warnings
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from grader.api.types import CaseResult, public_results
from grader.commands.check import CheckRequest, check_submission
from grader.commands.options import ProgressReporter, RunOptions, session_from_options
from grader.core.errors import GraderFault, UserError
from grader.core.file_lock import locked
from grader.core.github_actions import escape_workflow_commands
from grader.core.model import Case
from grader.core.results import Verdict
from grader.report import wording
from grader.submissions.single import one_submission
from grader.suite.load import find_suite, load_suite, short_name

_SHARED_FOLDER = "grader_folder"
Outcome = dict[str, CaseResult] | str  # or why nothing was checked


class Cases:
    def __init__(self, config: pytest.Config, suite: str, submission: str | None) -> None:
        if "" in (suite, submission):
            raise pytest.UsageError("grader: the path is empty.")
        self._config, self._items = config, list[pytest.Item]()
        self._request = CheckRequest(suite, Path(submission or "."))
        try:
            self.suite = load_suite(find_suite(suite).absolute())
            one_submission(self._request.submission)
        except UserError as error:
            raise pytest.UsageError(escape_workflow_commands(str(error))) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self) -> bool | None:
        """Unless paths are given, no test file is imported: it may be a stranger's, unconfined."""
        return True if self._config.args_source is not pytest.Config.ArgsSource.ARGS else None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            if self._config.args_source is not pytest.Config.ArgsSource.ARGS:
                report.result.clear()
            name = short_name(self.suite.path)
            suite = SuiteFile.from_parent(collector, path=self.suite.path, name=name, nodeid=name)
            suite.cases = self
            report.result.append(suite)
        return report

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._items = session.items

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Under pytest-xdist, the first worker to need the results makes them for all."""
        node.workerinput[_SHARED_FOLDER] = self._shared_folder

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.suite.pack and self.suite.pack.withheld:
            terminalreporter.line(wording.withheld(self.suite.pack.withheld))

    @cached_property
    def _shared_folder(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="grader-pytest-")
        self._config.add_cleanup(folder.cleanup)
        return folder.name

    @cached_property
    def outcome(self) -> Outcome:
        if not (folder := getattr(self._config, "workerinput", {}).get(_SHARED_FOLDER)):
            return self._check()
        path = Path(folder, "outcome")
        with locked(path.parent) as is_held:
            if not is_held:
                return self._check()
            if not path.exists():
                path.with_suffix(".tmp").write_bytes(pickle.dumps(self._check()))
                os.replace(path.with_suffix(".tmp"), path)
        shared: Outcome = pickle.loads(path.read_bytes())
        return shared

    def _check(self) -> Outcome:
        """What a group needs counts as far as those cases are selected."""
        names = {item.case.name for item in self._items if isinstance(item, CaseItem)}
        suite = replace(self.suite, cases=tuple(c for c in self.suite.cases if c.name in names))
        reporter = ProgressReporter(
            lambda said: warnings.warn(said, pytest.PytestWarning, stacklevel=1)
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
    cases: Cases

    def collect(self) -> Iterator[pytest.Item]:
        for case in self.cases.suite.cases:
            item = CaseItem.from_parent(self, name=case.name)
            item.cases, item.case = self.cases, case
            item.extra_keyword_matches.update([case.group] if case.group else [])
            yield item


class CaseItem(pytest.Item):
    cases: Cases
    case: Case

    def setup(self) -> None:
        """A failure here is an error to pytest, as it is to us: no student's fault."""
        outcome = self.cases.outcome
        if isinstance(outcome, str):
            pytest.fail(escape_workflow_commands(outcome), pytrace=False)
        self._result = outcome[self.case.name]
        if self._result.verdict == Verdict.ERROR:
            pytest.fail(escape_workflow_commands(self._result.explanation), pytrace=False)

    def runtest(self) -> None:
        result = self._result
        self.user_properties += [("score", result.score), ("max_score", result.max_score)]
        if result.verdict == Verdict.SKIPPED:
            raise pytest.skip.Exception(result.findings[0].message, _use_item_location=True)
        if result.verdict != Verdict.PASSED:
            # pytest's short summary has only the first line.
            text = result.explanation.replace(".\n", ". ", 1)
            pytest.fail(escape_workflow_commands(text), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self.case.location.line or 1) - 1, self.name
