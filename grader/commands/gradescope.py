"""This module grades the one submission in Gradescope's folders, as root in a container."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from grader.commands.isolation import hide_paths
from grader.core.errors import GraderFault, UserError
from grader.core.results import Grade
from grader.core.submission import Submission
from grader.core.text import listing
from grader.grading.isolation_probes import reachable_files
from grader.grading.libraries import Libraries
from grader.grading.pipeline import grade_submission
from grader.grading.prepare import prepare_suite
from grader.grading.session import open_session
from grader.suite.load import load_suite

RESULTS = Path("results", "results.json")
_PRIVATE = ("source", "results", "submission", "submission_metadata.json")


def restrict_permissions(root: Path) -> None:
    """Take away other users' access to Gradescope's files.

    That includes the metadata, which holds earlier results for hidden cases.
    """
    (root / RESULTS).parent.mkdir(exist_ok=True)
    bits_to_clear = dict.fromkeys(_PRIVATE, 0o077) | {".": 0o022}
    for name, bits in bits_to_clear.items():
        with suppress(OSError):  # `grade_upload` tests whether this has worked.
            os.chmod(root / name, stat.S_IMODE((root / name).stat().st_mode) & ~bits)


def grade_upload(root: Path) -> Grade:
    """Grade the student's upload. Refuse if it could open the suite or the results."""
    suite = load_suite(root / "source" / "suite.yaml")
    suite = hide_paths(suite, *(root / name for name in _PRIVATE))
    upload = Submission(
        id="submission",
        name="submission",
        path=root / "submission",
        origin=".",
        is_from_platform=True,
    )
    # Use one job: a container sees all its host's cores, but may get only a part of one.
    with (
        open_session(jobs=1, bare_account=True) as session,
        Libraries.of(suite).unpacked() as libraries,  # The account cannot read the originals.
    ):
        suite = libraries.in_suite(suite)
        if reachable := reachable_files(
            session.sandbox, suite.private, [suite.path, root / RESULTS]
        ):
            raise GraderFault(
                f"a submission could open {listing(map(str, reachable))}, so it was not run. "
                "Start run_autograder as root, and have root own those folders."
            )
        prepared = prepare_suite(suite, session, reveal_hidden=False)
        # Build the checkers first: their source must be gone from the account's folders
        # before a submission runs under that account.
        for program in {program for case in suite.cases for program in case.grading_programs}:
            with suppress(UserError, GraderFault):  # The program's cases will report the error.
                prepared.programs.runner(program)
        return grade_submission(prepared, upload, session, hidden_last=True)
