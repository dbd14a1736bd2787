"""This module lists the files that an import may read: those inside the given folder."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.core.errors import FileLocation, UserError
from grader.submissions.junk import is_backup, is_environment, is_generated, is_junk

Name = PurePosixPath  # a path from the tree's top
TOP = Name()
_MAX_FILES = 200_000  # Links to folders can multiply a few files without end.


class SourceTree:
    """A `SourceTree` lists a folder's files, leaving out junk and links that lead outside it."""

    def __init__(self, root: Path, shown: Path, title: str) -> None:
        """List `root`. `shown` is what the user named, such as the archive that it came from."""
        self.root, self.shown, self.title = root, shown, title
        self.refused: defaultdict[str, list[str]] = defaultdict(list)  # names, by reason
        self._real = root.resolve()
        self._children: dict[Name, list[Name]] = {}
        self._files: set[Name] = set()
        self._walk(TOP, (self._real,))
        self.files = list(self.under(TOP))

    def is_file(self, name: Name) -> bool:
        """Return True if the tree has this file."""
        return name in self._files

    def is_folder(self, name: Name) -> bool:
        """Return True if the tree has this folder."""
        return name in self._children

    def children(self, name: Name) -> list[Name]:
        """Return the files and folders directly in a folder, or none if it is not a folder."""
        return self._children.get(name, [])

    def under(self, name: Name) -> Iterator[Name]:
        """Yield the files in a folder, at any depth, or the file itself."""
        if self.is_file(name):
            yield name
        for child in self.children(name):
            yield from self.under(child)

    def read(self, name: Name, most: int = -1) -> bytes:
        """Return a file's bytes, or only the first `most` of them."""
        try:
            with (self.root / name).open("rb") as file:
                return file.read(most)
        except OSError as error:
            raise self._unreadable(name, error) from None

    def relocated(self, error: UserError) -> UserError:
        """Return the error with its path under what the user named, and not under `root`."""
        location = error.location
        if location and location.path.is_relative_to(self.root):
            location = location._replace(path=self.shown / location.path.relative_to(self.root))
        return UserError(error.cause, error.fix, location, error.detail)

    def _walk(self, folder: Name, ancestors: tuple[Path, ...]) -> None:
        try:
            names = sorted(os.listdir(self.root / folder))
        except OSError as error:
            raise self._unreadable(folder, error) from None
        self._children[folder] = children = []
        for name in (folder / child for child in names if not is_junk(child)):
            path = self.root / name
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(self._real) or real in ancestors:
                self.refused["a link that leads outside, or in a circle"].append(str(name))
            elif os.path.isdir(path):
                if not (is_generated(path) or is_environment(path)):
                    children.append(name)
                    self._walk(name, (*ancestors, real))
            elif not os.path.isfile(path):
                self.refused["not a file that can be read"].append(str(name))
            elif not is_backup(path):
                children.append(name)
                self._files.add(name)
        if len(self._files) + len(self._children) > _MAX_FILES:
            cause = f"it holds more than {_MAX_FILES:,} files."
            raise UserError(cause, "Name the folder of one assignment.", FileLocation(self.shown))

    def _unreadable(self, name: Name, error: OSError) -> UserError:
        cause = f"it cannot be read: {error.strerror}."
        return UserError(cause, "Check its permissions.", FileLocation(self.root / name))


def natural_order(text: str) -> list[tuple[str, int]]:
    """Return a sort key that puts 2 before 10."""
    runs = re.findall(r"([^0-9]*)([0-9]{0,30})", text.casefold())
    return [(words, int(digits or -1)) for words, digits in runs]
