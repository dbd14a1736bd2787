"""This module lets tests be listed with no solution, by standing in for the modules they import."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from .report import relative


class _Anything(type):
    """A class of this type can be called, extended or expected as an exception."""

    def __getattr__(cls, name: str) -> Any:
        return _member(name)

    def __call__(cls, *_: object, **__: object) -> Any:
        from unittest.mock import MagicMock

        return MagicMock()

    def __iter__(cls) -> Iterator[object]:
        return iter(())


def _member(name: str) -> Any:
    if name.startswith(("__", "_pytest", "pytest")):  # pytest looks for marks and fixtures so.
        raise AttributeError(name)
    return _Anything(name, (Exception,), {"__test__": False})


class _Finder:
    def __init__(self, libraries: list[str]) -> None:
        self._libraries = libraries

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        frame: FrameType | None = sys._getframe(1)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        # A library that looks for an optional module must not find one.
        is_wanted = frame and relative(frame.f_code.co_filename)
        if not is_wanted or name.partition(".")[0] in self._libraries:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _member


def install(libraries: list[str]) -> None:
    """Stand in for any module that a test imports in vain, unless it is one of these libraries."""
    sys.meta_path.append(_Finder(libraries))
