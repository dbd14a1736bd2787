"""This module finds the source file that an include, an import or a command means.

Windows and macOS ignore capitals, and course platforms flatten folders and add a number to a name.
"""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.core.text import original_name
from grader.submissions.sources import SourceFile

_FILE_NAME = re.compile(r"[\w./-]{1,200}\.\w+")
_IN_BRACKETS = re.compile(r"include[ \t]*<([^>\n]{1,200})>")


class SourceNames:
    """This class collects a link for each name that means a source file but would miss it."""

    def __init__(self, top: Path, root: Path, sources: Sequence[SourceFile]) -> None:
        """`top` holds the whole submission, and the program runs in `root`."""
        self._top, self._root = top, root
        self._paths: defaultdict[str, list[str]] = defaultdict(list)  # by name, in lower case
        self._numbered: defaultdict[str, list[str]] = defaultdict(list)  # the same, with no number
        for file in sources:
            name = file.path.name.lower()
            self._paths[name].append(file.path.as_posix())
            self._numbered[original_name(name)].append(file.path.as_posix())
        self.links: dict[str, str] = {}
        self.notes: dict[str, None] = {}

    def follow_words(self, who: str, text: str) -> None:
        """Add the links that a command or a build tool's file needs."""
        for name in sorted(set(_FILE_NAME.findall(text))):
            self._link(who, name, Path())

    def follow(self, file: SourceFile, quoted: Iterable[str], starts: Sequence[Path]) -> set[str]:
        """Add the links that a source file needs, and return the quoted names that are sources."""
        syntax, who, folder = file.language.syntax, str(file.path), file.path.parent
        for name in _IN_BRACKETS.findall(file.without_comments):
            self._link(who, name, None)
        for name in sorted(file.imports) if syntax.imports_ignore_case else ():
            self._link(who, name + file.path.suffix, None)
        imported = re.findall(syntax.modules or "(?!)", file.without_comments, re.MULTILINE)
        for module in sorted(set(imported)):
            for start in starts:
                self._link_module(module.split("."), self._root / start)
        return {name for name in quoted if self._link(who, name, folder)}

    def _link(self, who: str, name: str, folder: Path | None) -> bool:
        """Return True if the name means a source file, and link to it if the name is inexact.

        With the `folder` that the name starts from, the file may also lie in another folder.
        """
        tail = re.sub(r"^(\.\.?/)+", "", name)
        ending = "/" + tail.replace("\\", "/").lower()
        last = posixpath.basename(ending)
        named = self._paths.get(last, [])
        if found := [path for path in named if f"/{path}".lower().endswith(ending)]:
            if any(path.endswith(tail) for path in found):
                return True
            link = found[0][: -len(tail)] + tail
        elif folder is not None and len(found := named or self._numbered.get(last, [])) == 1:
            link = posixpath.normpath(folder.as_posix() + "/" + name)
        else:
            return False
        if not link.startswith("../.."):
            self.links[link] = found[0]
        if posixpath.basename(found[0]) != posixpath.basename(tail):
            self.notes[f"{who} names {name}, but the file is called {found[0]}."] = None
        return True

    def _link_module(self, parts: list[str], start: Path) -> None:
        """Let a module be imported from any folder above the file that is run."""
        if parts[0] in sys.stdlib_module_names:
            return
        beside = start.parent.relative_to(self._root)
        for folder in (each for each in start.parents if each.is_relative_to(self._top)):
            for path in (folder / (parts[0] + start.suffix), folder / parts[0]):
                if not path.exists():
                    continue
                if folder != start.parent and path.is_relative_to(self._root):
                    self.links[(beside / path.name).as_posix()] = str(path.relative_to(self._root))
                elif folder != start.parent and self._root.is_relative_to(path):  # a wrapper
                    self.links[(beside / self._root.relative_to(folder)).as_posix()] = "."
                return
        if parts[1:] and (start.parent / (parts[-1] + start.suffix)).exists():  # flattened
            self.links[beside.joinpath(*parts[:-1]).as_posix()] = str(beside)
