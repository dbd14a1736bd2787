"""This module starts pytest on the instructor's tests, with none of the student's settings."""

from __future__ import annotations

import gc
import importlib.util
import json
import os
import sys
from importlib.machinery import ModuleSpec

from .report import Report

_FOLDER = ".grader"
# These plugins would reorder or spread the tests, do what the driver does, or only take time.
_UNWANTED = (
    *("grader", "cacheprovider", "doctest", "faulthandler", "randomly", "xdist"),
    *("pastebin", "stepwise", "setuponly", "setupplan"),
)


class _LentPackages:
    """This finds the grader's own copy of pytest, for a Python that has none."""

    def __init__(self, origins: dict[str, str]) -> None:
        self._origins = origins

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        origin = self._origins.get(name)
        return importlib.util.spec_from_file_location(name, origin) if origin else None


def main() -> None:
    """List or run the tests that the request names, and end the process."""
    gc.disable()  # Until the student's code is loaded, there is nothing worth collecting.
    del sys.path[0]
    with open(f"{_FOLDER}/request.json", encoding="ascii") as file:
        request = json.load(file)
    report = Report(f"{_FOLDER}/report.jsonl", request["time"], request["loading_time"])
    sys.meta_path.append(_LentPackages(request["lent"]))
    try:
        import pytest

        from .plugin import Plugin
    except Exception as error:
        message = f"The tests need pytest, which {sys.executable} cannot import ({error})."
        fix = f"Install it with: {sys.executable} -m pip install pytest"
        report.abort("framework", f"{message} {fix}")
    options = [
        *("-c", request["settings"], "--rootdir=.", "--confcutdir=.", "-o", "addopts="),
        *("--import-mode=importlib", "--continue-on-collection-errors", "--tb=no", "-q"),
        *(f"-pno:{name}" for name in _UNWANTED),
    ]
    pytest.main([*options, *(f"./{name}" for name in request["tests"])], [Plugin(request, report)])
    os._exit(0)  # A thread that the student's code left running must not hold this up.
