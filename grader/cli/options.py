"""This module connects `grader.commands` to the command line's options and to the terminal."""

from argparse import Namespace

from grader.cli.terminal import progress, warn
from grader.commands.options import ProgressReporter, RunOptions

ON_TERMINAL = ProgressReporter(warn=warn, progress=progress)


def run_options_from(options: Namespace) -> RunOptions:
    """Return the run options that -j, --no-cache and --no-isolation ask for."""
    return RunOptions(
        jobs=options.jobs, use_cache=not options.no_cache, confine=not options.no_isolation
    )
