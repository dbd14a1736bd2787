"""This module works out what to build from a submission: its language, entry point and sources."""

import re
from pathlib import Path

from msgspec import Struct

from grader.core.encoding import decode, encode
from grader.core.errors import Unrunnable
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import RequiredNames, Submission
from grader.submissions.entry import (
    ambiguous_entry_error,
    choose_entry,
    definitions,
    entry_candidates,
    is_leftover,
)
from grader.submissions.notes import (
    advice_on_failed_build,
    notes_on_archives,
    notes_on_definitions,
    notes_on_entry,
    nothing_to_run_error,
)
from grader.submissions.sources import SourceFile, language_of, normalize_source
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
) -> Program:
    """Copy a submission and the support files to `target`, and work out how to build them.

    Each choice or repair is added to `notes`. Raise `Unrunnable` if no one program can be found.
    """
    stager = Stager(submission, target, notes)
    root = stager.copy()
    while not (files := _source_files(root, languages)):
        if (inner := stager.unpack_inner_archives()) is None:
            raise nothing_to_run_error(root, languages)
        root = inner
    can_start = any(file.entry and not file.language.auxiliary for file in files)
    if submission.is_from_platform and not can_start:
        stager.merge_archives(root)
        files = _source_files(root, languages)
    language = _choose_language(files, called)
    notes += notes_on_archives(root)
    _apply_removals(root, language)
    support_paths = copy_support_files(root, support + language.support)
    if language.project_files:  # Repair its sources too, even in a language that is not allowed.
        languages += tuple(built_in()[name] for name in language.builds)
    files = _source_files(root, languages)
    header_extensions = tuple(extension for allowed in languages for extension in allowed.headers)
    headers = [path for path in files_under(root) if path.name.lower().endswith(header_extensions)]
    for path in sorted({*headers, *(file.path for file in files)}):
        normalize_source(root, path, notes)
    if language.project_files:
        project = next(file.path for file in files if file.language is language)
        own = _own_files(files, headers, support_paths)
        return Program(
            folder=root,
            language=language,
            main=project,
            class_name="",
            source_sets=((project,),),
            header_folders=(),
            own_files=own,
        )

    in_language = [file for file in files if file.language is language]
    authored = [file for file in in_language if file.path not in support_paths]
    supplied = [file for file in in_language if file.path in support_paths]
    defined = definitions(called.names, authored, supplied)
    notes += notes_on_definitions(defined, authored)
    main = next((file for file in defined.values() if called.is_all and file in authored), None)
    if main is None:
        try:
            main = choose_entry(authored, supplied)
            notes += notes_on_entry(main, files, support_paths) if _uses_entry(language) else []
        except Unrunnable:
            if _uses_entry(language):
                raise
            main = in_language[0]
    advice = advice_on_failed_build(main, in_language, support_paths)
    linked = [path for path in files_under(root) if path.name.lower().endswith(language.links)]
    others = _companions(main, in_language + [SourceFile(root, path, language) for path in linked])
    current = [file for file in others if not is_leftover(file) or file.path in support_paths]
    for file in (main, *(others if language.syntax.file_name else current)):
        _rename_for_compiler(file, notes)
    source_sets = [(main.path, *(file.path for file in extra)) for extra in (current, others, [])]
    folders = sorted({path.parent for path in headers}, key=lambda path: (len(path.parts), path))
    return Program(
        folder=root,
        language=language,
        main=main.path,
        class_name=main.class_name(),
        source_sets=tuple(dict.fromkeys(source_sets)),
        header_folders=tuple(folders),
        own_files=_own_files([main, *others, *in_language], headers, support_paths),
        advice=advice,
        definitions={name: file.path for name, file in defined.items()},
    )


def _uses_entry(language: Language) -> bool:
    """Return True if the commands need an entry file, and do not name their own files."""
    return bool(re.search(r"\{(main|sources|class)\}", " ".join(language.build + language.run)))


def _own_files(
    files: list[SourceFile], headers: list[Path], support_paths: list[Path]
) -> tuple[Path, ...]:
    paths = dict.fromkeys((*(file.path for file in files), *headers))
    return tuple(path for path in paths if path not in support_paths)


def _source_files(root: Path, languages: tuple[Language, ...]) -> list[SourceFile]:
    return [
        SourceFile(root, path, language)
        for path in files_under(root)
        if (language := language_of(root, path, languages))
    ]


def _choose_language(files: list[SourceFile], called: RequiredNames) -> Language:
    files = [file for file in files if called.is_all and called.names & file.defines] or files
    projects = [file.language for file in files if file.language.project_files]
    found = entry_candidates([file for file in files if not file.language.project_files])
    if projects and (not found or any(file.language.name in projects[0].builds for file in found)):
        return projects[0]
    if len({file.language.name for file in found}) > 1:
        raise ambiguous_entry_error(found)
    if not any(file.text.strip() for file in found):
        raise Unrunnable(f"There is nothing to run: {found[0].path} is empty. Was it saved?")
    return found[0].language


def _apply_removals(root: Path, language: Language) -> None:
    for name, pattern in language.removals.items():
        if (path := root / name).is_file():
            text = re.sub(pattern, "", decode(path.read_bytes()), flags=re.MULTILINE)
            path.write_bytes(encode(text))


def _companions(main: SourceFile, files: list[SourceFile]) -> list[SourceFile]:
    """Return the files to compile along with the entry file."""
    language = main.language
    others = [file for file in files if file is not main]
    if language.one_folder:
        others = [file for file in others if file.path.parent == main.path.parent]
    if language.many_entries:
        used = {name for file in files if file is main or not file.entry for name in file.imports}
        return [file for file in others if not file.entry or file.path.stem in used]
    # A source file that is included as text is in the program already.
    return [file for file in others if not file.entry and file.path.stem not in main.imports]


def _rename_for_compiler(file: SourceFile, notes: list[str]) -> None:
    syntax = file.language.syntax
    if not (syntax.file_name or syntax.unfit_name):
        return
    stem = file.required_stem() or re.sub(syntax.unfit_name, "", file.path.stem) or "program"
    renamed = file.path.with_name(stem[:200] + file.path.suffix.lower())
    if renamed == file.path:
        return
    source, target = file.root / file.path, file.root / renamed
    if target.exists() and not target.samefile(source):
        # Another set of sources may need either file, so this one gets a folder of its own.
        renamed = file.path.with_name(f"{file.path.name}.d") / renamed.name
        target = file.root / renamed
        target.parent.mkdir(exist_ok=True)
    source.rename(target)
    notes.append(f"Renamed {file.path} to {renamed}.")
    file.path = renamed
