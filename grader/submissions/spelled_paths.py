"""This module makes the paths in a program's source lead where they did on its author's machine.

An IDE may start a program in the project's folder, the source's folder or a build folder, and
Windows and macOS ignore capitals. The result is a set of links, so no source is changed and a path
that works already keeps its meaning.
"""

import os
import posixpath
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from grader.submissions.sources import SourceFile
from grader.submissions.staging import files_under

_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_FILE_NAME = re.compile(r"[\w./-]{1,200}\.\w+")
_MOST_NAMES, _LONGEST_PATH = 20_000, 250


class SpelledPaths:
    """This class collects a link for each path that names a submitted file but would miss it."""

    def __init__(
        self, top: Path, root: Path, sources: Sequence[SourceFile], starts: Sequence[SourceFile]
    ) -> None:
        """`top` holds the whole submission, the program runs in `root`, and `starts` are run."""
        self._top, self._root, self._here = top, root, PurePosixPath(*root.relative_to(top).parts)
        self._starts = list(dict.fromkeys(file.path for file in starts))
        self._sources: defaultdict[str, list[str]] = defaultdict(list)  # by name, in lower case
        for file in sources:
            self._sources[file.path.name.lower()].append(file.path.as_posix())
        files = [PurePosixPath(*path.parts) for path in files_under(top)]
        folders = {parent for path in files for parent in path.parents}
        self._by_folded = {str(path).casefold(): path for path in (*files, *sorted(folders))}
        self._by_name = {path.name.casefold(): path for path in files}
        self._names_left = _MOST_NAMES
        self._links: dict[str, str] = {}
        self.notes: dict[str, None] = {}
        self.unresolved: dict[str, None] = {}  # a sentence for each path that no link repairs

    @property
    def links(self) -> dict[str, str]:
        """Return each link's target, by its path. A folder comes before what is in it."""
        return dict(sorted(self._links.items()))

    def follow(self, file: SourceFile) -> None:
        """Add the links that one source file needs."""
        text = file.without_comments
        if file.language.project_files:
            for name in set(_FILE_NAME.findall(text)):
                self._link_source(file, name)
            return
        quoted = (double or single for double, single in _QUOTED.findall(text))
        names = list(dict.fromkeys(name.replace("\\\\", "\\") for name in quoted))
        del names[self._names_left :]
        self._names_left -= len(names)
        for name in names:
            is_path = 0 < len(name) <= _LONGEST_PATH and name.isprintable()
            if is_path and not self._link_source(file, name):
                self._link_data(file, name, names)
        modules = set(re.findall(file.language.syntax.modules or "(?!)", text, re.MULTILINE))
        for module in sorted(modules - sys.stdlib_module_names):
            for start in self._starts:
                self._link_module(module, start)

    def _link_source(self, file: SourceFile, name: str) -> bool:
        """Return True if the name means a source file, and link to it if it is spelled loosely."""
        if "." not in name:
            return False
        tail = re.sub(r"^(\.\.?/)+", "", name)
        for spelled in (tail, tail + file.path.suffix):
            ending = "/" + spelled.replace("\\", "/").lower()
            named = self._sources.get(posixpath.basename(ending), ())
            found = [path for path in named if f"/{path}".lower().endswith(ending)]
            if found and not any(path.endswith(spelled) for path in found):
                self._links[found[0][: -len(spelled)] + spelled] = found[0]
                self._note_spelling(file, name, found[0])
            if found:
                return True
        return False

    def _link_data(self, file: SourceFile, name: str, names: list[str]) -> None:
        """Link the longest start of the path that means a file or folder of the submission."""
        parts = name.split("/")
        for end in range(len(parts), 0, -1):
            link = posixpath.normpath("/".join(parts[:end]) or "/")
            if link in (".", "..") or link.startswith(("/", "../..")):
                break
            if (
                self._by_folded.get(str(self._here / link).casefold())
                and (self._root / link).exists()
            ):
                if end < len(parts):
                    break
                self._link_resource(link, self._here / link, file)
                return
            if (meant := self._find(link, (file.path, *self._starts))) is None:
                continue
            # A plain word, such as "data", may be no path at all.
            if (self._top / meant).is_dir():
                is_path = len(parts) > 1 or not set(names).isdisjoint(os.listdir(self._top / meant))
            else:
                is_path = end == len(parts) and bool(re.search(r"[./\\]", name))
            if is_path:
                self._add(link, meant, file)
            return
        last = re.split(r"[/\\]", name)[-1].casefold()
        if "." in last and (held := self._by_name.get(last)):
            self.unresolved[f"{file.path} names {name}, but that file lies at {held}."] = None

    def _find(self, link: str, files: Sequence[Path]) -> PurePosixPath | None:
        """Return what a path means from any folder that an IDE may start these files in."""
        folders = [folder for file in files for folder in (self._here / file.as_posix()).parents]
        for folder in (*folders, self._here / "build"):
            path = posixpath.normpath(folder / link.replace("\\", "/"))
            if found := self._by_folded.get(path.casefold()):
                return found
        return None

    def _add(self, link: str, meant: PurePosixPath, file: SourceFile) -> None:
        if not f"/{meant}".endswith("/" + link.removeprefix("../")):
            self._note_spelling(file, link, str(meant))
        self._link(link, meant)
        self._link_resource(link, meant, file)

    def _link_resource(self, link: str, meant: PurePosixPath, file: SourceFile) -> None:
        """Link a file into the folder of a class's package, where the class looks for resources."""
        if file.package and not link.startswith("../"):
            self._link(f"{file.package.replace('.', '/')}/{link}", meant)

    def _link_module(self, module: str, start: Path) -> None:
        """Let a module be imported from any folder above the file that is run."""
        for depth, folder in enumerate((self._here / start.as_posix()).parents):
            for name in (module + start.suffix, module):
                if (self._top / folder / name).exists():
                    if depth:
                        self._link((start.parent / name).as_posix(), folder / name)
                    return

    def _link(self, link: str, meant: PurePosixPath) -> None:
        if meant.is_relative_to(self._here):
            self._links[link] = str(meant.relative_to(self._here))
        elif self._here.is_relative_to(meant):  # a folder that wraps the program's
            self._links[str(link / self._here.relative_to(meant))] = "."
        elif (self._top / meant).is_file() and not (self._root / meant.name).exists():
            # A picture or the like, beside such a folder, would not reach the program.
            shutil.copyfile(self._top / meant, self._root / meant.name)
            self._links[link] = meant.name

    def _note_spelling(self, file: SourceFile, name: str, target: str) -> None:
        self.notes[f"{file.path} names {name}, which was taken to mean {target}."] = None
