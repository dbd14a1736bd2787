"""This module decides which files of a submission are the program that a case names."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import Unrunnable
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.text import listing, original_name
from grader.submissions.dependencies import files_used_by
from grader.submissions.entry import (
    ambiguous_entry_error,
    entry_candidates,
    is_called_main,
    is_driver,
    is_leftover,
)
from grader.submissions.identify import header_files, identify, mentions, source_files
from grader.submissions.lookup import Lookup
from grader.submissions.makefiles import Makefiles, sources_named_in
from grader.submissions.missing import might_be, missing_program_error
from grader.submissions.notes import doubts_on_entry, notes_on_entry, nothing_to_run_error
from grader.submissions.sources import SourceFile, language_of
from grader.submissions.staging import files_under
from grader.submissions.starter import Start


class Selection(NamedTuple):
    """A `Selection` says where a program lies in a submission. Paths are relative to `root`."""

    root: Path
    language: Language
    links: dict[str, str]  # the file for each name that the suite or the author expects
    foreign: frozenset[Path] = frozenset()  # the files of the other programs
    named: frozenset[Path] = frozenset()  # the files that the program's name means
    main: Path | None = None
    project: Path = Path()  # the build tool's file, if one builds the program
    target: tuple[str, ...] = ()  # the arguments that make the tool build this program
    doubts: tuple[str, ...] = ()

    def without_other_programs(
        self, files: list[SourceFile], in_use: Container[SourceFile] = ()
    ) -> list[SourceFile]:
        """Return the files, without those of other programs that this one does not use."""
        return [file for file in files if file.path not in self.foreign or file in in_use]

    def files_in_use(self, starts: list[SourceFile], files: list[SourceFile]) -> list[SourceFile]:
        """Return the files that a named program uses, or [] if any file may be a part of it."""
        if self.main is None:
            return []
        starts = starts + [file for file in files if file.path == self.main]
        used = files_used_by(starts, files, self.foreign)
        names = {file.path.stem.lower() for file in used}
        rest = (f for f in files if f.path in self.named and f.path.stem.lower() not in names)
        return used + [file for file in rest if not (file.entry or is_leftover(file))]


def select_program(
    start: Start,
    lookup: Lookup,
    support: tuple[Path, ...],
    withheld: Container[Path],
    notes: list[str],
) -> Selection:
    """Find the program that `lookup` is for, or raise `Unrunnable`. Choices go to `notes`."""
    root, called = start.root, lookup.called
    if called.program:
        return _Selector(start, lookup, support, withheld, notes).select()
    files, foreign = source_files(root, lookup.languages, start.untouched), set[Path]()
    if called.other_programs and not called.is_all:
        foreign = {file.path for claimed in lookup.claims(files).values() for file in claimed}
    if not (rest := [file for file in files if file.path not in foreign]):
        rest, foreign = files, set()
    language = identify(root, rest, lookup.languages, support, called)
    return Selection(root, language, _links(start.moved, root), frozenset(foreign))


class _Selector:
    """A selector finds one named program among the author's files and the suite's."""

    def __init__(
        self,
        start: Start,
        lookup: Lookup,
        support: tuple[Path, ...],
        withheld: Container[Path],
        notes: list[str],
    ) -> None:
        self._start, self._lookup, self._called, self._notes = start, lookup, lookup.called, notes
        self._root, self._doubts = start.root, list[str]()
        parts, self._ending = lookup.split(self._called.program)
        self._stem = parts[-1]
        tools = [each for each in lookup.languages if each.project_files]
        built = (built_in()[name] for tool in tools for name in tool.builds)
        languages = (*lookup.languages, *built)
        support += tuple(path for each in lookup.languages for path in each.support)
        self._support = list(_support_sources(support, withheld, languages))
        self._makefiles = Makefiles(self._root, tools, self._support, self._stem)
        replaced = {file.path for file in self._support}
        own = source_files(self._root, languages, start.untouched)
        self._headers = header_files(self._root, languages)
        for file in self._headers:
            file.is_starter = self._root / file.path in start.untouched
        own = [file for file in own if file.path not in replaced]
        self._own = [file for file in own if not file.language.project_files]
        self._files = self._own + [f for f in self._support if not f.language.project_files]
        headers = [f for f in self._headers if f.path.suffix.lower() == self._ending]
        self._claims = lookup.claims(self._files + headers)

    def select(self) -> Selection:
        claimed = self._claims[self._called.program]
        foreign = self._foreign(claimed)
        spare = self._unused(foreign, claimed)
        if not (claimed or self._ending) and (project := self._makefiles.with_target()):
            return self._selection(project.language, None, [], foreign, project)
        if self._called.any_name and not self._has_own_work(claimed):
            claimed = self._under_another_name(claimed, spare) or claimed
        if not claimed:
            raise missing_program_error(self._lookup, self._start, self._own, spare)
        lead = self._choose(claimed)
        if not lead.text.strip():
            raise Unrunnable(f"There is nothing to run: {lead.path} is empty. Was it saved?")
        main = self._entry_for(lead, foreign)
        if spare and not self._has_own_work([main, lead]):
            self._doubts.append(might_be(self._called.program, [file.name for file in spare]))
        project = self._makefiles.building(main, self._is_named(main), partial(self._owns, foreign))
        if not project and all(main.language.name != each.name for each in self._lookup.languages):
            raise nothing_to_run_error(self._root, self._lookup.languages)
        language = project.language if project and project not in self._support else main.language
        named = [lead] if self._is_named(lead) else claimed
        return self._selection(language, main, named, foreign, project)

    def _is_named(self, file: SourceFile) -> bool:
        return self._lookup.is_named(file.root / file.path, self._called.program)

    def _foreign(self, claimed: list[SourceFile]) -> set[Path]:
        """Return the paths of the files that belong to the other programs."""

        def folder(file: SourceFile) -> Path | None:
            found = self._lookup.folder_of(file.root / file.path)
            return found[0] if found else None

        shared = {None, *map(folder, claimed)}
        others = [file for files in self._claims.values() for file in files if file not in claimed]
        theirs = [file for file in self._own + self._headers if folder(file) not in shared]
        theirs += [file for file in others if file.entry or folder(file) not in shared - {None}]
        return {file.path for file in theirs if file not in claimed}

    def _used_by(
        self, files: Sequence[SourceFile], foreign: Container[Path] = ()
    ) -> list[SourceFile]:
        names = {file.language.name for file in files}
        endings = tuple(end for file in files for end in file.language.links)
        alike = [
            f for f in self._files if f.language.name in names or f.path.name.endswith(endings)
        ]
        return files_used_by(files, alike + self._headers, foreign)

    def _has_own_work(self, files: list[SourceFile]) -> bool:
        return not all(file.is_starter for file in self._used_by(files))

    def _unused(self, foreign: set[Path], claimed: list[SourceFile]) -> list[SourceFile]:
        """Return the author's sources that no program has or uses."""
        taken = [file for files in self._claims.values() for file in files]
        used = self._used_by(taken, foreign - {file.path for file in claimed})
        return [file for file in self._own if file not in used and not file.is_starter]

    def _under_another_name(
        self, claimed: list[SourceFile], spare: list[SourceFile]
    ) -> list[SourceFile]:
        """Return the files that may be the suite's only program, though none has its name."""
        if self._ending and not self._called.any_language:
            spare = [file for file in spare if file.path.suffix.lower() == self._ending]
        if claimed and not self._called.is_all:
            spare = [file for file in spare if file.entry and not is_leftover(file)]
        if not spare or any(file in self._support for file in claimed):
            return []
        for file in claimed:  # A Makefile would build the starter's file.
            (file.root / file.path).unlink()
        self._own = [file for file in self._own if file not in claimed]
        self._files = [file for file in self._files if file not in claimed]
        return spare

    def _choose(self, claimed: list[SourceFile]) -> SourceFile:
        """Choose one of the files that the name may mean, and leave a note if it is not obvious."""
        program, called, found = self._called.program, self._called, list(claimed)

        def prefer(rule: Callable[[SourceFile], object]) -> None:
            found[:] = [file for file in found if rule(file)] or found

        is_by_name = all(map(self._is_named, claimed))
        prefer(lambda file: file.code.strip())
        prefer(lambda file: file.path.suffix.lower() == self._ending)
        prefer(lambda file: file.language.name in called.languages)
        prefer(lambda file: called.is_all and called.names & file.defines)
        if is_by_name:
            prefer(lambda file: not file.is_starter)
            prefer(lambda file: any(file.language.name == own.language.name for own in self._own))
            prefer(lambda file: not is_leftover(file))
            prefer(lambda file: file.path.stem == self._stem)
            prefer(lambda file: file.path.stem.lower() == self._stem.lower())
            depth = min(len(file.path.parts) for file in found)
            prefer(lambda file: len(file.path.parts) == depth)
        found = entry_candidates(found, self._stem)
        if len(found) > 1 and (is_by_name or (not called.is_all and any(f.entry for f in found))):
            raise ambiguous_entry_error(found)
        lead, folder = found[0], self._lookup.folder_of(found[0].root / found[0].path)
        if is_by_name:
            is_class = bool(lead.language.syntax.file_name)  # So Cash.java is the usual spelling.
            spellings = self._stem, self._stem.capitalize() if is_class else self._stem
            if rivals := [f.name for f in claimed if f is not lead and not f.is_starter]:
                self._doubt(f"Used {lead.name} as {program}, and not {listing(rivals, 'or')}.")
            elif lead.path.stem not in spellings:
                self._notes.append(f"Used {lead.name} as {program}: the names differ a little.")
            return lead
        if not (folder and program in folder[1]):
            self._doubt(f"No file is called {program}, so {lead.name} was used.")
        elif folder[0] != self._lookup.top and folder[0].name != self._stem:
            self._notes.append(f"Used the folder {folder[0].name} as {program}.")
        if not called.is_all:
            self._notes += notes_on_entry(lead, claimed, [])
            self._doubts += doubts_on_entry(lead, claimed, [])
        return lead

    def _doubt(self, note: str) -> None:
        self._notes.append(note)
        self._doubts.append(note)

    def _entry_for(self, lead: SourceFile, foreign: set[Path]) -> SourceFile:
        """Return the file that starts the program: the named one, or else one that uses it."""
        beside = (f for f in self._own if f.language.headers and f.path.stem == lead.path.stem)
        lead = next(beside, lead) if lead in self._headers else lead
        is_header = lead in self._headers
        if lead in self._support or self._called.is_all:
            return lead
        alike = [
            file
            for file in self._files
            if file.entry and file is not lead and file.path not in foreign
            if file.language.name == lead.language.name or (is_header and file.language.headers)
        ]

        def uses_lead(file: SourceFile) -> bool:
            lead_as_library = SourceFile(lead.root, lead.path, lead.language)
            lead_as_library.entry = None
            files = [lead_as_library, *(f for f in self._files + self._headers if f is not lead)]
            return lead_as_library in files_used_by([file], files, foreign)

        is_alone = not self._called.other_programs
        in_folder = self._called.program in self._lookup.programs_around(lead.root / lead.path)
        drivers = [f for f in alike if f in self._support and (is_driver(f) or not lead.entry)]
        own = [f for f in alike if f not in self._support and not is_leftover(f)]
        if lead.entry and not is_header:
            own = [f for f in own if in_folder and is_called_main(f) and not f.is_starter]
            own = [f for f in own if lead.path.stem in f.imports]
        users = [f for f in drivers if is_alone or uses_lead(f)] or list(filter(uses_lead, own))
        if not users:
            return lead
        users = [file for file in users if self._stem.lower() in file.path.stem.lower()] or users
        if len(users := entry_candidates(users, self._stem)) > 1:
            raise ambiguous_entry_error(users)
        return users[0]

    def _owns(self, foreign: set[Path], makefile: Path) -> bool:
        """Return True if a Makefile can be meant for no other program."""
        is_inside = self._called.program in self._lookup.programs_around(self._root / makefile)
        is_shared = any(other.is_relative_to(makefile.parent) for other in foreign)
        return not self._called.other_programs or (is_inside and not is_shared)

    def _expected_names(
        self, main: SourceFile | None, named: list[SourceFile], project: SourceFile | None
    ) -> dict[Path, Path]:
        """Return the author's file for each name that an import or the Makefile will ask for."""
        expected = {}
        own = [file for file in named if file not in self._support]
        if len(own) == 1 and not own[0].language.many_entries:
            expected[own[0].path.with_stem(self._stem)] = own[0].path
        if main and project and not self._called.other_programs:
            present = {original_name(file.path.name) for file in self._files}
            absent = [name for name in sources_named_in(project) if name.lower() not in present]
            used = (
                file for file in self._used_by([main]) if file in self._own and file is not main
            )
            unknown = [
                f for f in used if not mentions(project, Path(original_name(f.path.name)).stem)
            ]
            if len(absent) == len(unknown) == 1:
                self._doubt(f"No file is called {absent[0]}, so {unknown[0].path} was used.")
                expected[unknown[0].path.with_name(absent[0])] = unknown[0].path
            elif unknown:
                names = listing(str(file.path) for file in unknown)
                self._doubts.append(f"The program uses {names}, which the Makefile does not name.")
        return {self._root / name: self._root / path for name, path in expected.items()}

    def _selection(
        self,
        language: Language,
        main: SourceFile | None,
        named: list[SourceFile],
        foreign: set[Path],
        project: SourceFile | None,
    ) -> Selection:
        own = [file.path for file in named if file not in self._support]
        home, target = self._makefiles.invocation(project, own) if project else (Path(), ())
        links = self._start.moved | self._expected_names(main, named, project)

        def rebased(file: SourceFile) -> Path:
            return file.path if file in self._support else Path(os.path.relpath(file.path, home))

        return Selection(
            root=self._root / home,
            language=language,
            links=_links(links, self._root / home),
            foreign=frozenset(at.relative_to(home) for at in foreign if at.is_relative_to(home)),
            named=frozenset(map(rebased, named)),
            main=rebased(main) if main else None,
            project=rebased(project) if project else Path(),
            target=target,
            doubts=tuple(self._doubts),
        )


def _support_sources(
    support: tuple[Path, ...], withheld: Container[Path], languages: tuple[Language, ...]
) -> Iterator[SourceFile]:
    """Yield the suite's source files, with the paths that they will have in the program."""
    for top in support:
        for inner in files_under(top) if top.is_dir() else [Path()]:
            path = top.name / inner
            language = language_of(top.parent, path, languages)
            if language and (top / inner).resolve() not in withheld:
                yield SourceFile(top.parent, path, language, is_starter=True)


def _links(moved: dict[Path, Path], root: Path) -> dict[str, str]:
    """Return the links that let a program's own imports find the files under either name."""
    return {
        old.relative_to(root).as_posix(): new.relative_to(root).as_posix()
        for old, new in moved.items()
        if old.is_relative_to(root) and new.is_relative_to(root) and not os.path.lexists(old)
    }
