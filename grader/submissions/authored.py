"""This module picks the files that a check of the code itself looks at."""

from pathlib import Path
from typing import NamedTuple

from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.submissions.dependencies import files_used_by
from grader.submissions.entry import is_leftover
from grader.submissions.harness import parts_of
from grader.submissions.program import Program
from grader.submissions.sources import SourceFile


class CodeFiles(NamedTuple):
    """These are the sources and headers of a program, sorted by who wrote them."""

    language: Language  # For a Makefile, this is the language that it builds.
    own: list[Path]
    given: list[Path]  # the suite's support files, and untouched starter files


def code_files(program: Program) -> CodeFiles:
    """Return a program's files. Tests and earlier versions are left out, unless it uses them."""
    built = [built_in()[name] for name in program.language.builds]
    present = [each for each in built if any(_is_in(each, at) for at in program.own_files)]
    language = (present or built or [program.language])[-1]
    edited = [
        SourceFile(program.folder, path, language)
        for path in program.edited_files
        if not built or any(_is_in(each, path) or path.suffix in each.headers for each in built)
    ]
    edited = [file for file in edited if file.code.strip()]
    chosen = {program.main, *program.definitions.values()}
    starts = [file for file in edited if file.path in chosen or not is_leftover(file)] or edited
    own = starts if len(starts) == len(edited) else files_used_by(starts, edited)
    given = [path for path in parts_of(program) if path not in program.edited_files]
    return CodeFiles(language, [file.path for file in own], given)


def _is_in(language: Language, path: Path) -> bool:
    return path.suffix.lower() in language.extensions
