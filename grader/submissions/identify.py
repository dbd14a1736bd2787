"""This module works out which language a submission is written in."""

import re
from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import RequiredNames
from grader.submissions.entry import ambiguous_entry_error, entry_candidates, is_driver
from grader.submissions.notes import nothing_to_run_error
from grader.submissions.sources import SourceFile, language_of
from grader.submissions.staging import Stager, files_under


def copy_and_identify(
    stager: Stager,
    languages: tuple[Language, ...],
    support: tuple[Path, ...],
    called: RequiredNames,
) -> tuple[Path, Language]:
    """Copy a submission, unpacking it as far as needed. Return its folder and its language."""
    for project in languages:
        if _has_project_file(project, support):
            languages += tuple(built_in()[name] for name in project.builds)
    root = stager.copy()
    while not (files := source_files(root, languages)):
        if inner := stager.unpack_inner_archives():
            root = inner
        elif driven := _driven_language(header_files(root, languages), languages, support):
            return root, driven
        elif called.is_all and (named := _headers_that_name(called.names, root, languages)):
            return root, named[0].language
        else:
            raise nothing_to_run_error(root, languages)
    if not any(file.entry and not file.language.auxiliary for file in files):
        stager.merge_archives(root)
        files = source_files(root, languages)
    files = [file for file in files if not _bypasses_driver(file, files, support)]
    return root, _choose_language(files, called)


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


def _driven_language(
    headers: list[SourceFile], languages: tuple[Language, ...], support: tuple[Path, ...]
) -> Language | None:
    """Return the language of a supplied source that could use these headers, as with templates."""
    for language in languages:
        has_header = any(file.path.name.lower().endswith(language.headers) for file in headers)
        names = (path.name.lower() for path in support + language.support)
        if has_header and any(name.endswith(language.extensions) for name in names):
            return language
    return None


def _headers_that_name(
    names: frozenset[str], root: Path, languages: tuple[Language, ...]
) -> list[SourceFile]:
    """Return the headers that mention what the cases call. A template needs no other file."""
    headers = header_files(root, languages)
    return [file for file in headers if not names.isdisjoint(re.findall(r"\w+", file.code))]


def header_files(root: Path, languages: tuple[Language, ...]) -> list[SourceFile]:
    """Return the headers under `root` that belong to any of these languages."""
    owners = {suffix: language for language in languages for suffix in language.headers}
    return [
        SourceFile(root, path, owners[path.suffix.lower()])
        for path in files_under(root)
        if path.suffix.lower() in owners
    ]


def source_files(root: Path, languages: tuple[Language, ...]) -> list[SourceFile]:
    """Return the source and project files under `root` that are in any of these languages."""
    return [
        SourceFile(root, path, language)
        for path in files_under(root)
        if (language := language_of(root, path, languages))
    ]


def _choose_language(files: list[SourceFile], called: RequiredNames) -> Language:
    files = [file for file in files if called.is_all and called.names & file.defines] or files
    projects = [file.language for file in files if file.language.project_files]
    found = entry_candidates(
        [file for file in files if not file.language.project_files], called.title
    )
    if projects and (not found or any(file.language.name in projects[0].builds for file in found)):
        return projects[0]
    if len({file.language.name for file in found}) > 1:
        raise ambiguous_entry_error(found)
    if not any(file.text.strip() for file in found):
        raise Unrunnable(f"There is nothing to run: {found[0].path} is empty. Was it saved?")
    return found[0].language
