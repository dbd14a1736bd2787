"""The files that an import may read: those inside the folder that it was given."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.core.errors import FileLocation, UserError
from grader.submissions.junk import is_backup, is_generated, is_junk

Name = PurePosixPath  # a path from the tree's top
TOP = Name()
_MOST_FILES = 200_000  # Links to folders can multiply a few files without end.


class SourceTree:
    def __init__(self, root: Path, shown: Path, title: str) -> None:
        """`shown` is what the user named, which may be an archive that was unpacked to `root`."""
        self.root, self.shown, self.title = root, shown, title
        self.refused: defaultdict[str, list[str]] = defaultdict(list)  # names, by reason
        self._real = root.resolve()
        self._children: dict[Name, list[Name]] = {}
        self._files: set[Name] = set()
        self._walk(TOP, (self._real,))
        self.files = list(self.under(TOP))

    def is_file(self, name: Name) -> bool:
        return name in self._files

    def is_folder(self, name: Name) -> bool:
        return name in self._children

    def children(self, name: Name) -> list[Name]:
        return self._children.get(name, [])

    def under(self, name: Name) -> Iterator[Name]:
        """The files in a folder, at any depth, or the file itself."""
        if self.is_file(name):
            yield name
        for child in self.children(name):
            yield from self.under(child)

    def read(self, name: Name, most: int = -1) -> bytes:
        try:
            with (self.root / name).open("rb") as file:
                return file.read(most)
        except OSError as error:
            raise self._unreadable(name, error) from None

    def relocated(self, error: UserError) -> UserError:
        """With the place as the user knows it."""
        place = error.location
        if place and place.path.is_relative_to(self.root):
            place = place._replace(path=self.shown / place.path.relative_to(self.root))
        return UserError(error.cause, error.fix, place, error.detail)

    def _walk(self, folder: Name, around: tuple[Path, ...]) -> None:
        try:
            names = sorted(os.listdir(self.root / folder))
        except OSError as error:
            raise self._unreadable(folder, error) from None
        self._children[folder] = children = []
        for name in (folder / each for each in names if not is_junk(each)):
            path = self.root / name
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(self._real) or real in around:
                self.refused["a link that leads outside, or in a circle"].append(str(name))
            elif os.path.isdir(path):
                if not is_generated(path):
                    children.append(name)
                    self._walk(name, (*around, real))
            elif not os.path.isfile(path):
                self.refused["not a file that can be read"].append(str(name))
            elif not is_backup(path):
                children.append(name)
                self._files.add(name)
        if len(self._files) + len(self._children) > _MOST_FILES:
            cause = f"it holds more than {_MOST_FILES:,} files."
            raise UserError(cause, "Name the folder of one assignment.", FileLocation(self.shown))

    def _unreadable(self, name: Name, error: OSError) -> UserError:
        cause = f"it cannot be read: {error.strerror}."
        return UserError(cause, "Check its permissions.", FileLocation(self.root / name))


def natural_order(text: str) -> list[tuple[str, int]]:
    """So that 2 comes before 10."""
    runs = re.findall(r"([^0-9]*)([0-9]{0,30})", text.casefold())
    return [(words, int(digits or -1)) for words, digits in runs]
