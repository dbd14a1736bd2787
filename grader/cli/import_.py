"""`grader import` turns another tool's tests into a suite."""

from argparse import Namespace
from pathlib import Path

from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.importers import import_from
from grader.commands.importers.draft import SUITE_FILE
from grader.commands.output_folder import require_no_suite, require_writable, write_new_suite
from grader.core.shell import command_line
from grader.core.text import as_argument, count

_MAX_OMISSION_LENGTH = 700  # Longer ones are cut here; the suite file has them in full.


def run(options: Namespace) -> Status:
    """Write the imported suite, and list what could not be carried over."""
    folder: Path = options.output
    require_writable(folder)
    require_no_suite(folder)
    draft = import_from(options.source, run_options_from(options), ON_TERMINAL)
    write_new_suite(folder, draft.contents())
    terminal, cases = Terminal(), count(len(draft.cases), "case")
    cases += f" ({sum('hidden' in case for case in draft.cases):,} hidden)"
    if any("tests" in case for case in draft.cases):
        cases = "one case for each test"
    name = (str(draft.keys["name"]), "strong")
    terminal.line("Wrote ", name, f" to {folder / SUITE_FILE}: {cases}, from {draft.origin}.")
    for remark in draft.remarks:
        terminal.prose(remark, indent="  ")
    if draft.omissions:
        terminal.line(("Not carried over", "warning"), " (also listed at the top of the suite):")
    for omission in draft.omissions:
        if len(omission) > _MAX_OMISSION_LENGTH:
            omission = f"{omission[: _MAX_OMISSION_LENGTH - 200]} […] {omission[-200:]}"
        terminal.prose(omission.replace("\n", " "), indent="  ")
    suite = as_argument(folder)
    arguments = ["verify", suite] if "reference" in draft.keys else ["check", suite, "SUBMISSION"]
    terminal.line(f"To try it: {command_line(*arguments)}")
    return Status.OK
