"""`grader similar` ranks the pairs of submissions whose code is most alike."""

from argparse import Namespace
from pathlib import Path

from grader.cli.options import ON_TERMINAL
from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.similar import SimilarRequest, find_similar, write_similar
from grader.core.text import count
from grader.report.similar import NO_PROOF, author
from grader.submissions.junk import SIMILAR_FILES
from grader.suite.load import find_suite, load_suite, short_name

_MOST_LISTED = 10


def run(options: Namespace) -> Status:
    """Compare the submissions, write the two reports, and print the first pairs."""
    suite = load_suite(find_suite(options.suite))
    output = options.output or Path("reports", short_name(suite.path))
    request = SimilarRequest(options.submissions, output, tuple(options.against or ()))
    found, terminal = find_similar(suite, request, ON_TERMINAL), Terminal()
    write_similar(found, output)
    size = count(found.compared, "submission")
    terminal.line((found.suite, "strong"), f": the most alike of {size}, from 0 to 1")
    terminal.line()
    for one, other, score, _ in found.pairs[:_MOST_LISTED]:
        terminal.line(f"  {score:.2f}  {author(one)} and {author(other)}")
    terminal.line()
    for note in found.notes:
        terminal.prose(f"Note: {note}", "warning")
    terminal.prose(NO_PROOF)
    page, table = SIMILAR_FILES
    terminal.line("Open ", (str(output / page), "strong"), f" in a browser. {table} is beside it.")
    return Status.OK
