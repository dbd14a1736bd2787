"""This module stages one program of the reference or of a known mistake, as a student's is."""

import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.core.errors import MissingProgram
from grader.core.languages.model import Language
from grader.core.model import Suite, SuiteProgram
from grader.submissions.archive_formats import archive_suffix
from grader.submissions.program import Program, prepare_program
from grader.submissions.single import one_submission


def stage_solution(
    own: SuiteProgram, suite: Suite, languages: tuple[Language, ...], folder: Path
) -> Program:
    """Copy a solution to `folder`, and find its program `own.part` or raise `MissingProgram`."""
    names = replace(suite.required_names(own.part), any_language=True)
    has_parts = bool(names.other_programs)
    if has_parts and own.role == "reference":
        cases = suite.cases + suite.unselected
        served = {c.program for c in cases if c.reference and c.reference.path == own.path}
        names = replace(names, any_name=served == {own.part})
    elif has_parts and own.path.is_file() and not archive_suffix(own.path.name):
        if own.part not in (programs_named_by(own.path, suite) or [own.part]):
            raise MissingProgram(f"It is not a version of {own.part}.")
        names = replace(names, any_name=True, other_programs=())
    submission = one_submission(own.path)
    program = prepare_program(
        submission, languages, suite.support, folder, [], names, suite.withheld, suite.starter
    )
    # A mistake that leaves a program as the starter has it says nothing about that program.
    is_absent = not program.edited_files if own.role == "mistake" else program.is_supplied
    if has_parts and is_absent:
        raise MissingProgram(f"It has no {own.part} of its own, but only the suite's files.")
    return program


def programs_named_by(path: Path, suite: Suite) -> list[str]:
    """Return the programs that a file's path suggests, as cash_rounds.c and cash/rounds.c do."""
    names = [case.program for case in suite.cases + suite.unselected if case.program]
    stems = {name: _words(PurePosixPath(name).with_suffix("").as_posix()) for name in names}
    for place in map(_words, (path.stem, f"{path.parent.name}/{path.stem}")):
        if found := [name for name, stem in stems.items() if stem in place]:
            longest = max(len(stems[name]) for name in found)
            return [name for name in found if len(stems[name]) == longest]
    return []


def _words(name: str) -> str:
    """Return a name's words and numbers in lower case, each with a space on both sides."""
    return (
        f" {' '.join(re.findall(r'[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+', name) or [name])} ".lower()
    )
