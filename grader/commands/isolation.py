"""This module hides files from programs, and warns when programs cannot be fully confined."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from grader.commands.options import ProgressReporter
from grader.core.class_results import Isolation, Protection
from grader.core.errors import UserError
from grader.core.languages.commands import paths_named_in
from grader.core.model import MEGABYTE, Suite
from grader.core.text import escape, size
from grader.grading.isolation_probes import try_isolation
from grader.grading.session import Session
from grader.report import wording
from grader.sandbox.access import may_read
from grader.sandbox.bounds import allowed_stack
from grader.sandbox.protocol import UNCONFINED


def hide_paths(suite: Suite, *paths: Path | None) -> Suite:
    """Return the suite with these paths made private.

    The default report folder, `reports`, is always hidden, because old reports hold answers too.
    """
    private = (path.absolute() for path in (*paths, Path("reports")) if path)
    return replace(suite, private=suite.private.union(private))


@contextmanager
def probe_isolation(
    suite: Suite, session: Session, reporter: ProgressReporter, required: bool = False
) -> Iterator[Callable[[], Isolation]]:
    """Start testing the isolation, and yield a function that waits for the result.

    The caller's work overlaps with the test only if the kernel has every confinement feature.
    """
    probe = session.pool.map(
        partial(announce_isolation, session=session, reporter=reporter, required=required), [suite]
    )
    wait_for_result = cache(partial(next, probe))
    features = session.sandbox.find_mechanisms()
    if not (features.namespaces and features.landlock and features.seccomp):
        wait_for_result()
    try:
        yield wait_for_result
    except Exception:
        list(probe)  # If no program can run here, the probe raises a clearer error.
        raise


def announce_isolation(
    suite: Suite, session: Session, reporter: ProgressReporter, required: bool = False
) -> Isolation:
    """Test the isolation and warn about gaps. If it is `required`, refuse to run with none."""
    isolation = try_isolation(session.sandbox)
    if isolation.level == "none" and required:
        raise UserError(
            "programs cannot be confined on this machine, so they could reach the answers, "
            "your files and the network.",
            "Run `grader doctor --all` to see what is missing, and grade on a Linux machine that "
            "has it. If you trust these programs, or this machine holds nothing of value, "
            "add --no-isolation.",
        )
    warn_about_isolation(isolation, suite, session, reporter)
    return isolation


def warn_about_isolation(
    isolation: Isolation, suite: Suite, session: Session, reporter: ProgressReporter
) -> None:
    """Warn of partial isolation, too small a stack, or a hidden file that a case's args name."""
    if isolation.level == "partial":
        reporter.warn(f"{wording.describe_isolation(isolation)} See `grader doctor`.")
    stack = max(case.limits.stack for case in suite.cases)
    if (allowed := allowed_stack(stack)) < stack - MEGABYTE:  # macOS is a few KB short of 64 MB.
        reporter.warn(
            f"Programs should get a stack of {size(stack)}, but this shell's hard limit is "
            f"{size(allowed)}, so deep recursion may crash. Use a shell in which `ulimit -Hs` "
            "shows more."
        )
    if Protection.READING not in isolation.missing and session.sandbox.wanted != UNCONFINED:
        _warn_about_unreadable_arguments(suite, session, reporter)


def _warn_about_unreadable_arguments(
    suite: Suite, session: Session, reporter: ProgressReporter
) -> None:
    language_paths = frozenset[Path]().union(*map(paths_named_in, suite.languages))
    for case in suite.cases:
        for path in (Path(argument) for argument in case.args if os.path.isabs(argument)):
            if os.path.isfile(path) and not may_read(
                session.sandbox.access(language_paths, suite.private), path
            ):
                reporter.warn(
                    f"{escape(str(case.location))}: this case's args give the full path of a file "
                    "that confined programs cannot read. List the file under support, "
                    "and put only its name in args."
                )
                return
