"""`grader import`: another tool's tests, as a suite."""

import shlex
from argparse import Namespace
from pathlib import Path

from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.importers import import_from
from grader.commands.importers.draft import SUITE_FILE
from grader.commands.output_folder import require_no_suite, require_writable, write_new
from grader.core.text import as_argument, count

_LONGEST = 700  # The suite file has each sentence whole.


def run(options: Namespace) -> Status:
    folder: Path = options.output
    require_writable(folder)
    require_no_suite(folder)
    draft = import_from(options.source, run_options_from(options), ON_TERMINAL)
    write_new(folder, draft.contents())
    terminal, cases = Terminal(), count(len(draft.cases), "case")
    cases += f" ({sum('hidden' in case for case in draft.cases):,} hidden)"
    name = (str(draft.keys["name"]), "strong")
    terminal.line("Wrote ", name, f" to {folder / SUITE_FILE}: {cases}, from {draft.origin}.")
    for remark in draft.remarks:
        terminal.prose(remark, indent="  ")
    if draft.omissions:
        terminal.line(("Not carried over", "warning"), " (also listed at the top of the suite):")
    for omission in draft.omissions:
        if len(omission) > _LONGEST:
            omission = f"{omission[: _LONGEST - 200]} […] {omission[-200:]}"
        terminal.prose(omission.replace("\n", " "), indent="  ")
    place = as_argument(folder)
    words = ["verify", place] if "reference" in draft.keys else ["check", place, "SUBMISSION"]
    terminal.line(f"To try it: {shlex.join(['grader', *words])}")
    return Status.OK
