"""Checking one submission, in the student's view."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.isolation import hide_paths, probe_isolation
from grader.commands.options import ProgressReporter
from grader.commands.output_folder import require_writable, writing_to
from grader.core.errors import UserError, suggest
from grader.core.model import Submission, Suite
from grader.core.results import Grade, Results
from grader.core.text import listing, quote
from grader.grading.pipeline import grade_submission
from grader.grading.prepare import prepare_suite
from grader.grading.session import Session
from grader.report.redact import student_view
from grader.submissions.single import one_submission
from grader.suite.pack import STATEMENT_FOLDER

_ABOUT_A_FILE = re.compile(r"(?im)^.*(?:module|such file|symbol:|undefined|locate|not exist).*$")


class CheckRequest(NamedTuple):
    suite_argument: str
    submission: Path
    output: Path | None = None


def check_submission(
    suite: Suite, request: CheckRequest, session: Session, reporter: ProgressReporter
) -> Results:
    submission = _exclude_suite_files(one_submission(request.submission), suite)
    if request.output:
        require_writable(request.output)
    suite = hide_paths(suite, request.output, request.submission)
    with (
        probe_isolation(suite, session, reporter) as isolation,
        reporter.progress("Checking", len(suite.cases)) as advance,
    ):
        prepared = prepare_suite(suite, session, reveal_hidden=False)
        grade = student_view(grade_submission(prepared, submission, session, advance))
    grade = _with_note_on_neighbours(grade, submission.path)
    withheld = suite.pack.withheld if suite.pack else None
    return Results(suite.name, request.suite_argument, isolation(), (grade,), withheld=withheld)


def write_report(results: Results, output: Path) -> None:
    from grader.report.folder import write_check

    with writing_to(output):
        write_check(results, output)


def only_cases(suite: Suite, names: Collection[str]) -> Suite:
    """They are run whatever their groups need."""
    known = [case.name for case in suite.cases]
    for name in names:
        if name not in known:
            raise UserError(f"the suite has no case {quote(name)}.", suggest(name, known))
    cases = tuple(case for case in suite.cases if case.name in names)
    return replace(suite, cases=cases, groups=tuple(replace(g, needs=()) for g in suite.groups))


def _exclude_suite_files(submission: Submission, suite: Suite) -> Submission:
    """Where a student works beside the suite, its programs must not pass for theirs."""
    folder, suite_file = submission.path.resolve(), suite.path.resolve()
    if not suite_file.is_relative_to(folder):
        return submission
    theirs = {suite_file, suite_file.parent, *suite.programs}
    theirs |= {mistake.program.path for mistake in suite.mistakes}
    if suite.pack and suite.pack.folder:
        theirs |= {suite.pack.folder, suite_file.parent / STATEMENT_FOLDER}
    notes = []
    reference = suite.reference.path if suite.reference else folder
    if reference != folder and reference.is_relative_to(folder):
        notes.append(f"Left out {reference.relative_to(folder)}: it is the reference.")
    return replace(
        submission,
        leave_out=tuple(p for p in theirs if not folder.is_relative_to(p)),
        notes=tuple(notes),
    )


def _with_note_on_neighbours(grade: Grade, path: Path) -> Grade:
    """A file is checked alone, which surprises a student whose program has several."""
    errors = grade.build_log + "".join(
        case.evidence.stderr for case in grade.cases if case.evidence
    )
    if not (errors and path.is_file()):
        return grade
    words = set(re.findall(r"\w+", " ".join(_ABOUT_A_FILE.findall(errors)))) - {path.stem}
    if missed := sorted(other.name for other in path.parent.glob("*.*") if other.stem in words):
        note = f"Only {path.name} was checked. If it needs {listing(missed)}, give their folder."
        return replace(grade, notes=(*grade.notes, note))
    return grade
