"""This module takes the place of `gradescope_utils`, so that its tests run with or without it."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .report import shortened

if TYPE_CHECKING:  # Python 3.8 cannot evaluate this.
    _Decorator = Callable[[Any], Any]
_PACKAGE = "gradescope_utils.autograder_utils"


def install() -> None:
    """Make the modules that tests import from that package."""
    decorators: dict[str, Any] = {
        "weight": lambda val: _setting(__weight__=val),
        "number": lambda val: _setting(__number__=val),
        "visibility": lambda val: _setting(__visibility__=val),
        "hide_errors": lambda val="Test failed": _setting(__hide_errors__=val),
        "tags": lambda *_: _setting(),
        "leaderboard": lambda *_, **__: _with_setter("set_leaderboard_value", __leaderboard__=True),
        "partial_credit": lambda weight: _with_setter("set_score", __weight__=weight),
    }
    modules: dict[str, dict[str, Any]] = {
        "gradescope_utils": {},
        _PACKAGE: {},
        f"{_PACKAGE}.decorators": decorators,
        f"{_PACKAGE}.files": {"check_submitted_files": _missing_files, "SUBMISSION_BASE": "."},
        f"{_PACKAGE}.json_test_runner": {"JSONTestRunner": None},
    }
    for name, members in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(members, __path__=[])
        parent, _, last = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], last, module)


def _setting(**attributes: object) -> _Decorator:
    def decorate(test: Any) -> Any:
        for name, value in attributes.items():
            setattr(test, name, value)
        return test

    return decorate


def _with_setter(parameter: str, **attributes: object) -> _Decorator:
    def decorate(test: Any) -> Any:
        values: list[object] = []

        @functools.wraps(test)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            return test(*arguments, **{**options, parameter: values.append})

        return _setting(__values__=values, **attributes)(wrapper)

    return decorate


def _missing_files(paths: list[str], base: str = "") -> list[str]:
    """Return the files that were not handed in. Tests can import from any folder of the path."""
    folders = [folder for folder in sys.path if folder.startswith(os.getcwd())]
    return [path for path in paths if not any(os.path.isfile(f"{at}/{path}") for at in folders)]


def settings_of(test: object) -> dict[str, Any]:
    """Return what the decorators say about a test, as fields of a `ListedTest`."""
    weight, number = getattr(test, "__weight__", None), getattr(test, "__number__", None)
    return {
        "weight": None if weight is None else float(weight),
        "number": "" if number is None else str(number),
        "is_hidden": getattr(test, "__visibility__", "visible") != "visible",
        **({"is_off": True} if hasattr(test, "__leaderboard__") else {}),
    }


def outcome_of(test: object) -> dict[str, Any]:
    """Return the share of its points that a test has given itself, and any stand-in message."""
    values, weight = getattr(test, "__values__", ()), getattr(test, "__weight__", 0)
    return {
        "share": float(values[-1]) / weight if values and weight else None,
        "public_message": shortened(str(getattr(test, "__hide_errors__", ""))),
    }
