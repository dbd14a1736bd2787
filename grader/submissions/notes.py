"""What people are told about the choices that were made among a submission's files."""

from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.languages.model import Language
from grader.core.text import listing
from grader.submissions.entry import is_called_main, is_driver
from grader.submissions.sources import SourceFile
from grader.submissions.staging import archives_under, files_under


def on_choice(main: SourceFile, files: list[SourceFile], laid: list[Path]) -> list[str]:
    """Say so whenever another file could have been meant."""
    helpers = main.imports if is_called_main(main) or main.path in laid else frozenset()
    others = [file for file in files if file is not main and not file.language.project_files]
    rivals = [
        str(file.path)
        for file in others
        if file.entry and file.path not in laid and file.path.stem not in helpers
    ]
    if main.path not in laid:
        rivals += [f"the suite's {f.path}" for f in others if f.path in laid and is_driver(f)]
    return [f"Started from {main.path}, not from {listing(rivals, 'or')}."] if rivals else []


def on_definitions(defined: dict[str, SourceFile], own: list[SourceFile]) -> list[str]:
    rivalries = {
        (chosen.path, file.path): None
        for name, chosen in defined.items()
        for file in own
        if file is not chosen and name in file.defines
    }
    return [f"Called the functions of {used}, not those of {other}." for used, other in rivalries]


def on_archives(root: Path) -> list[str]:
    packed = listing(map(str, archives_under(root)), "or")
    return [f"Did not unpack {packed}: there is source code beside it."] if packed else []


def on_failed_build(main: SourceFile, files: list[SourceFile], laid: list[Path]) -> str:
    if not any("{sources}" in word for word in main.language.build):
        return ""
    if not main.entry and main.language.syntax.entry:
        return "No file has a main function: check its spelling."
    dropped = [str(file.path) for file in files if file.entry and file.path not in laid]
    if main.path in laid and dropped and not main.language.many_entries:
        return (
            f"The suite's {main.path} starts the program, so a file with a main of its own "
            f"is left out. Remove main from {listing(dropped)}."
        )
    return ""


def nothing_to_run(root: Path, languages: tuple[Language, ...]) -> Unrunnable:
    found = [str(path) for path in files_under(root)]
    accepted = [name for each in languages for name in each.extensions[:1] or (each.title,)]
    fix = f"Hand in source code ({listing(accepted, 'or', most=20)})."
    extensions = tuple(extension for each in languages for extension in each.extensions)
    for name in found:
        if (meant := name.removesuffix(".txt").rstrip("~")).endswith(extensions):
            fix = f"If {name} is the program, rename it to {meant}."
    holds = f"it holds only {listing(found)}" if found else "it is empty"
    return Unrunnable(f"There is nothing to run: {holds}. {fix}")
