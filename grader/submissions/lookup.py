"""This module finds the files that each `program` of a suite means, by their names."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from grader.core.errors import Unrunnable
from grader.core.languages import built_in
from grader.core.languages.model import NOTEBOOK, Language
from grader.core.model import RequiredNames
from grader.core.text import original_name
from grader.submissions.identify import source_files
from grader.submissions.notebooks.convert import convert_notebooks
from grader.submissions.sources import SourceFile
from grader.submissions.staging import Stager, files_under, is_packed_work

_STAGED_AS = {NOTEBOOK: ".py"}


class Lookup:
    """A `Lookup` matches the paths in one submission with the names of the suite's programs."""

    def __init__(
        self, called: RequiredNames, languages: tuple[Language, ...], top: Path, own_name: str
    ) -> None:
        """`top` holds the whole submission, which was a file or folder called `own_name`."""
        self.called, self.languages, self.top, self._own_name = called, languages, top, own_name
        self.programs = tuple(filter(None, (called.program, *called.other_programs)))
        known = (*languages, *built_in().values())
        self._endings = {end for each in known for end in each.extensions + each.headers}

    def split(self, program: str) -> tuple[tuple[str, ...], str]:
        """Return the parts of a program's path without the extension, and the extension or ""."""
        path = PurePosixPath(program)
        ending = _STAGED_AS.get(path.suffix.lower(), path.suffix.lower())
        if ending in self._endings:
            return path.with_suffix("").parts, ending
        return path.parts, ""

    def is_named(self, file: Path, program: str) -> bool:
        """Return True if the file at this full path has the program's name."""
        parts, ending = self.split(program)
        fits = self._fits(file, ending) and self._ends_with(file.with_suffix(""), parts)
        # A header's name must be given in full.
        return fits and (bool(ending) or not self._is_header(file))

    def folder_of(self, file: Path) -> tuple[Path, list[str]] | None:
        """Return the nearest folder around a file that has a program's name, and those programs."""
        for folder in file.parents:
            if not folder.is_relative_to(self.top):
                break
            if named := [p for p in self.programs if self._ends_with(folder, self.split(p)[0])]:
                return folder, named
        return None

    def programs_around(self, file: Path) -> list[str]:
        """Return the programs whose folder the file lies in."""
        found = self.folder_of(file)
        return found[1] if found else []

    def claims(self, files: Sequence[SourceFile]) -> dict[str, list[SourceFile]]:
        """Return the files of each program: those that have its name, or else those in its folder.

        A folder outranks a name, so part2/part1.py is the second part if there is a first one.
        """
        paths = {file: file.root / file.path for file in files}
        around = {file: self.programs_around(path) for file, path in paths.items()}
        names = {f: [p for p in self.programs if self.is_named(paths[f], p)] for f in files}
        found, in_folder = {}, {}
        for program in self.programs:
            named = [file for file in files if program in names[file]]
            named = named or [f for f in files if self._declares(f, program) and not names[f]]
            ending = self.split(program)[1]
            in_folder[program] = [
                file for file in files if program in around[file] and self._fits(file.path, ending)
            ]
            found[program] = _first_with_own_work(
                [file for file in named if program in (around[file] or [program])],
                [file for file in in_folder[program] if names[file] in ([], [program])],
                named,
            )
        taken = {file for claimed in found.values() for file in claimed}
        return {
            program: claimed or [file for file in in_folder[program] if file not in taken]
            for program, claimed in found.items()
        }

    def unpack_if_missing(self, stager: Stager, root: Path) -> Path:
        """Unpack the archives beside other source code, if the program may be in one of them."""
        program = self.called.program
        while program and any(map(is_packed_work, files_under(root))):
            if self.claims(source_files(root, self.languages))[program]:
                break
            try:
                root = stager.unpack_inner_archives() or root
                convert_notebooks(root, self.languages)
            except Unrunnable:  # The program is then reported as missing, with the archive's name.
                break
        return root

    def _fits(self, file: Path, ending: str) -> bool:
        return not ending or self.called.any_language or file.suffix.lower() == ending

    def _is_header(self, file: Path) -> bool:
        return any(file.name.lower().endswith(each.headers) for each in self.languages)

    def _ends_with(self, path: Path, wanted: Sequence[str]) -> bool:
        is_inside = path.is_relative_to(self.top)
        parts = (self._own_name, *path.relative_to(self.top).parts) if is_inside else path.parts
        return len(parts) >= len(wanted) and all(map(self._same, parts[-len(wanted) :], wanted))

    def _same(self, name: str, wanted: str) -> bool:
        """Compare two names. A number is taken as added, unless a program's own name has it."""
        if name.lower() == wanted.lower():
            return True
        is_taken = any(name.lower() == self.split(each)[0][-1].lower() for each in self.programs)
        return original_name(name) == wanted.lower() and not is_taken

    def _declares(self, file: SourceFile, program: str) -> bool:
        """Return True if the compiler would make the file take the program's name, as in Java."""
        parts, ending = self.split(program)
        stem = file.required_stem() if file.language.syntax.file_name else None
        return self._fits(file.path, ending) and (stem or "").lower() == parts[-1].lower()


def _first_with_own_work(*choices: list[SourceFile]) -> list[SourceFile]:
    """Return the first choice that is more than untouched starter files, or else the first."""
    edited: Iterable[list[SourceFile]] = (
        files for files in choices if not all(file.is_starter for file in files)
    )
    return next(iter(edited), None) or next(filter(None, choices), [])
