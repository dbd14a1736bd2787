"""This module reads the tree of test data: each folder's inputs and settings."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.commands.importers.kattis.package import Package
from grader.commands.importers.kattis.settings import Setting
from grader.commands.importers.tree import Name
from grader.core.text import escape

DATA = Name("data")


@dataclass(eq=False)
class Folder:
    """A `Folder` is one folder of test data, which Kattis calls a test group."""

    path: Name
    settings: tuple[Setting, ...]  # its own, then those of the folders around it
    inputs: list[Name] = field(default_factory=list)
    folders: list["Folder"] = field(default_factory=list)

    @property
    def name(self) -> str:
        """Return the folder's path from data/, such as "secret/small"."""
        return escape(str(self.path.relative_to(DATA)))

    def inherited(self, *keys: str) -> Setting:
        """Return the nearest setting of any of these keys, in this folder or one around it."""
        stated = (setting.at(key) for setting in self.settings for key in keys)
        return next((setting for setting in stated if setting.node is not None), Setting())

    def walk(self) -> Iterator["Folder"]:
        """Yield this folder and every folder inside it."""
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def all_inputs(self) -> list[Name]:
        """Return the inputs in this folder, at any depth."""
        return [name for folder in self.walk() for name in folder.inputs]


def read_folders(package: Package, needs_answers: bool) -> list[Folder]:
    """Read data/sample and data/secret, and return those that hold a case."""
    tree, unanswered = package.tree, list[Name]()

    def own_settings(path: Name) -> Setting:
        return package.settings(path / "test_group.yaml") or package.settings(
            path / "testdata.yaml"
        )

    def read(path: Name, inherited: tuple[Setting, ...]) -> Folder:
        folder = Folder(path, (own_settings(path), *inherited))
        for name in tree.children(path):
            if tree.is_folder(name):
                if name.suffix != ".files" and (inner := read(name, folder.settings)).all_inputs():
                    folder.folders.append(inner)
            elif name.suffix == ".in":
                is_complete = tree.is_file(name.with_suffix(".ans")) or not needs_answers
                (folder.inputs if is_complete else unanswered).append(name)
        return folder

    shared = (own_settings(DATA),)
    tops = [read(DATA / name, shared) for name in ("sample", "secret")]
    package.seen.update(unanswered)
    package.draft.leave_out(unanswered, "an input with no .ans")
    return [folder for folder in tops if folder.all_inputs()]
