"""This module puts the starter files where a student edits them: at the top of a pack."""

from grader.commands.export.bundle import OWN_FOLDER, STARTER_FOLDER, Bundle
from grader.commands.export.instructions import statement_in
from grader.core.errors import Unrunnable, UserError
from grader.core.text import listing
from grader.grading.prepare import PreparedSuite
from grader.sandbox.scratch import scratch_folder


def add_editable_starter(bundle: Bundle, prepared: PreparedSuite) -> None:
    """Add a second copy of the bundle's starter files. The pack's own files keep their names."""
    if not prepared.suite.starter:
        return
    _refuse_solved_starter(prepared)
    taken, clashes = {name.casefold() for name in bundle.files}, []
    for source in [name for name in bundle.files if name.startswith(f"{STARTER_FOLDER}/")]:
        name = source.removeprefix(f"{STARTER_FOLDER}/")
        if name.casefold() in taken or name.casefold().startswith(f"{OWN_FOLDER}/"):
            clashes += [name] if not _is_same(bundle, name, source) else []
            continue
        bundle.add(name, bundle.files[source], source in bundle.executable)
        bundle.editable.add(name)
    if bundle.editable:
        bundle.notes.append(f"Students start from {listing(sorted(bundle.editable))}.")
    if clashes:
        where = f"is only in {STARTER_FOLDER}, because the pack needs that name"
        bundle.notes.append(f"The starter's {listing(clashes)} {where}.")


def _is_same(bundle: Bundle, name: str, source: str) -> bool:
    """Return True if two files of the bundle differ only in the instructions that one has."""
    return statement_in(bundle.files.get(name, b"")) == statement_in(bundle.files[source])


def _refuse_solved_starter(prepared: PreparedSuite) -> None:
    """Raise an error if the starter files are all that a program of the reference consists of."""
    for reference in prepared.suite.references:
        try:
            with scratch_folder() as scratch:
                program = prepared.programs.stage(reference, scratch / "copy")
        except Unrunnable:
            continue
        if program.starter_files and not program.edited_files:
            names = listing(dict.fromkeys(map(str, program.starter_files)))
            raise UserError(
                f"the starter would give away {reference}: both have the same {names}.",
                "Take the solution out of the starter's files.",
                reference.location,
            )
