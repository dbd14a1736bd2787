"""This module works out which language a submission is written in."""

import re
from collections.abc import Container
from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import RequiredNames
from grader.submissions.entry import ambiguous_entry_error, entry_candidates, is_driver
from grader.submissions.notebooks.convert import convert_notebooks, problem_with_notebooks
from grader.submissions.notes import nothing_to_run_error
from grader.submissions.sources import SourceFile, language_of
from grader.submissions.staging import Stager, files_under


def with_built_languages(
    languages: tuple[Language, ...], support: tuple[Path, ...]
) -> tuple[Language, ...]:
    """Also allow the languages that a project file of the suite's, such as a Makefile, builds."""
    for project in languages:
        if _has_project_file(project, support):
            languages += tuple(built_in()[name] for name in project.builds)
    return languages


def copy_sources(
    stager: Stager,
    languages: tuple[Language, ...],
    support: tuple[Path, ...],
    called: RequiredNames,
) -> Path:
    """Copy a submission, unpacking it until there is source code, and return its folder."""
    root = stager.copy()
    while not (files := _authors_files(root, languages)):
        if inner := stager.unpack_inner_archives():
            root = inner
        elif _language_of_headers(root, languages, support, called):
            return root
        else:
            raise problem_with_notebooks(root, languages) or nothing_to_run_error(root, languages)
    if not any(file.entry and not file.language.auxiliary for file in files):
        stager.merge_archives(root)
        convert_notebooks(root, languages)
    return root


def identify(
    root: Path,
    files: list[SourceFile],
    languages: tuple[Language, ...],
    support: tuple[Path, ...],
    called: RequiredNames,
) -> Language:
    """Return the language of the program in these source files. With none, headers decide."""
    if not files:
        if driven := _language_of_headers(root, languages, support, called):
            return driven
        raise nothing_to_run_error(root, languages)
    files = [file for file in files if not _bypasses_driver(file, files, support)]
    return _choose_language([file for file in files if not _bypasses_author(file, files)], called)


def _bypasses_author(file: SourceFile, files: list[SourceFile]) -> bool:
    """Return True for a starter's project file, if it would not build the author's own program."""
    edited = [each for each in files if not each.is_starter]
    if not (file.is_starter and file.language.project_files and any(f.entry for f in edited)):
        return False
    return not any(mentions(file, each.path.stem) for each in edited)


def mentions(project: SourceFile, stem: str) -> bool:
    """Return True if a project file names a source file, or has a wildcard that may match it."""
    return bool(re.search(rf"\*\.c|\b{re.escape(stem)}\b", project.text, re.IGNORECASE))


def _authors_files(root: Path, languages: tuple[Language, ...]) -> list[SourceFile]:
    convert_notebooks(root, languages)
    return source_files(root, languages)


def _bypasses_driver(file: SourceFile, files: list[SourceFile], support: tuple[Path, ...]) -> bool:
    """Return True for the author's own project file, if it would not build the suite's driver."""
    if not file.language.project_files or _has_project_file(file.language, support):
        return False
    drivers = [
        path
        for language in {each.language.name: each.language for each in files}.values()
        if language.name in file.language.builds
        for path in support + language.support
        if path.is_file()
        and path.suffix in language.extensions
        and is_driver(SourceFile(path.parent, Path(path.name), language))
    ]
    named = (re.search(rf"\*|\b{re.escape(path.stem)}\b", file.text) for path in drivers)
    return bool(drivers) and not any(named)


def _has_project_file(project: Language, support: tuple[Path, ...]) -> bool:
    return any(path.name in project.project_files for path in support + project.support)


def supplied_project(
    language: Language, languages: tuple[Language, ...], support: tuple[Path, ...]
) -> Language | None:
    """Return the build tool whose file the suite supplies, if it builds this language."""
    builders = (each for each in languages if each is language or language.name in each.builds)
    return next((each for each in builders if _has_project_file(each, support)), None)


def _language_of_headers(
    root: Path, languages: tuple[Language, ...], support: tuple[Path, ...], called: RequiredNames
) -> Language | None:
    """Return the language of a submission of headers alone, such as templates, if it can be run.

    It can if a supplied source could use the headers, or if they have what the cases call.
    """
    headers = header_files(root, languages)
    for language in languages:
        has_header = any(file.path.name.lower().endswith(language.headers) for file in headers)
        names = (path.name.lower() for path in support + language.support)
        if has_header and any(name.endswith(language.extensions) for name in names):
            return language
    named = (file for file in headers if called.names.intersection(re.findall(r"\w+", file.code)))
    return next((file.language for file in named if called.is_all), None)


def header_files(root: Path, languages: tuple[Language, ...]) -> list[SourceFile]:
    """Return the headers under `root` that belong to any of these languages."""
    owners = {suffix: language for language in languages for suffix in language.headers}
    return [
        SourceFile(root, path, owners[path.suffix.lower()])
        for path in files_under(root)
        if path.suffix.lower() in owners
    ]


def source_files(
    root: Path, languages: tuple[Language, ...], untouched: Container[Path] = ()
) -> list[SourceFile]:
    """Return the source and project files under `root` that are in any of these languages.

    `untouched` has the full paths of the starter files that the author has not changed.
    """
    return [
        SourceFile(root, path, language, root / path in untouched)
        for path in files_under(root)
        if (language := language_of(root, path, languages))
    ]


def _choose_language(files: list[SourceFile], called: RequiredNames) -> Language:
    defining = [file for file in files if called.is_all and called.names & file.defines]
    files = [file for file in defining if not file.is_starter] or defining or files
    files = [file for file in files if file.language.name in called.languages] or files
    projects = [file.language for file in files if file.language.project_files]
    found = entry_candidates(
        [file for file in files if not file.language.project_files], called.title
    )
    if projects and (not found or any(file.language.name in projects[0].builds for file in found)):
        return projects[0]
    if len({file.language.name for file in found}) > 1 and not called.is_all:
        raise ambiguous_entry_error(found)
    if not any(file.text.strip() for file in found):
        raise Unrunnable(f"There is nothing to run: {found[0].path} is empty. Was it saved?")
    return found[0].language
