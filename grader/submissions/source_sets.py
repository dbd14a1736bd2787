"""This module chooses the files to compile with the entry file, and names them for the compiler."""

import os
import re
import zipfile
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.submissions.entry import is_leftover
from grader.submissions.sources import SourceFile
from grader.submissions.staging import files_under

_MOST_RETRIES = 3
_LIBRARY = re.compile(r"(?<!-sources)\.jar$", re.IGNORECASE)
_RESOURCE_FOLDERS = ("resources", "res")


def source_sets(
    main: SourceFile,
    files: list[SourceFile],
    support_paths: list[Path],
    notes: list[str],
    in_use: Collection[SourceFile] = (),
) -> tuple[tuple[Path, ...], ...]:
    """Return the sets of files to try to compile, likeliest first. Each starts with `main`.

    Files are renamed or rewritten where the compiler would refuse them. `in_use` has the
    files that a named program is known to use, which are tried by themselves first.
    """
    language = main.language
    files = [file for file in files if file is not main]
    if language.one_folder:
        files = [file for file in files if file.path.parent == main.path.parent]
    supplied = [file for file in files if file.path in support_paths]
    usual = [file for file in files if file in supplied or not is_leftover(file)]
    if language.many_entries:
        libraries = [main, *(file for file in files if not file.entry)]
        used = {name for file in libraries for name in file.imports}
        needed = _needed_classes(main, [*usual, *files], supplied, support_paths)
        others = [
            file for file in files if not file.entry or file.path.stem in used or file in needed
        ]
    else:  # A source file that is included as text is in the program already.
        files = [file for file in files if file.path.stem not in main.imports]
        needed, others = [], [file for file in files if not file.entry]
    current = [file for file in others if file in usual or file in needed]
    sets = [current, others, needed]
    if main.path in support_paths and language.syntax.spare_entry:
        spare = [file for file in files if file.entry and file in usual and file not in supplied]
        for file in spare:
            file.give_up_entry()
        # Two such files may be versions of one, so each is also tried alone.
        sets[:0] = [current + spare, *([*current, file] for file in spare[:_MOST_RETRIES])]
    if in_use and not language.many_entries:
        sets.insert(0, _linked_files(files, in_use))
    if not language.many_entries:  # The author may have defined a starter's functions elsewhere.
        sets.append([file for file in current if not file.is_starter])
    renamed = sets if language.syntax.file_name else sets[:1]
    for file in dict.fromkeys((main, *(file for files in renamed for file in files))):
        _rename_for_compiler(file, notes)
    paths = [(main.path, *(file.path for file in files)) for files in sets]
    return tuple(dict.fromkeys(paths))


def _linked_files(files: list[SourceFile], in_use: Collection[SourceFile]) -> list[SourceFile]:
    """Return the files to link with the entry file. One that has a main of its own gives it up."""
    included = {name for file in in_use for name in file.imports}
    linked = [file for file in files if file in in_use and file.path.stem not in included]
    for file in linked:
        if file.entry and file.language.syntax.spare_entry:
            file.give_up_entry()
    return [file for file in linked if file.language.syntax.spare_entry or not file.entry]


def _needed_classes(
    main: SourceFile, files: list[SourceFile], supplied: list[SourceFile], support_paths: list[Path]
) -> list[SourceFile]:
    """Return the files, besides `main`, that the program cannot run without."""
    declaring = _declaring(sorted(files, key=lambda file: file.path.parent != main.path.parent))
    needed = _needed([main], declaring, support_paths)[1:]
    if main.path not in support_paths or not set(needed) <= set(supplied):
        return needed
    # A driver that names none of the author's classes must load its tests, or them, by name.
    needed = _needed([main, *supplied], declaring, support_paths)[1:]
    return needed if needed != supplied else list(dict.fromkeys(declaring.values()))


def classes_used_by(
    starts: list[SourceFile], files: list[SourceFile], added: Collection[Path]
) -> tuple[Path, ...]:
    """Return the paths of a harness's `starts` and of the classes that they need.

    Where two files declare one class, a file that the harness has `added` is the one that counts.
    """
    files = sorted(files, key=lambda file: (file.path not in added, is_leftover(file)))
    needed = _needed(starts, _declaring(files), added)
    for file in needed:
        _rename_for_compiler(file, [])
    return tuple(file.path for file in needed)


def _declaring(files: list[SourceFile]) -> dict[str, SourceFile]:
    """Return the file for each class's name: one of that name, or else the first to declare it."""
    found = {name: file for file in reversed(files) for name in file.classes}
    return found | {
        file.path.stem: file for file in reversed(files) if file.path.stem in file.classes
    }


def _needed(
    starts: list[SourceFile], declaring: dict[str, SourceFile], support_paths: Collection[Path]
) -> list[SourceFile]:
    """Return `starts` and the files whose classes they name, directly or not.

    The suite's files may also name a class in a string, in order to load it.
    """
    needed = list(starts)
    declared = {name for file in starts for name in file.classes}
    for file in needed:
        names = re.findall(r"[\w$]+", file.code)
        if file.path in support_paths:
            names += re.findall(r'"(?:\w+\.)*(\w+)"', file.without_comments)
        for name in names:
            if name in declaring and name not in declared:
                needed.append(declaring[name])
                declared.update(declaring[name].classes)
    return needed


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


def class_path(main: SourceFile, support_paths: Sequence[Path]) -> tuple[Path, ...]:
    """Return where an IDE would look for classes and resources. The suite's jars come first."""
    files = sorted(files_under(main.root), key=lambda path: path not in support_paths)
    depth = len(main.package.split(".")) if main.package else 0
    resources = [at for path in files for at in path.parents if at.name in _RESOURCE_FOLDERS]
    jars = [
        path
        for path in files
        if _LIBRARY.search(path.name) and zipfile.is_zipfile(main.root / path)
    ]
    found = dict.fromkeys((Path(), *main.path.parents[depth : depth + 1], *resources, *jars))
    return tuple(path for path in found if os.pathsep not in str(path))
