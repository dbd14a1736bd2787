"""This pytest plugin picks the wanted tests, and reports how each one ends."""

from __future__ import annotations

import gc
import inspect
import os
import sys
import threading
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from . import gradescope, stand_ins
from .doctests import DoctestFile
from .failures import LastReturn, describe
from .report import Report, relative, shortened

if TYPE_CHECKING:  # Python 3.8 cannot evaluate this.
    _Wrapper = Generator[None, Any, None]
_FRAMEWORKS = ("pytest", "unittest", "doctest")


class Plugin:
    """The plugin runs the tests whose ids the request has, or lists them all if it has none."""

    def __init__(self, request: dict[str, Any], report: Report) -> None:
        self._request, self._report = request, report
        self._ids: dict[pytest.Item, str] = {}
        self._counts: Counter[str] = Counter()
        self._details: dict[str, Any] = {}
        self._compared: tuple[object, object] | None = None
        self._last_return = LastReturn(request["own"])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> _Wrapper:
        """Make the student's code importable, now that pytest has loaded its own plugins."""
        request = self._request
        folders = (*map(os.path.dirname, request["tests"]), "", *request["folders"])
        sys.path[:0] = dict.fromkeys(map(os.path.abspath, folders))
        for name in set(request["modules"]) - set(_FRAMEWORKS):
            sys.modules.pop(name, None)  # The task may be to write one's own queue.py.
        gradescope.install()
        if request["stand_ins"]:
            stand_ins.install(request["libraries"])
        gc.freeze()
        gc.enable()
        self._report.start("")
        outcome = yield
        self._report.end("", failure=outcome.excinfo and describe(outcome.excinfo[1]))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> DoctestFile | None:
        """Collect a text file as a doctest."""
        if file_path.suffix == ".py" or relative(str(file_path)) not in self._request["tests"]:
            return None
        return DoctestFile.from_parent(parent, path=file_path, sources=self._request["own"])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> _Wrapper:
        """Report the import of each test file, which runs the student's code too."""
        self._report.start(id := self._place_of(collector))
        outcome = yield
        call = None if outcome.excinfo else getattr(outcome.get_result(), "call", None)
        error = (
            outcome.excinfo[1]
            if outcome.excinfo
            else call.excinfo.value
            if call and call.excinfo
            else None
        )
        self._report.end(id, failure=error and describe(error))

    def _place_of(self, node: pytest.Collector | pytest.Item) -> str:
        classes = [each.name for each in node.listchain() if isinstance(each, pytest.Class)]
        return "::".join([relative(str(node.path)), *classes])

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        """Give a test its id. Parameters are numbered, since their text may vary or be secret."""
        id = self._place_of(item)
        if isinstance(item, pytest.Function):
            id += f"::{item.originalname}"
        if hasattr(item, "callspec") and not _lacks_parameters(item):
            self._counts[id] += 1
            id += f"[{self._counts[id]}]"
        self._ids[item] = id

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Keep only the wanted tests."""
        wanted = set(self._request["ids"])
        for item in self._ids if not wanted else ():
            self._report.add(test=self._entry_for(item))
        for item, id in self._ids.items():
            self._ids[item] = id if id in wanted else id.rpartition("[")[0]
        items[:] = [item for item in items if self._ids.get(item) in wanted]

    def _entry_for(self, item: pytest.Item) -> dict[str, Any]:
        function = getattr(item, "obj", None)
        code = getattr(inspect.unwrap(function), "__code__", None) if function else None
        has_parameters = self._ids[item].endswith("]")
        return {
            "id": self._ids[item],
            "parameters": shortened(item.name.partition("[")[2][:-1]) if has_parameters else "",
            "file": relative(code.co_filename) if code else "",
            "line": code.co_firstlineno if code else 0,
            "is_off": _is_off(item, trust_conditions=not self._request["stand_ins"]),
            **gradescope.settings_of(function),
        }

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> _Wrapper:
        """Report one test, with its fixtures."""
        self._details, self._compared, threads = {}, None, threading.active_count()
        self._report.start(self._ids[item], is_test=True)
        outcome = yield
        if outcome.excinfo:
            self._details.setdefault("failure", describe(outcome.excinfo[1]))
        function = getattr(item, "obj", None)
        title = (inspect.getdoc(function) or "").partition("\n")[0] if function else ""
        details = {**self._details, **gradescope.outcome_of(function)}
        self._report.end(self._ids[item], title=shortened(title), **details)
        if "failure" in details and threading.active_count() > threads:
            os._exit(0)  # The next test must not pay for what this one left running.

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> _Wrapper:
        """Watch where the student's code returns to the test."""
        with self._last_return:
            yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """Print no progress marks, which could be taken for the student's output."""
        return "", "", ""

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        """Remember both sides of a failed ==."""
        self._compared = (left, right) if op == "==" else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> _Wrapper:
        """Keep a test's first failure, and what it has printed."""
        result = (yield).get_result()
        self._details["output"] = shortened(result.capstdout + result.capstderr)
        if (call.excinfo or not result.passed) and "failure" not in self._details:
            error = call.excinfo.value if call.excinfo else AssertionError(result.longreprtext)
            returned_at = self._last_return.place if call.when == "call" else None
            self._details["failure"] = {
                **describe(error, self._compared),
                "returned_at": returned_at,
            }

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """End the process, since pytest's summary and clean-up would only take time."""
        os._exit(0)


def _lacks_parameters(item: pytest.Item) -> bool:
    reasons = (str(mark.kwargs.get("reason")) for mark in item.iter_markers("skip"))
    return any(reason.startswith("got empty parameter set") for reason in reasons)


def _is_off(item: pytest.Item, trust_conditions: bool) -> bool:
    """Return True if the instructor has marked the test as skipped, or as expected to fail."""
    for mark in () if _lacks_parameters(item) else item.iter_markers():
        is_true = any(each and not isinstance(each, str) for each in mark.args)
        if mark.name == "skip" or (mark.name == "xfail" and not mark.args):
            return True
        if mark.name in ("skipif", "xfail") and is_true and trust_conditions:
            return True
    owners = getattr(item, "obj", None), getattr(item, "cls", None)
    flags = "__unittest_skip__", "__unittest_expecting_failure__"
    return any(getattr(owner, flag, False) for owner in owners for flag in flags)
