"""This module grades a whole class."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.commands.isolation import hide_paths, probe_isolation, warn_about_isolation
from grader.commands.options import ProgressReporter, RunOptions, session_from_options
from grader.commands.output_folder import (
    require_apart_from_reports,
    require_apart_from_students,
    require_writable,
    writing_to,
)
from grader.commands.publish import ClassReport
from grader.commands.regrade import (
    new_record,
    previous_adjustments,
    require_no_other_report,
    switch_report,
)
from grader.core.class_results import Cause, Isolation, Protection, Results
from grader.core.errors import FaultCause, GraderFault, UserError
from grader.core.model import Suite
from grader.core.results import Grade, Verdict
from grader.core.submission import Submission
from grader.core.text import escape
from grader.grading.cache.store import cache_folder
from grader.grading.pipeline import grade_class
from grader.grading.prepare import prepare_suite
from grader.grading.session import Session
from grader.judge.explain.clusters import find_clusters, find_suspects
from grader.judge.explain.common_mistakes import find_causes
from grader.marking.graded_class import GradedClass
from grader.marking.marks import Marks, editing_marks, read_marks
from grader.marking.scoring import record_rubrics
from grader.marking.table import MarksRow, assign_rows, import_rows, read_marks_table
from grader.report import wording
from grader.report.changes import compare_with
from grader.report.previous import FolderRecord, path_from, read_earlier, read_record
from grader.report.spool import EvidenceSpool
from grader.sandbox.scratch import scratch_folder
from grader.submissions.class_folder import ClassSubmissions, read_class
from grader.submissions.course.adjustments import read_adjustments
from grader.submissions.course.course import Course
from grader.submissions.course.roster import read_roster
from grader.submissions.junk import MARKS
from grader.submissions.known_names import collect_known_names
from grader.submissions.links import check_links
from grader.suite.load import short_name
from grader.suite.support import notes_on_withheld


class GradeRequest(NamedTuple):
    """A `GradeRequest` says where the class's submissions are, and how to grade them."""

    suite_argument: str
    source: Path
    output: Path | None
    must_confine: bool = False
    roster: Path | None = None
    column: str | None = None
    adjustments: Path | None = None
    marks: tuple[Path, ...] = ()
    cluster: str | None = None
    is_default_output: bool = False  # The user did not choose `output`, so it may be a mistake.
    leave_out: tuple[Path, ...] = ()  # entries of the class's folder that are not to be graded

    @property
    def tables(self) -> list[Path]:
        """Return the tables that were given."""
        return [path for path in (self.roster, self.adjustments, *self.marks) if path]


def grade_or_regrade(
    suite: Suite, request: GradeRequest, run_options: RunOptions, reporter: ProgressReporter
) -> ClassReport:
    """Grade a class, and apply the marks in the report folder. No report is written yet.

    If that folder has a report on this suite, the results list what changed.
    """
    if request.column is not None and not request.roster:
        raise UserError("--column names a column of the roster.", "Add --roster and its file.")
    output = request.output
    notes = notes_on_withheld(suite)
    if output:
        require_writable(output)
    if request.cluster:
        from grader.grading.remote.connection import require_scheduler

        require_scheduler(request.cluster)
    record = FolderRecord()
    if output:
        if request.is_default_output:
            require_no_other_report(output, suite)
        else:
            switch_report(output, suite, reporter)
        adjustments = request.adjustments or previous_adjustments(output, notes)
        request = request._replace(adjustments=adjustments)
        record = new_record(output, suite, adjustments, notes)
        read_marks(output)  # A damaged file should stop the command before the long part.
    with session_from_options(run_options, reporter) as session:
        graded, rows = grade_all_submissions(suite, request, session, reporter, notes)
    earlier = read_earlier(output) if output else None
    if output and earlier:
        if read_record(output).suite != record.suite:  # Another grader may have written meanwhile.
            require_no_other_report(output, suite)
        _require_no_class_wide_fault(graded.results)
    with _marks_in(output, is_changed=bool(rows)) as marks:
        notes = list(graded.results.notes)
        for path, own in rows.items():
            notes += import_rows(
                escape(path_from(output or Path(), path)), own, graded.results, marks
            )
        if marks.students:
            record_rubrics(graded.results, marks)
    regrade = earlier and compare_with(earlier, graded.with_marks(marks).grades)
    graded = replace(graded, results=replace(graded.results, notes=tuple(notes), regrade=regrade))
    return ClassReport.of(graded, marks, record)


@contextmanager
def _marks_in(output: Path | None, is_changed: bool) -> Iterator[Marks]:
    """Yield the folder's marks to be changed. A class that has none gets no file."""
    if output and (is_changed or (output / MARKS).exists()):
        with writing_to(output), editing_marks(output) as marks:
            yield marks
    else:
        yield Marks()


def _require_no_class_wide_fault(results: Results) -> None:
    """Stop a regrade that a full disk or a lost cluster has spoiled, to keep the old reports."""
    faults = {case.fault: case for grade in results.grades for case in grade.cases if case.fault}
    if FaultCause.DISK_FULL in faults:
        raise GraderFault(
            "the disk is full, so the earlier reports are left as they were. "
            "Make room, and run the same command again. It continues where it stopped."
        )
    if lost := faults.get(FaultCause.CLUSTER_LOST):
        raise GraderFault(f"the earlier reports are left as they were. {lost.findings[0].message}")


def grade_all_submissions(
    suite: Suite,
    request: GradeRequest,
    session: Session,
    reporter: ProgressReporter,
    notes: list[str],
) -> tuple[GradedClass, dict[Path, dict[str, MarksRow]]]:
    """Read and grade the class. Return it, and each submission's row in each table of marks."""
    source, output, tables = request.source, request.output, request.tables
    if output:
        require_apart_from_students(output, source)
        require_apart_from_reports(output, tables)
    if suite.pack and suite.pack.withheld:
        notes.append(
            f"{wording.withheld(suite.pack.withheld)} For real grades, use the whole suite."
        )
    suite_names = suite.name, short_name(suite.path)
    roster = read_roster(request.roster, suite_names, request.column) if request.roster else None
    adjustments = read_adjustments(request.adjustments, notes) if request.adjustments else []
    marks = {path: read_marks_table(path, suite, notes) for path in request.marks}
    with scratch_folder() as scratch:
        ids = roster.ids if roster else frozenset()
        submissions, platform = read_submissions(suite, request, scratch, notes, ids)
        course = Course(submissions, platform, suite.late, roster, adjustments)
        rows = {path: assign_rows(each, course, notes) for path, each in marks.items()}
        student_paths = (path for submission in submissions for path in submission.sources)
        suite = hide_paths(suite, output, source, *tables, *student_paths)
        grades, isolation, warnings = _grade_all(
            suite, course.submissions, request, session, reporter, notes
        )
    notes += [*_notes_if_nobody_passed(grades, isolation), *sorted(warnings)]
    causes = tuple(
        _with_example_path(cause, course.submissions[cause.example], suite, not source.is_dir())
        for cause in find_causes(suite.cases, grades)
    )
    results = Results(
        suite=suite.name,
        suite_argument=request.suite_argument,
        isolation=isolation,
        grades=grades,
        notes=tuple(notes),
        clusters=find_clusters(suite.cases, grades, causes),
        causes=causes,
        suspects=find_suspects(suite.cases, grades),
    )
    return GradedClass(results, course, short_name(suite.path)), rows


def _grade_all(
    suite: Suite,
    submissions: list[Submission],
    request: GradeRequest,
    session: Session,
    reporter: ProgressReporter,
    notes: list[str],
) -> tuple[tuple[Grade, ...], Isolation, set[str]]:
    done, spool = {}, EvidenceSpool()

    def on_graded(index: int, grade: Grade) -> None:
        done[index] = spool.store(grade)
        advance()

    with ExitStack() as stack:
        if not request.cluster:
            wait_for_isolation = stack.enter_context(
                probe_isolation(suite, session, reporter, required=request.must_confine)
            )
        advance = stack.enter_context(reporter.progress("Grading", len(submissions)))
        prepared = prepare_suite(suite, session, reveal_hidden=True)
        if request.cluster:
            from grader.grading.remote.dispatch import ClusterOptions, grade_on_cluster

            options = ClusterOptions(
                address=request.cluster,
                confine=request.must_confine,
                use_cache=session.cache.can_read,
                warn=reporter.warn,
            )
            isolation = grade_on_cluster(options, prepared, submissions, on_graded, notes)
            warn_about_isolation(isolation, suite, session, reporter)
        else:
            for index, grade in grade_class(prepared, submissions, session):
                isolation = wait_for_isolation()
                on_graded(index, grade)
    return tuple(done[index] for index in range(len(done))), isolation, prepared.warnings


def read_submissions(
    suite: Suite,
    request: GradeRequest,
    scratch: Path,
    notes: list[str],
    ids: frozenset[str] = frozenset(),
) -> ClassSubmissions:
    """Find the class's submissions. An archive is unpacked into `scratch`."""
    not_students, known = _non_submission_paths(suite, request), collect_known_names(suite, ids)
    found = read_class(request.source, scratch, not_students, notes, known)
    checked = [check_links(each, request.source, suite) for each in found.submissions]
    return found._replace(submissions=checked)


def _non_submission_paths(suite: Suite, request: GradeRequest) -> tuple[Path, ...]:
    """Return the paths in the class's folder that must not be taken for submissions."""
    suite_folder = suite.path.resolve().parent
    named = (
        suite.path,
        suite_folder,
        request.output,
        cache_folder(),
        *request.tables,
        *request.leave_out,
    )
    paths = [path.resolve() for path in named if path]
    # The suite's programs are left out only if the suite is in the class's folder itself.
    # Otherwise, one of them may really be a student's submission.
    return (*paths, *(suite.programs if suite_folder == request.source.resolve() else ()))


def _notes_if_nobody_passed(grades: tuple[Grade, ...], isolation: Isolation) -> list[str]:
    """Return a warning if nobody passed any case, since the suite may then be wrong."""
    judged = [grade for grade in grades if grade.is_judged and grade.automatic]
    if len(judged) < 2 or any(grade.passed for grade in judged):
        return []
    note = "Nobody passed a single case. Check the suite before you use these scores."
    has_run = any(case.verdict is Verdict.WRONG_OUTPUT for grade in judged for case in grade.cases)
    if Protection.READING not in isolation.missing and not has_run:
        note += ' A library or tool outside the system\'s folders must be listed under "reads".'
    return [note]


def _with_example_path(cause: Cause, example: Submission, suite: Suite, is_archive: bool) -> Cause:
    """Return the cause with the path by which the suite can name its example as a mistake."""
    if len(example.parts) > 1:
        step = f"copy the files of {wording.who(example)} to a folder {example.id} beside the suite"
        return replace(cause, program=example.id, first_step=step)
    if is_archive:
        step = f"copy {example.path.name} from the archive to the suite's folder"
        return replace(cause, program=example.path.name, first_step=step)
    return replace(cause, program=Path(path_from(suite.path.parent, example.path)).as_posix())
