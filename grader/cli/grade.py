"""`grader grade`: a whole class."""

import operator
from argparse import Namespace
from pathlib import Path

from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.summary import show_class, show_files
from grader.cli.terminal import Terminal
from grader.commands.grade import GradeRequest, grade_or_regrade
from grader.commands.output_folder import writing_to
from grader.core.file_lock import IMPORTING
from grader.core.results import Results
from grader.core.thread_pool import ThreadPool
from grader.report.previous import FolderRecord
from grader.suite.load import find_suite, load_suite, short_name


def run(options: Namespace) -> Status:
    suite = load_suite(find_suite(options.suite))
    output = options.output or Path("reports", short_name(suite.path))
    further = options.roster, options.column, options.adjustments, options.cluster
    request = GradeRequest(
        options.suite, options.submissions, output, not options.no_isolation, *further
    )
    with ThreadPool(1) as pool:
        pool.map(operator.call, [_load_reports])  # while the first programs are built
        results, record = grade_or_regrade(suite, request, run_options_from(options), ON_TERMINAL)
    return publish(results, short_name(suite.path), output, record)


def _load_reports() -> None:
    with IMPORTING:
        from grader.report import folder, templating  # noqa: F401
    templating.load_templates()


def publish(results: Results, suite_name: str, output: Path, record: FolderRecord) -> Status:
    from grader.report.folder import write_class

    terminal = Terminal()
    try:
        with writing_to(output):
            notes = write_class(results, suite_name, output, record)
    finally:  # Even if the disk is full, the scores are not lost.
        show_class(terminal, results)
    show_files(terminal, results, output, notes)
    return Status.OK if all(grade.complete for grade in results.grades) else Status.INCOMPLETE
