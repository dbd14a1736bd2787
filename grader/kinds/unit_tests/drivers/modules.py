"""This module imports files that Python would not find by their names."""

from __future__ import annotations

import importlib.util
import os
from importlib.machinery import ModuleSpec


class ModulesAt:
    """This finder goes last on `sys.meta_path`, and knows the file of each of some modules."""

    def __init__(self, files: dict[str, str]) -> None:
        self._files = {name: os.path.abspath(file) for name, file in files.items()}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        """Return how to import a module, if it is one of these."""
        file = self._files.get(name)
        return importlib.util.spec_from_file_location(name, file) if file else None
