"""The files of an export, and what its author must be told of them."""

from dataclasses import dataclass, field
from importlib.resources import files

OWN_FOLDER = "checks"  # for all that a student need not look at
RECORD = f"{OWN_FOLDER}/pack.json"


@dataclass
class Bundle:
    files: dict[str, bytes] = field(default_factory=dict)
    executable: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, content: bytes, is_executable: bool = False) -> None:
        self.files[name] = content
        self.executable |= {name} if is_executable else set()

    def add_template(self, name: str, template: str, **values: str) -> None:
        """Each @NAME@ is replaced as it is given, so it must be fit for its place."""
        text = (files("grader.commands.export") / "templates" / template).read_text("utf-8")
        for key, value in values.items():
            text = text.replace(f"@{key.upper()}@", value)
        self.add(name, text.encode(), text.startswith("#!"))
