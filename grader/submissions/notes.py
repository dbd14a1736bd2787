"""This module words the notes on the choices that were made among a submission's files."""

from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.languages.model import NOTEBOOK, Language
from grader.core.text import listing
from grader.submissions.entry import is_called_main, is_driver, is_leftover
from grader.submissions.sources import SourceFile
from grader.submissions.staging import files_under, is_packed_work


def notes_on_entry(
    main: SourceFile, files: list[SourceFile], support_paths: list[Path]
) -> list[str]:
    """Return a note on the entry file, if another file could have been meant."""
    helpers = main.imports if is_called_main(main) or main.path in support_paths else frozenset()
    others = [file for file in files if file is not main and not file.language.project_files]
    rivals = [
        file.name
        for file in others
        if file.entry and file.path not in support_paths and file.path.stem not in helpers
        if not file.is_starter
    ]
    if main.path not in support_paths:
        rivals += [
            f"the suite's {file.path}"
            for file in others
            if file.path in support_paths and is_driver(file)
        ]
    return [f"Started from {main.name}, not from {listing(rivals, 'or')}."] if rivals else []


def doubts_on_entry(
    main: SourceFile, files: list[SourceFile], support_paths: list[Path]
) -> list[str]:
    """Return the note on the entry file, without the files that are no sign of a wrong choice.

    Those are tests, helper scripts, and one main of the author's beside the suite's driver.
    """
    rivals = [f for f in files if f.entry and not (is_leftover(f) or f.language.auxiliary)]
    if main.path in support_paths and sum(f.path not in support_paths for f in rivals) < 2:
        return []
    return notes_on_entry(main, rivals, support_paths)


def notes_on_definitions(defined: dict[str, SourceFile], own: list[SourceFile]) -> list[str]:
    """Return a note for each file whose functions lost to those of another file."""
    rivalries = {
        (chosen.name, file.name): None
        for name, chosen in defined.items()
        for file in own
        if file is not chosen and name in file.defines and not file.is_starter
    }
    return [f"Called the functions of {used}, not those of {other}." for used, other in rivalries]


def notes_on_archives(root: Path, other_programs: tuple[str, ...] = ()) -> list[str]:
    """Return a note on the archives that were left packed, unless they hold other programs."""
    others = {Path(name).stem.lower() for name in other_programs}
    archives = (path for path in files_under(root) if is_packed_work(path))
    packed = listing((str(at) for at in archives if at.stem.lower() not in others), "or")
    return [f"Did not unpack {packed}: there is source code beside it."] if packed else []


def notes_on_other_languages(
    names: frozenset[str], files: list[SourceFile], language: Language
) -> list[str]:
    """Return a note if the functions that cases call are in a language that was not chosen."""
    used = (language.name, *language.builds)
    unused = [f.name for f in files if f.language.name not in used and names & f.defines]
    return [f"Graded as {language.title}, so {listing(unused)} was not used."] if unused else []


def advice_on_failed_build(main: SourceFile) -> str:
    """Return the likely cause to show if the build fails, or "" if none is known."""
    if not any("{sources}" in word for word in main.language.build):
        return ""
    if not main.entry and main.language.syntax.entry:
        return "No file has a main function: check its spelling."
    if main.entry_class == "":
        return "Its main is outside any class, which needs Java 25 or later."
    return ""


def nothing_to_run_error(root: Path, languages: tuple[Language, ...]) -> Unrunnable:
    """Return the error for a submission with no source file in an allowed language."""
    found = [str(path) for path in files_under(root)]
    accepted = [
        name for language in languages for name in language.extensions[:1] or (language.title,)
    ]
    fix = f"Hand in source code ({listing(accepted, 'or', most=20)})."
    extensions = tuple(extension for language in languages for extension in language.extensions)
    for name in found:
        if (meant := name.removesuffix(".txt").rstrip("~")).endswith(
            (*extensions, NOTEBOOK)
        ) and meant != name:
            fix = f"If {name} is the program, rename it to {meant}."
    holds = f"the submission holds only {listing(found)}" if found else "the submission is empty"
    return Unrunnable(f"There is nothing to run: {holds}. {fix}")
