"""This module reads a package's problem.yaml, and tracks which files the import has used."""

import re

from grader.commands.importers.draft import Draft
from grader.commands.importers.kattis.settings import Setting, read_settings
from grader.commands.importers.tree import Name, SourceTree
from grader.core.encoding import encode
from grader.core.text import quote

CONFIG = "problem.yaml"
_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09")
_UNSUPPORTED_TYPES = {
    "multi-pass": "a case runs the program once",
    "submit-answer": "a submission is a program",
}


class Package:
    """A `Package` joins a Kattis package's files and settings to the draft made from them."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree, self.seen = tree, set[Name]()
        self._settings: dict[Name, Setting] = {}
        self._asked: set[str] = set()
        self.config = self.settings(Name(CONFIG))
        version = self.config.at("problem_format_version").text() or "legacy"
        self.is_legacy = version.startswith("legacy")
        self.kinds = {*self.config.at("type").words(), *self.config.at("validation").words()}
        for key in ("type", "validation"):
            for kind in _UNSUPPORTED_TYPES.keys() & self.config.at(key).words():
                cause = f"is {kind}, and here {_UNSUPPORTED_TYPES[kind]}."
                raise self.config.at(key).error(cause, "Such a problem cannot be imported.")
        self.draft = Draft("a Kattis problem package", self._title())
        if version not in _VERSIONS:
            self.draft.omit(
                f"Whatever format {quote(version)} adds: it was read as {_VERSIONS[-1]}."
            )
        self._constants = {
            encode(name + variant): encode(value.text())
            for name, setting in self.config.at("constants").entries().items()
            for variant, value in _variants(setting).items()
        }

    def settings(self, name: Name) -> Setting:
        """Read a YAML file of the package, if it exists, and mark it as seen."""
        self.seen.add(name)
        self._settings[name] = read_settings(self.tree, name, self._asked)
        return self._settings[name]

    def unread_keys(self) -> dict[str, list[Name]]:
        """Return each key that the import has not used, with the files that state it."""
        unread: dict[str, list[Name]] = {}
        for name, setting in self._settings.items():
            for key in setting.unread():
                unread.setdefault(key, []).append(name)
        return unread

    def take(self, name: Name) -> bytes:
        """Return a file's bytes, and mark it as seen."""
        self.seen.add(name)
        return self.tree.read(name)

    def copy(self, source: Name, target: Name) -> str:
        """Copy a file or a folder into the draft with constants filled in, and return its path."""
        for name in self.tree.under(source):
            self.draft.files[str(target / name.relative_to(source))] = self.fill_constants(
                self.take(name)
            )
        return str(target)

    def fill_constants(self, text: bytes) -> bytes:
        """Replace each {{name}} with the package's constant of that name."""
        return re.sub(rb"\{\{([\w.]+)\}\}", lambda use: self._constants.get(use[1], use[0]), text)

    def _title(self) -> str:
        name = self.config.at("name")
        if name.is_map:
            name = name.at("en") or next(iter(name.entries().values()), Setting())
        if name:
            return name.text()
        for path in self.tree.under(Name("problem_statement")):
            if path.name in ("problem.tex", "problem.en.tex") and (
                found := re.search(rb"\\problemname\{([^{}\\]+)\}", self.tree.read(path))
            ):
                return found[1].decode(errors="replace")
        return self.tree.title


def _variants(constant: Setting) -> dict[str, Setting]:
    entries = constant.entries() if constant.is_map else {"value": constant}
    return {f".{key}": value for key, value in entries.items()} | {
        "": entries.get("value", Setting())
    }
