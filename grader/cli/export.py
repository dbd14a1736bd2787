"""`grader export` writes a student pack, a pack with a CI pipeline, or a Gradescope autograder."""

from argparse import Namespace
from pathlib import Path

from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.export.destination import replace_pack, require_apart_from_suite
from grader.commands.export.installing import check_url
from grader.commands.export.targets import build_bundle
from grader.commands.export.zipping import zipped
from grader.commands.isolation import announce_isolation, hide_paths
from grader.commands.options import session_from_options
from grader.commands.output_folder import require_writable, writing_to
from grader.commands.suites import open_suite, require_listed
from grader.core.errors import UserError
from grader.core.results import Withheld
from grader.core.shell import command_line
from grader.core.text import as_argument, count
from grader.report.atomic_write import replace_files
from grader.suite.load import find_suite

_ZIP = "autograder.zip"
_NEXT_STEP = {
    "student": "Hand out the folder.",
    "github": "Commit everything, including .github, at the top of the template repository.",
    "gitlab": "Commit everything, including .gitlab-ci.yml, at the top of the starter repository.",
    "gradescope": "Upload it under Configure Autograder. Keep it private: it has the hidden cases.",
}


def run(options: Namespace) -> Status:
    """Export the suite for the chosen target, and say what to do with the result."""
    target, url, folder = options.target, options.install_from, Path(options.output)
    is_pack = target != "gradescope"
    if url is not None and not is_pack:
        raise UserError(
            "a Gradescope autograder always includes its own copy of grader.",
            "Leave out --install-from.",
        )
    if url is not None:
        check_url(url)
    suite = require_listed(open_suite(find_suite(options.suite), run_options_from(options)))
    require_writable(folder)
    if is_pack:
        require_apart_from_suite(suite, folder)
    with session_from_options(run_options_from(options), ON_TERMINAL) as session:
        suite = hide_paths(suite)
        announce_isolation(suite, session, ON_TERMINAL)
        with ON_TERMINAL.progress("Exporting", 1):
            bundle, withheld = build_bundle(target, suite, url, session)
    with writing_to(folder):
        if is_pack:
            replace_pack(bundle, folder)
        else:
            replace_files(folder, [(_ZIP, zipped(bundle))])
    terminal = Terminal()
    written = count(bundle.cases, "case")
    destination = folder if is_pack else folder / _ZIP
    terminal.line("Wrote ", (suite.name, "strong"), f" to {destination}, with {written}.")
    for note in (*_left_out(withheld), *bundle.notes):
        terminal.prose(note, indent="  ")
    terminal.prose(_NEXT_STEP[target])
    if is_pack:
        terminal.line(f"To try it: {command_line('check', as_argument(folder), 'SUBMISSION')}")
    return Status.OK


def _left_out(withheld: Withheld | None) -> list[str]:
    if withheld is None:
        return []
    cases, points = count(withheld.cases, "hidden case"), count(withheld.points, "point")
    return [f"Left out {cases}, worth {points}."]
