"""This module works out what to build from a submission: its language, entry point and sources."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import RequiredNames
from grader.core.submission import Submission
from grader.sandbox.scratch import remove
from grader.submissions.entry import (
    choose_entry,
    definitions,
    entry_candidates,
)
from grader.submissions.identify import (
    copy_sources,
    header_files,
    source_files,
    supplied_project,
    with_built_languages,
)
from grader.submissions.lookup import Lookup
from grader.submissions.modules import rename_for_imports
from grader.submissions.notebooks.convert import notes_on_notebooks, replace_untouched_files
from grader.submissions.notes import (
    advice_on_failed_build,
    doubts_on_entry,
    notes_on_archives,
    notes_on_definitions,
    notes_on_entry,
    notes_on_other_languages,
)
from grader.submissions.repairs import (
    apply_removals,
    normalize_source,
    repair_standard_headers,
    yield_to_driver,
)
from grader.submissions.selection import Selection, select_program
from grader.submissions.single import id_of
from grader.submissions.source_sets import class_path, source_sets
from grader.submissions.sources import SourceFile
from grader.submissions.spelled_paths import follow_paths
from grader.submissions.staging import Stager, copy_support_files, files_under
from grader.submissions.starter import Start, supply_starter


class Program(Struct, frozen=True):
    """A `Program` is the scratch copy of a submission, with all that its build needs to know."""

    folder: Path
    language: Language
    main: Path
    class_name: str
    source_sets: tuple[tuple[Path, ...], ...]  # to try in turn, likeliest first
    header_folders: tuple[Path, ...]
    own_files: tuple[Path, ...]  # the author's sources and headers, as opposed to the suite's
    advice: str = ""  # the likely cause, should the build fail
    definitions: dict[str, Path] = {}
    class_path: tuple[Path, ...] = ()
    links: dict[str, str] = {}  # the file for each path that the author spells differently
    guesses: tuple[str, ...] = ()  # choices of the grader's that could explain a low score
    starter_files: tuple[Path, ...] = ()  # those of `own_files` that are still as in the starter
    is_supplied: bool = False  # The starter gave every one of `own_files`.
    executable: str = ""  # the name to prefer among the programs that a project builds
    foreign: tuple[Path, ...] = ()  # the files of the other programs that this one does not use
    support_files: tuple[Path, ...] = ()
    has_built: bool = False  # It has built before a change, so a failure is not the toolchain's.

    @property
    def is_driven(self) -> bool:
        """Return True if a file of the suite, and not one of the author's, starts the program."""
        return self.main not in self.own_files and not self.language.project_files

    @property
    def edited_files(self) -> tuple[Path, ...]:
        """Return the author's own files, without the untouched starter files."""
        return tuple(path for path in self.own_files if path not in self.starter_files)

    def copy(self, home: Path | None = None) -> "Program":
        """Return a copy that can be changed and built, in `home` or else beside this program."""
        folder = Path(tempfile.mkdtemp(dir=home or self.folder.parent))
        shutil.copytree(self.folder, folder, symlinks=True, dirs_exist_ok=True)
        return replace(self, folder=folder)


def prepare_program(
    submission: Submission,
    languages: tuple[Language, ...],
    support: tuple[Path, ...],
    target: Path,
    notes: list[str],
    called: RequiredNames = RequiredNames(),
    withheld: frozenset[Path] = frozenset(),
    starter: Path | None = None,
    on_copied: Callable[[Path], None] = lambda _target: None,
) -> Program:
    """Copy a submission and the suite's files to `target`, and work out how to build them.

    Each choice or repair is added to `notes`. Raise `Unrunnable` if no one program can be found.
    The support and starter files in `withheld` are not copied. `on_copied` is called while
    `target` has only the author's files, even if there is no program among them.
    """
    stager = Stager(submission, target, notes, called.modules)
    given = (*support, *(starter.iterdir() if starter else ()))
    languages = with_built_languages(languages, given)
    lookup = Lookup(called, languages, target, id_of(submission.path))
    try:
        root = lookup.unpack_if_missing(stager, copy_sources(stager, languages, given, called))
    finally:
        on_copied(target)
    if starter:
        replace_untouched_files(root, languages, starter)
    about_notebooks = notes_on_notebooks(root, languages)
    notes += about_notebooks  # They may explain why a program is not found.
    start = supply_starter(starter, withheld, root, lookup, notes)
    found = select_program(start, lookup, support, withheld, notes)
    about_archives = notes_on_archives(found.root, called.other_programs)
    files = _add_support(found, start, languages, support, withheld, notes)
    # A named program has been given its name already.
    modules = () if called.program else called.modules
    links = rename_for_imports(modules, files.sources, files.support, notes)
    if called.modules and found.root.name == "src":  # Tests may name it, though it was unwrapped.
        links["src"] = "."
    found = found._replace(links=found.links | links)
    program = _plan_build(found, files, start, called, target, notes)
    notes += about_archives
    return replace(program, guesses=(*about_notebooks, *about_archives, *program.guesses))


class _Files(NamedTuple):
    """These are the code files in a program's folder, once the suite's own are among them."""

    language: Language
    sources: list[SourceFile]
    headers: list[SourceFile]
    support: list[Path]
    has_supplied_project: bool


def _add_support(
    found: Selection,
    start: Start,
    languages: tuple[Language, ...],
    support: tuple[Path, ...],
    withheld: frozenset[Path],
    notes: list[str],
) -> _Files:
    """Copy the support files in, and repair the sources. A supplied Makefile takes over."""
    root, language = found.root, found.language
    apply_removals(root, language)
    support += language.support
    if project := supplied_project(language, languages, support):
        for name in project.project_files:  # The tool might prefer the author's to the suite's.
            remove(root / name)
        if project is not language:
            language, support = project, support + project.support
    support_paths = copy_support_files(root, support, withheld)
    if language.project_files and found.target:
        language = replace(language, build=(*language.build, *found.target))
    # A project's sources are repaired too, even in a language that is not allowed.
    languages += tuple(built_in()[name] for name in language.builds)
    files, headers = source_files(root, languages, start.untouched), header_files(root, languages)
    for path in sorted({file.path for file in (*headers, *files)}):
        normalize_source(root, path, notes)
    repair_standard_headers(files + headers)
    return _Files(language, files, headers, support_paths, project is not None)


def _choose_main(
    found: Selection, code: _Files, called: RequiredNames, notes: list[str], doubts: list[str]
) -> tuple[SourceFile, dict[str, SourceFile]]:
    """Return the file that starts the program, and the file of each name that the cases call."""
    language, every_file, headers, support_paths, _ = code
    files = found.without_other_programs(every_file)
    in_language = [file for file in files if file.language.name == language.name]
    in_language = in_language or ([] if language.project_files else headers)
    authored = [file for file in in_language if file.path not in support_paths]
    supplied = [file for file in in_language if file.path in support_paths]
    defined = definitions(called.names, authored, supplied, found.named)
    guesses = [] if found.named else notes_on_definitions(defined, authored)
    guesses += notes_on_other_languages(called.names, files, language)
    main = next((file for file in defined.values() if called.is_all and file in authored), None)
    main = main or next((file for file in in_language if file.path == found.main), None)
    main = main or next((file for file in headers if file.path == found.main), None)
    if main is None and _uses_entry(language):
        main = choose_entry(authored, supplied, called.title, is_needed=not called.is_all)
        if not called.is_all:
            notes += notes_on_entry(main, files, support_paths)
            doubts += doubts_on_entry(main, files, support_paths)
    elif main is None:  # A project's file may lie in the program's own folder.
        candidates = authored or supplied or [SourceFile(found.root, found.project, language)]
        main = entry_candidates(candidates, called.title)[0]
    notes += guesses
    doubts[:0] = guesses
    return main, defined


def _plan_build(
    found: Selection,
    code: _Files,
    start: Start,
    called: RequiredNames,
    target: Path,
    notes: list[str],
) -> Program:
    """Work out which files to compile, and which of them are the author's own."""
    root, doubts = found.root, list(found.doubts)
    language, every_file, headers, support_paths, has_supplied_project = code
    main, defined = _choose_main(found, code, called, notes, doubts)
    built = [file for file in every_file if file.language.name in (language.name, *language.builds)]
    known = {file.path for file in built}
    linked = [
        SourceFile(root, path, language, root / path in start.untouched)
        for path in files_under(root)
        if path.name.lower().endswith(language.links) and path not in known
    ]
    needed = found.files_in_use([main, *defined.values()], built + linked + headers)
    built, linked = (found.without_other_programs(each, needed) for each in (built, linked))
    paths = follow_paths(target, built + headers, [main, *defined.values()], called.files)
    notes += paths.notes
    if has_supplied_project:
        yield_to_driver(built, support_paths)
    has_class_path = "{classpath}" in " ".join(language.build + language.run)
    classes = class_path(main, support_paths) if has_class_path else ()
    in_language = [file for file in built if file.language.name == language.name]
    sets = source_sets(main, in_language + linked, support_paths, notes, needed)
    advice = "" if called.is_all else advice_on_failed_build(main)
    if advice and not main.entry:  # In Java, such a program builds, and fails only when it is run.
        doubts.append(advice)
    files = found.without_other_programs(every_file)
    own = [*files, *built] if language.project_files else [main, *in_language, *linked]
    own = [file for file in (*own, *headers) if not needed or file in needed]
    own = [file for file in own if file.path not in support_paths]
    return Program(
        folder=root,
        language=language,
        main=main.path,
        class_name=main.class_name(),
        source_sets=sets,
        header_folders=_header_folders(headers),
        own_files=tuple(dict.fromkeys(file.path for file in own)),
        advice=advice,
        definitions={name: file.path for name, file in defined.items()},
        class_path=classes,
        links=paths.links | found.links,
        guesses=(*doubts, *paths.doubts),
        starter_files=tuple(
            f.path for f in own if f.is_starter or root / f.path in start.untouched
        ),
        is_supplied=bool(own) and all(root / file.path in start.supplied for file in own),
        executable=Path(called.program).stem,
        foreign=tuple(sorted(found.foreign - {file.path for file in needed})),
        support_files=tuple(support_paths),
    )


def _uses_entry(language: Language) -> bool:
    """Return True if the commands need an entry file, and do not name their own files."""
    return bool(re.search(r"\{(main|sources|class)\}", " ".join(language.build + language.run)))


def _header_folders(headers: list[SourceFile]) -> tuple[Path, ...]:
    """Return the folders with headers, then those above, from which a longer path may start."""
    folders = sorted({file.path.parent for file in headers}, key=lambda at: (len(at.parts), at))
    return tuple(dict.fromkeys((*folders, *(at for folder in folders for at in folder.parents))))
