"""`grader grade` grades a whole class and writes its reports."""

from argparse import Namespace
from pathlib import Path

from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.summary import show_class, show_files
from grader.cli.terminal import Terminal
from grader.commands.grade import GradeRequest, grade_or_regrade
from grader.commands.publish import ClassReport
from grader.commands.suites import open_suite
from grader.suite.load import find_suite, short_name


def run(options: Namespace) -> Status:
    """Grade the class, or regrade it if the output folder has an earlier report on this suite."""
    suite = open_suite(find_suite(options.suite), run_options_from(options))
    output = options.output or Path("reports", short_name(suite.path))
    request = GradeRequest(
        suite_argument=options.suite,
        source=options.submissions,
        output=output,
        is_default_output=not options.output,
        must_confine=not options.no_isolation,
        roster=options.roster,
        column=options.column,
        adjustments=options.adjustments,
        marks=tuple(options.marks or ()),
        cluster=options.cluster,
    )
    report = grade_or_regrade(suite, request, run_options_from(options), ON_TERMINAL)
    return write_and_show(report, output)


def write_and_show(report: ClassReport, output: Path) -> Status:
    """Write the class's reports, print its summary, and return the exit status."""
    terminal, results = Terminal(), report.results
    try:
        notes = report.write(output)
    finally:  # Print the scores even if the disk is full, so that they are not lost.
        show_class(terminal, results)
    show_files(terminal, results, output, notes)
    return Status.INCOMPLETE if any(grade.has_fault for grade in results.grades) else Status.OK
