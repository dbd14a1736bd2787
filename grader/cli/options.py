"""What a command gives a task: its options on running, and the terminal to report to."""

from argparse import Namespace

from grader.cli.terminal import progress, warn
from grader.commands.options import Observer, Running

ON_TERMINAL = Observer(warn, progress)


def running_from(options: Namespace) -> Running:
    return Running(options.jobs, not options.no_cache, not options.no_isolation)
