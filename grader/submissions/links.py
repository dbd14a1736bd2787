"""This module decides which symbolic links in a class folder are followed."""

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from grader.core.model import Suite
from grader.core.submission import Submission


def check_links(submission: Submission, source: Path, suite: Suite) -> Submission:
    """Return the submission with a fault if it is a link to files that may be someone else's.

    Staff may gather a class with links. A student's link may lead only to their own files.
    """
    for link in submission.sources:
        submission = _check_link(submission, link, source, suite)
    return submission


def _check_link(submission: Submission, link: Path, source: Path, suite: Suite) -> Submission:
    if not (link.is_symlink() and os.path.exists(link)):
        return submission
    real = link.resolve()
    is_borrowed = real.is_relative_to(source.resolve()) or real in suite.private
    is_borrowed |= any(real.is_relative_to(each.path) for each in suite.references)
    is_borrowed |= real.is_file() and real.suffix != link.suffix  # Any file could pass for code.
    owners = {real.stat().st_uid}
    if sys.platform != "win32":
        owners.add(os.geteuid())
    if link.lstat().st_uid in owners and not is_borrowed:
        return replace(submission, notes=(*submission.notes, f"Followed the link {link.name}."))
    fault = f"{link.name} is a link to files that may not be this student's, so it is not followed."
    return replace(submission, fault=f"{fault} To grade them, put a copy in its place.")
