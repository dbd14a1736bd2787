"""`grader check` checks one submission and prints what a student may see."""

import os
from argparse import Namespace
from functools import partial

from grader.cli.check_paths import suite_and_submission
from grader.cli.one_grade import show_grade
from grader.cli.one_screen import show_one_screen
from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.terminal import Terminal, warn
from grader.cli.timeouts import TimeoutNotice
from grader.commands.check import CheckRequest, check_submission, only_cases, write_report
from grader.commands.options import session_from_options
from grader.commands.suites import open_suite
from grader.core.class_results import Results
from grader.core.github_actions import is_in_actions
from grader.report.redact import case_command
from grader.suite.load import find_suite


def run(options: Namespace) -> Status:
    """Check the submission once, or after every save with --watch."""
    options.suite, options.submission = suite_and_submission(options.suite, options.submission)
    if not options.watch:
        return _check(options)
    from grader.cli.watch import keep_checking

    return keep_checking(
        partial(_check, options),
        submission=options.submission,
        suite=find_suite(options.suite),
        output=options.output,
    )


def _check(options: Namespace) -> Status:
    suite = open_suite(find_suite(options.suite), run_options_from(options))
    if options.case:
        suite = only_cases(suite, options.case)
    request = CheckRequest(
        suite_argument=options.suite, submission=options.submission, output=options.output
    )
    command_for = partial(case_command, options.suite, str(options.submission))
    notice = TimeoutNotice(len(suite.automatic), command_for)
    try:
        # A session remembers what it found on the machine, so each check gets a new one.
        with session_from_options(run_options_from(options), ON_TERMINAL) as session:
            results = check_submission(suite, request, session, ON_TERMINAL, notice.add)
    except KeyboardInterrupt as interrupt:
        if interrupt.args or not notice.is_shown:  # Only Ctrl-C has no signal number with it.
            raise
        notice.show_stop()
        return Status.INTERRUPTED  # With --watch, the next save starts a new check.
    terminal = Terminal()
    if options.all or options.case:
        show_grade(terminal, results)
    else:
        show_one_screen(terminal, results, spare_rows=bool(options.output) + options.watch)
    if is_in_actions() and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _add_to_summary(results, summary)
    if options.output:
        write_report(results, options.output)
        terminal.line(f"Report: {options.output / 'index.html'}")
    grade = results.grades[0]
    if grade.has_fault:
        return Status.INCOMPLETE
    return Status.OK if grade.passes_all else Status.FAILED


def _add_to_summary(results: Results, path: str) -> None:
    from grader.report.step_summary import MAX_BYTES, step_summary

    try:
        with open(path, "ab") as file:  # Other commands of the step may have written there.
            file.write(step_summary(results, room=MAX_BYTES - file.tell()))
    except OSError as error:
        warn(f"the step summary could not be written: {error.strerror}.")
