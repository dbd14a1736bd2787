"""The machine that a command's options ask for."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from grader.cache.entries import open_cache
from grader.cli.terminal import warn
from grader.machine import Machine, open_machine
from grader.text import escape


@contextmanager
def machine_for(options: Namespace) -> Iterator[Machine]:
    troubles: list[str] = []
    with open_cache(options.no_cache, troubles) as cache:
        for trouble in troubles:
            warn(f"{escape(trouble)} To have one, set GRADER_CACHE to another folder.")
        with open_machine(options.jobs, not options.no_isolation, cache) as machine:
            yield machine
