"""This module checks one submission, and returns only what a student may see."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.isolation import hide_paths, probe_isolation
from grader.commands.options import ProgressReporter
from grader.commands.output_folder import require_writable, writing_to
from grader.commands.regrade import switch_report
from grader.commands.suites import require_listed
from grader.core.class_results import Results
from grader.core.errors import UserError, suggest
from grader.core.model import Suite
from grader.core.results import CaseResult, Grade
from grader.core.shell import case_id
from grader.core.submission import Submission
from grader.core.text import listing, quote
from grader.grading.pipeline import grade_submission
from grader.grading.prepare import prepare_suite
from grader.grading.session import Session
from grader.report.redact import redacted, student_view
from grader.submissions.single import one_submission
from grader.suite.pack import STATEMENT_FOLDER

_MISSING_FILE_ERROR = re.compile(
    r"(?im)^.*(?:module|such file|symbol:|undefined|locate|not exist).*$"
)

_NO_PROGRAM_HERE = "Put your program in this folder, or add its path to the command."


class CheckRequest(NamedTuple):
    """A `CheckRequest` says which submission to check, and where its report will go."""

    suite_argument: str
    submission: Path
    output: Path | None = None


def check_submission(
    suite: Suite,
    request: CheckRequest,
    session: Session,
    reporter: ProgressReporter,
    on_judged: Callable[[CaseResult], None] = lambda _result: None,
) -> Results:
    """Grade one submission, and return its results with the hidden cases redacted.

    `on_judged` gets each case's result, also redacted, as soon as there is one.
    """
    submission = _exclude_suite_files(one_submission(request.submission), suite)
    if request.output:
        require_writable(request.output)
        switch_report(request.output, suite, reporter)
    suite = hide_paths(suite, request.output, request.submission)
    with (
        probe_isolation(suite, session, reporter) as isolation,
        reporter.progress("Checking", len(suite.cases)) as advance,
    ):

        def report(result: CaseResult) -> None:
            advance()
            on_judged(redacted(result))

        prepared = prepare_suite(suite, session, reveal_hidden=False)
        grade = student_view(grade_submission(prepared, submission, session, report))
    grade = _with_note_on_neighbours(grade, submission.path)
    if grade.problems and not grade.language and request.submission == Path():
        grade = replace(grade, notes=(*grade.notes, _NO_PROGRAM_HERE))
    withheld = suite.pack.withheld if suite.pack else None
    return Results(
        suite=suite.name,
        suite_argument=request.suite_argument,
        isolation=isolation(),
        grades=(grade,),
        withheld=withheld,
    )


def write_report(results: Results, output: Path) -> None:
    """Write the report of a check to the output folder."""
    from grader.report.folder import write_check

    with writing_to(output):
        write_check(results, output)


def only_cases(suite: Suite, names: Collection[str]) -> Suite:
    """Return the suite with only the cases of these names or ids, and with no group's `needs`."""
    known = [case.name for case in suite.cases]
    by_id = {case_id(name): name for name in known}
    names = [name if name in known else by_id.get(name, name) for name in names]
    for name in names:
        if name not in known:
            require_listed(suite)
            raise UserError(f"the suite has no case {quote(name)}.", suggest(name, known))
    groups = tuple(replace(group, needs=()) for group in suite.groups)
    return replace(suite.select(names), groups=groups)


def _exclude_suite_files(submission: Submission, suite: Suite) -> Submission:
    """Leave the suite's own files out of a submission whose folder contains the suite."""
    folder, suite_file = submission.path.resolve(), suite.path.resolve()
    if not suite_file.is_relative_to(folder):
        return submission
    suite_files = {suite_file, suite_file.parent, *suite.programs}
    suite_files |= {mistake.program.path for mistake in suite.mistakes}
    if suite.pack and suite.pack.folder:
        suite_files |= {suite.pack.folder, suite_file.parent / STATEMENT_FOLDER}
    notes = [
        f"Left out {reference.relative_to(folder)}: it is the reference."
        for reference in dict.fromkeys(each.path for each in suite.references)
        if reference != folder and reference.is_relative_to(folder)
    ]
    return replace(
        submission,
        leave_out=tuple(path for path in suite_files if not folder.is_relative_to(path)),
        notes=tuple(notes),
    )


def _with_note_on_neighbours(grade: Grade, path: Path) -> Grade:
    """Add a note if a single file was checked, and its errors name other files in its folder."""
    errors = grade.build_log + "".join(
        case.evidence.stderr for case in grade.cases if case.evidence
    )
    if not (errors and path.is_file()):
        return grade
    words = set(re.findall(r"\w+", " ".join(_MISSING_FILE_ERROR.findall(errors)))) - {path.stem}
    if other_files := sorted(
        other.name for other in path.parent.glob("*.*") if other.stem in words
    ):
        note = (
            f"Only {path.name} was checked. If it needs {listing(other_files)}, "
            "check the whole folder instead."
        )
        return replace(grade, notes=(*grade.notes, note))
    return grade
