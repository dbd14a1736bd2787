"""This module defines `Bundle`, which holds an export in memory until it is written."""

import re
from dataclasses import dataclass, field
from importlib.resources import files

OWN_FOLDER = "checks"  # It holds everything that a student need not look at.
RECORD = f"{OWN_FOLDER}/pack.json"
STARTER_FOLDER = f"{OWN_FOLDER}/starter"  # the copy that stays as it is


@dataclass
class Bundle:
    """A `Bundle` holds the files of an export, and notes about them for the instructor."""

    files: dict[str, bytes] = field(default_factory=dict)
    executable: set[str] = field(default_factory=set)
    editable: set[str] = field(default_factory=set)  # Students' edits to these files are kept.
    notes: list[str] = field(default_factory=list)
    cases: int = 0  # how many its suite has

    def add(self, name: str, content: bytes, is_executable: bool = False) -> None:
        """Add a file under its path in the export."""
        self.files[name] = content
        if is_executable:
            self.executable.add(name)

    def add_template(self, name: str, template: str, **values: str) -> None:
        """Add a file made from a template."""
        text = fill_template(template, **values)
        self.add(name, text.encode(), is_executable=text.startswith("#!"))


def fill_template(template: str, **values: str) -> str:
    """Return a template's text. Each @NAME@ gets its value with no escaping."""
    text = (files("grader.commands.export") / "templates" / template).read_text("utf-8")
    return re.sub("@([A-Z]+)@", lambda name: values[name[1].lower()], text)
