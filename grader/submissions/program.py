"""This module works out what to build from a submission: its language, entry point and sources."""

import re
from pathlib import Path

from msgspec import Struct

from grader.core.encoding import decode, encode
from grader.core.languages import built_in
from grader.core.languages.commands import words_named_by_suite
from grader.core.languages.model import Language
from grader.core.model import RequiredNames, Submission
from grader.sandbox.scratch import remove
from grader.submissions.data_paths import DataPaths
from grader.submissions.entry import (
    choose_entry,
    definitions,
    entry_candidates,
    is_leftover,
)
from grader.submissions.identify import (
    copy_and_identify,
    header_files,
    source_files,
    supplied_project,
)
from grader.submissions.notes import (
    advice_on_failed_build,
    notes_on_archives,
    notes_on_definitions,
    notes_on_entry,
    notes_on_other_languages,
)
from grader.submissions.source_names import SourceNames
from grader.submissions.source_sets import class_path, source_sets
from grader.submissions.sources import SourceFile, normalize_source
from grader.submissions.staging import Stager, copy_support_files, files_under

_MOST_NAMES = 20_000  # quoted strings that are looked up as paths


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
    _apply_removals(root, language)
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
    _repair_standard_headers(files + headers)

    in_language = [file for file in files if file.language is language]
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
        # A test, a helper script or a main beside the suite's driver is no sign of a wrong choice.
        rivals = [f for f in files if f.entry and not (is_leftover(f) or f.language.auxiliary)]
        if main not in supplied or sum(file in authored for file in rivals) > 1:
            doubts = notes_on_entry(main, rivals, support_paths)
    elif main is None:
        main = entry_candidates(authored or supplied, called.title)[0]
    notes += guesses

    starts = list(dict.fromkeys(file.path for file in (main, *defined.values())))
    built = [file for file in files if file.language.name in (language.name, *language.builds)]
    names, paths = SourceNames(target, root, files + headers), DataPaths(target, root, called.files)
    _follow_paths(built + headers, starts, names, paths)
    names.follow_words("The suite's command", " ".join(words_named_by_suite(language)))
    notes += [*names.notes, *paths.notes]
    if project:
        _yield_to_driver(built, support_paths)
    has_class_path = "{classpath}" in " ".join(language.build + language.run)
    classes = class_path(main, support_paths) if has_class_path else ()
    known = {file.path for file in in_language}
    linked = [
        SourceFile(root, path, language)
        for path in files_under(root)
        if path.name.lower().endswith(language.links) and path not in known
    ]
    sets = source_sets(main, in_language + linked, support_paths, notes)
    advice = advice_on_failed_build(main)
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
        links=dict(sorted((paths.links | names.links).items())),  # Folders come first.
        guesses=(*guesses, *doubts, *paths.doubts),
    )


def _follow_paths(
    files: list[SourceFile], starts: list[Path], names: SourceNames, paths: DataPaths
) -> None:
    """Collect the links that make the files' paths lead where they did on the author's machine."""
    room = _MOST_NAMES
    for file in files:
        if file.language.project_files:
            names.follow_words(str(file.path), file.text)
            continue
        quoted = file.quoted[:room]
        room -= len(quoted)
        sources = names.follow(file, quoted, starts)
        paths.follow(file, [name for name in quoted if name not in sources], starts)


def _yield_to_driver(files: list[SourceFile], support_paths: list[Path]) -> None:
    """Let the suite's project link the author's files to its own entry point, if it has one."""
    entries = [file for file in files if file.language.syntax.spare_entry and file.entry]
    if any(file.path in support_paths for file in entries):
        for file in entries:
            if file.path not in support_paths:
                file.give_up_entry()


def _uses_entry(language: Language) -> bool:
    """Return True if the commands need an entry file, and do not name their own files."""
    return bool(re.search(r"\{(main|sources|class)\}", " ".join(language.build + language.run)))


def _header_folders(headers: list[SourceFile]) -> tuple[Path, ...]:
    """Return the folders with headers, then those above, from which a longer path may start."""
    folders = sorted({file.path.parent for file in headers}, key=lambda at: (len(at.parts), at))
    return tuple(dict.fromkeys((*folders, *(at for folder in folders for at in folder.parents))))


def _repair_standard_headers(files: list[SourceFile]) -> None:
    """Write the names of standard headers in lower case, as in <Math.h>, which works on Windows."""
    own = {file.path.name for file in files}
    for file in files:
        pattern = file.language.syntax.standard_headers or "(?!)"
        if misspelt := {n for n in re.findall(pattern, file.text, re.I) if not n.islower()} - own:
            data = (file.root / file.path).read_bytes()
            for name in misspelt:
                data = re.sub(
                    rb"include[ \t]*<%s>" % re.escape(encode(name)),
                    lambda found: found[0].lower(),
                    data,
                )
            (file.root / file.path).write_bytes(data)


def _apply_removals(root: Path, language: Language) -> None:
    for name, pattern in language.removals.items():
        if (path := root / name).is_file():
            text = re.sub(pattern, "", decode(path.read_bytes()), flags=re.MULTILINE)
            path.write_bytes(encode(text))
