"""What a command gives a task: its options on running, and the terminal to report to."""

from argparse import Namespace

from grader.cli.terminal import progress, warn
from grader.commands.options import ProgressReporter, RunOptions

ON_TERMINAL = ProgressReporter(warn, progress)


def run_options_from(options: Namespace) -> RunOptions:
    return RunOptions(options.jobs, not options.no_cache, not options.no_isolation)
