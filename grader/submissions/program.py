"""This module works out what to build from a submission: its language, entry point and sources."""

import re
import shutil
import tempfile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import RequiredNames, Submission
from grader.sandbox.scratch import remove
from grader.submissions.entry import (
    choose_entry,
    definitions,
    entry_candidates,
)
from grader.submissions.identify import (
    copy_and_identify,
    header_files,
    source_files,
    supplied_project,
)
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
from grader.submissions.source_sets import class_path, source_sets
from grader.submissions.sources import SourceFile
from grader.submissions.spelled_paths import follow_paths
from grader.submissions.staging import Stager, copy_support_files, files_under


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

    @property
    def is_driven(self) -> bool:
        """Return True if a file of the suite, and not one of the author's, starts the program."""
        return self.main not in self.own_files and not self.language.project_files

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
) -> Program:
    """Copy a submission and the support files to `target`, and work out how to build them.

    Each choice or repair is added to `notes`. Raise `Unrunnable` if no one program can be found.
    The support files in `withheld` are not copied.
    """
    stager = Stager(submission, target, notes)
    root, language = copy_and_identify(stager, languages, support, called)
    guesses = notes_on_archives(root)
    apply_removals(root, language)
    support += language.support
    if project := supplied_project(language, languages, support):
        for name in project.project_files:  # The tool might prefer the author's to the suite's.
            remove(root / name)
        if project is not language:
            language, support = project, support + project.support
    support_paths = copy_support_files(root, support, withheld)
    # A project's sources are repaired too, even in a language that is not allowed.
    languages += tuple(built_in()[name] for name in language.builds)
    files, headers = source_files(root, languages), header_files(root, languages)
    for path in sorted({file.path for file in (*headers, *files)}):
        normalize_source(root, path, notes)
    repair_standard_headers(files + headers)

    in_language = [file for file in files if file.language is language] or headers
    authored = [file for file in in_language if file.path not in support_paths]
    supplied = [file for file in in_language if file.path in support_paths]
    defined = definitions(called.names, authored, supplied)
    guesses += notes_on_definitions(defined, authored)
    guesses += notes_on_other_languages(called.names, files, language)
    doubts: list[str] = []
    main = next((file for file in defined.values() if called.is_all and file in authored), None)
    if main is None and _uses_entry(language):
        main = choose_entry(authored, supplied, called.title)
        notes += notes_on_entry(main, files, support_paths)
        doubts = doubts_on_entry(main, files, support_paths)
    elif main is None:
        main = entry_candidates(authored or supplied, called.title)[0]
    notes += guesses

    built = [file for file in files if file.language.name in (language.name, *language.builds)]
    paths = follow_paths(target, built + headers, [main, *defined.values()], called.files)
    notes += paths.notes
    if project:
        yield_to_driver(built, support_paths)
    has_class_path = "{classpath}" in " ".join(language.build + language.run)
    classes = class_path(main, support_paths) if has_class_path else ()
    known = {file.path for file in in_language}
    linked = [
        SourceFile(root, path, language)
        for path in files_under(root)
        if path.name.lower().endswith(language.links) and path not in known
    ]
    sets = source_sets(main, in_language + linked, support_paths, notes)
    advice = "" if called.is_all else advice_on_failed_build(main)
    if advice and not main.entry:  # In Java, such a program builds, and fails only when it is run.
        doubts.append(advice)
    own = files if language.project_files else [main, *in_language, *linked]
    return Program(
        folder=root,
        language=language,
        main=main.path,
        class_name=main.class_name(),
        source_sets=sets,
        header_folders=_header_folders(headers),
        own_files=tuple(
            dict.fromkeys(file.path for file in (*own, *headers) if file.path not in support_paths)
        ),
        advice=advice,
        definitions={name: file.path for name, file in defined.items()},
        class_path=classes,
        links=paths.links,
        guesses=(*guesses, *doubts, *paths.doubts),
    )


def _uses_entry(language: Language) -> bool:
    """Return True if the commands need an entry file, and do not name their own files."""
    return bool(re.search(r"\{(main|sources|class)\}", " ".join(language.build + language.run)))


def _header_folders(headers: list[SourceFile]) -> tuple[Path, ...]:
    """Return the folders with headers, then those above, from which a longer path may start."""
    folders = sorted({file.path.parent for file in headers}, key=lambda at: (len(at.parts), at))
    return tuple(dict.fromkeys((*folders, *(at for folder in folders for at in folder.parents))))
