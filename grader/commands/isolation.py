"""What the tasks keep from programs, and what they say when they cannot."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from grader.commands.options import ProgressReporter
from grader.core.errors import UserError
from grader.core.languages.commands import paths_named_in
from grader.core.model import Suite
from grader.core.results import Isolation, Protection
from grader.core.text import escape
from grader.grading.isolation_probes import try_isolation
from grader.grading.session import Session
from grader.report import wording
from grader.sandbox.access import may_read
from grader.sandbox.protocol import UNCONFINED


def hide_paths(suite: Suite, *paths: Path | None) -> Suite:
    """Earlier reports hold answers too, and by default they lie in `reports`."""
    private = (path.absolute() for path in (*paths, Path("reports")) if path)
    return replace(suite, private=suite.private.union(private))


@contextmanager
def probe_isolation(
    suite: Suite, session: Session, reporter: ProgressReporter, required: bool = False
) -> Iterator[Callable[[], Isolation]]:
    """Yield a function that waits for the outcome.

    Work goes ahead meanwhile only where the kernel grants every means of confinement.
    """
    trial = session.pool.map(
        lambda each: announce_isolation(each, session, reporter, required), [suite]
    )
    outcome = cache(partial(next, trial))
    means = session.sandbox.find_mechanisms()
    if not (means.namespaces and means.landlock and means.seccomp):
        outcome()
    try:
        yield outcome
    except Exception:
        list(trial)  # If nothing runs here, this says so better.
        raise


def announce_isolation(
    suite: Suite, session: Session, reporter: ProgressReporter, required: bool = False
) -> Isolation:
    isolation = try_isolation(session.sandbox)
    if isolation.level == "none" and required:
        raise UserError(
            "programs cannot be confined on this machine, so they could reach the answers, "
            "your files and the network.",
            "Grade on a Linux machine that offers what `grader doctor` finds missing. If you trust "
            "these programs, or this machine has nothing to lose, add --no-isolation.",
        )
    warn_of_gaps(isolation, suite, session, reporter)
    return isolation


def warn_of_gaps(
    isolation: Isolation, suite: Suite, session: Session, reporter: ProgressReporter
) -> None:
    if isolation.level == "partial":
        reporter.warn(f"{wording.exposure(isolation)} See `grader doctor`.")
    if Protection.READING not in isolation.missing and session.sandbox.wanted != UNCONFINED:
        _warn_of_closed_arguments(suite, session, reporter)


def _warn_of_closed_arguments(suite: Suite, session: Session, reporter: ProgressReporter) -> None:
    named = frozenset[Path]().union(*map(paths_named_in, suite.languages))
    for case in suite.cases:
        for path in (Path(each) for each in case.args if os.path.isabs(each)):
            if os.path.isfile(path) and not may_read(
                session.sandbox.access(named, suite.private), path
            ):
                reporter.warn(
                    f"{escape(str(case.location))}: this case's args give the full path of a file "
                    "that confined programs cannot read. List it under support, and give its name."
                )
                return
