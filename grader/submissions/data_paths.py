"""This module finds the data file or folder that a quoted path in a program's source means.

An IDE may start a program in the project's folder, the source's folder or a build folder, and
Windows and macOS ignore capitals and accept either slash.
"""

import os
import posixpath
import re
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from grader.submissions.sources import SourceFile
from grader.submissions.staging import files_under

_BUILD_FOLDER = re.compile(r"build|cmake-build-[\w-]+|Debug|Release")


class DataPaths:
    """This class collects a link for each path that names a submitted file but would miss it."""

    def __init__(self, top: Path, root: Path, given: Collection[str]) -> None:
        """`top` holds the whole submission, the program runs in `root`, and cases add `given`."""
        self._top, self._root, self._here = top, root, PurePosixPath(*root.relative_to(top).parts)
        files = [PurePosixPath(*path.parts) for path in files_under(top)]
        folders = sorted({parent for path in files for parent in path.parents})
        self._by_folded = {str(path).casefold(): path for path in (*files, *folders)}
        self._by_name = {path.name.casefold(): path for path in files}
        self._build_folders = [path for path in folders if _BUILD_FOLDER.fullmatch(path.name)][:5]
        self._given = {posixpath.basename(name).casefold(): name for name in sorted(given)}
        self._all_given = given
        self.links: dict[str, str] = {}
        self.notes: dict[str, None] = {}
        self.doubts: dict[str, None] = {}  # a sentence for each path that may still be wrong

    def follow(self, file: SourceFile, names: Sequence[str], starts: Sequence[Path]) -> None:
        """Add the links for a source file's quoted names. `starts` are the files that are run."""
        folders = [
            at for path in (file.path, *starts) for at in (self._here / path.as_posix()).parents
        ]
        folders += [self._here / "build", *self._build_folders]
        for name in names:
            path, last = posixpath.normpath(name), re.split(r"[/\\]", name)[-1].casefold()
            given = None if path in self._all_given else self._given.get(last)
            if given and given.casefold() == path.replace("\\", "/").casefold():
                self._link_to_given(path, given, file)
                continue
            is_found = self._link_start(file, name, names, folders)
            is_linked = self.links.get(path) == given or self.links.get(path.split("/")[0]) == "."
            if given and not is_linked:
                self.doubts[f"{file.path} names {name}, but the cases supply {given}."] = None
            elif not is_found and last != name.casefold() and "." in last and last in self._by_name:
                held = posixpath.relpath(self._by_name[last], self._here)
                self.doubts[f"{file.path} names {name}, but that file lies at {held}."] = None

    def _link_to_given(self, link: str, given: str, file: SourceFile) -> None:
        """Make a path lead to a case's file, which then replaces the author's copy."""
        own, target = self._root / link, self._root / given
        if own.is_file() and target.parent.is_dir() and not target.exists():
            own.rename(target)
        self.links[link] = given
        self._note(file, link, given)

    def _link_start(
        self, file: SourceFile, name: str, names: Sequence[str], folders: list[PurePosixPath]
    ) -> bool:
        """Link the longest start of the path that means a file or folder. Return if one does."""
        parts = name.split("/")
        for end in range(len(parts), 0, -1):
            link, is_whole = posixpath.normpath("/".join(parts[:end]) or "/"), end == len(parts)
            if link in (".", "..") or link.startswith(("/", "../..")):
                break
            is_known = str(self._here / link).casefold() in self._by_folded
            if is_known and (self._root / link).exists():
                if is_whole:
                    self._link_resource(link, self._here / link, file)
                return is_whole
            paths = (posixpath.normpath(folder / link.replace("\\", "/")) for folder in folders)
            found = (self._by_folded.get(path.casefold()) for path in paths)
            if not (meant := next(filter(None, found), None)):
                continue
            # A plain word, such as "data", may be no path at all.
            if (self._top / meant).is_dir():
                is_path = len(parts) > 1 or not set(names).isdisjoint(os.listdir(self._top / meant))
            else:
                is_path = is_whole and bool(re.search(r"[./\\]", name))
            if is_path:
                if not f"/{meant}".endswith("/" + link.removeprefix("../")):
                    self._note(file, link, posixpath.relpath(meant, self._here))
                self._link(link, meant)
                self._link_resource(link, meant, file)
            return True
        return False

    def _link_resource(self, link: str, meant: PurePosixPath, file: SourceFile) -> None:
        """Link a file into the folder of a class's package, where the class looks for resources."""
        if file.package and not link.startswith("../"):
            self._link(f"{file.package.replace('.', '/')}/{link}", meant)

    def _link(self, link: str, meant: PurePosixPath) -> None:
        if meant.is_relative_to(self._here):
            self.links[link] = str(meant.relative_to(self._here))
        elif self._here.is_relative_to(meant):  # a folder that wraps the program's
            self.links[str(link / self._here.relative_to(meant))] = "."
        elif (self._top / meant).is_file() and not (self._root / meant.name).exists():
            # A picture or the like, beside such a folder, would not reach the program.
            shutil.copyfile(self._top / meant, self._root / meant.name)
            self.links[link] = meant.name

    def _note(self, file: SourceFile, name: str, target: str) -> None:
        note = f"{file.path} names {name}, which was taken to mean {target}."
        self.notes[note] = self.doubts[note] = None
