"""What the tasks keep from programs, and what they say when they cannot."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from grader.commands.options import Observer
from grader.core.errors import UserError
from grader.core.languages.commands import paths_named_in
from grader.core.model import Suite
from grader.core.results import Isolation, Protection
from grader.core.text import escape
from grader.grading.isolation_probes import try_isolation
from grader.grading.session import Machine
from grader.report import wording
from grader.sandbox.access import may_read
from grader.sandbox.protocol import UNCONFINED


def keeping_private(suite: Suite, *paths: Path | None) -> Suite:
    """Earlier reports hold answers too, and by default they lie in `reports`."""
    private = (path.absolute() for path in (*paths, Path("reports")) if path)
    return replace(suite, private=suite.private.union(private))


@contextmanager
def trying_isolation(
    suite: Suite, machine: Machine, observer: Observer, required: bool = False
) -> Iterator[Callable[[], Isolation]]:
    """Yield a function that waits for the outcome.

    Work goes ahead meanwhile only where the kernel grants every means of confinement.
    """
    trial = machine.crew.map(
        lambda each: announce_isolation(each, machine, observer, required), [suite]
    )
    outcome = cache(partial(next, trial))
    means = machine.sandbox.find_mechanisms()
    if not (means.namespaces and means.landlock and means.seccomp):
        outcome()
    try:
        yield outcome
    except Exception:
        list(trial)  # If nothing runs here, this says so better.
        raise


def announce_isolation(
    suite: Suite, machine: Machine, observer: Observer, required: bool = False
) -> Isolation:
    isolation = try_isolation(machine.sandbox)
    if isolation.level == "none" and required:
        raise UserError(
            "programs cannot be confined on this machine, so they could reach the answers, "
            "your files and the network.",
            "Grade on a Linux machine that offers what `grader doctor` finds missing. If you trust "
            "these programs, or this machine has nothing to lose, add --no-isolation.",
        )
    warn_of_gaps(isolation, suite, machine, observer)
    return isolation


def warn_of_gaps(isolation: Isolation, suite: Suite, machine: Machine, observer: Observer) -> None:
    if isolation.level == "partial":
        observer.warn(f"{wording.exposure(isolation)} See `grader doctor`.")
    if Protection.READING not in isolation.missing and machine.sandbox.wanted != UNCONFINED:
        _warn_of_closed_arguments(suite, machine, observer)


def _warn_of_closed_arguments(suite: Suite, machine: Machine, observer: Observer) -> None:
    named = frozenset[Path]().union(*map(paths_named_in, suite.languages))
    for case in suite.cases:
        for path in (Path(each) for each in case.args if os.path.isabs(each)):
            if os.path.isfile(path) and not may_read(
                machine.sandbox.access(named, suite.private), path
            ):
                observer.warn(
                    f"{escape(str(case.place))}: this case's args give the full path of a file "
                    "that confined programs cannot read. List it under support, and give its name."
                )
                return
