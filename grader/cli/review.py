"""`grader review` opens a graded class in the browser, for marking."""

import html
import os
import sys
import threading
import webbrowser
from argparse import Namespace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from grader.cli.status import Status
from grader.cli.terminal import Terminal, warn
from grader.commands.output_folder import require_writable
from grader.commands.review.folder import ReviewFolder
from grader.core.errors import UserError
from grader.marking.marks import WORK_FOLDER, read_marks
from grader.report import wording
from grader.submissions.junk import MARKS


def run(options: Namespace) -> Status:
    """Serve the class until Ctrl-C, then bring the reports up to date."""
    if not (find_spec("flask") and find_spec("waitress")):
        cause = "this copy of grader came with a student pack, and has no web server."
        raise UserError(cause, "Install grader from its source.")
    from grader.commands.review.server import serve

    path: Path = options.folder
    path = path.parent if path.name == "index.html" else path
    folder, terminal = ReviewFolder(path, on_note=warn), Terminal()
    require_writable(path)
    serve(folder, partial(_announce, terminal, folder))
    terminal.line()
    terminal.line("Updating the reports…")
    folder.update_reports()
    results = folder.grading().graded.with_marks(read_marks(path))
    terminal.line("The reports in ", (str(path), "strong"), " have every mark and comment.")
    if left := wording.left_to_mark(results):
        terminal.prose(left, "warning")
    return Status.OK


def _announce(terminal: Terminal, folder: ReviewFolder, address: str) -> None:
    suite = folder.grading().graded.results.suite
    terminal.line((suite, "strong"), ": open this address in your browser. Do not share it.")
    terminal.line(f"  {address}")
    terminal.prose(f"Every change is saved at once in {folder.path / MARKS}. Press Ctrl-C to stop.")
    has_screen = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if "BROWSER" in os.environ or (has_screen and terminal.is_interactive):
        # Other users can see a browser's arguments, so it gets a private file with the address.
        page = folder.path.resolve() / WORK_FOLDER / "open.html"
        page.parent.mkdir(exist_ok=True)
        page.unlink(missing_ok=True)
        page.touch(0o600, exist_ok=False)
        page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
