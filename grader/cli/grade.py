"""`grader grade`: a whole class."""

import os
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment import prepare_assignment
from grader.cache.store import cache_folder
from grader.cli.isolation import announce_isolation, keeping_private
from grader.cli.output import (
    require_apart_from_reports,
    require_apart_from_students,
    require_writable,
    shortest,
    writing_to,
)
from grader.cli.running import machine_for
from grader.cli.status import Status
from grader.cli.summary import show_class, show_files
from grader.cli.terminal import Terminal, progress
from grader.course.adjustments import read_adjustments
from grader.course.course import Course
from grader.course.roster import read_roster
from grader.errors import GraderFault, Place, UserError, is_about_a_full_disk
from grader.explain.clusters import find_clusters, find_suspects
from grader.intake.classes import read_class
from grader.intake.clues import clues_from
from grader.intake.links import refusing_false_links
from grader.machine import Machine
from grader.model import Submission, Suite
from grader.pipeline import grade_class
from grader.report import wording
from grader.report.changes import compare_with
from grader.report.earlier import Record, is_same_suite, path_from, read_earlier, read_record
from grader.report.folder import write_class
from grader.results import Cluster, Grade, Isolation, Protection, Results, Verdict
from grader.sandbox.scratch import scratch_folder
from grader.suite.load import find_suite, load_suite, short_name


class Request(NamedTuple):
    suite_argument: str
    source: Path
    output: Path
    must_confine: bool = False
    roster: Path | None = None
    column: str | None = None
    adjustments: Path | None = None


def run(options: Namespace) -> Status:
    if options.column is not None and not options.roster:
        raise UserError("--column names a column of the roster.", "Add --roster and its file.")
    suite = load_suite(find_suite(options.suite))
    output = options.output or Path("reports", short_name(suite.path))
    require_writable(output)
    is_regrade, notes = is_same_suite(output, suite.path, suite.name), list[str]()
    adjustments = options.adjustments or (_remembered(output, notes) if is_regrade else None)
    tables = options.roster, options.column, adjustments
    request = Request(options.suite, options.submissions, output, not options.no_isolation, *tables)
    with machine_for(options) as machine:
        results = grade_everyone(suite, request, machine, notes)
    if is_regrade and (earlier := read_earlier(output)):
        _require_room(results)
        results = replace(results, regrade=compare_with(earlier, results.grades))
    kept = path_from(output, adjustments) if adjustments and adjustments.is_file() else ""
    record = Record(suite=path_from(output, suite.path), adjustments=kept)
    return publish(results, short_name(suite.path), output, record)


def _remembered(output: Path, notes: list[str]) -> Path | None:
    """A flag that is forgotten in a regrade must not undo an appeal."""
    if not (name := read_record(output).adjustments):
        return None
    path = shortest(Path(os.path.normpath(output.resolve() / name)))
    if not path.is_file():
        cause = "the last grading took its adjustments from this file, which is gone."
        fix = "Give its new place with --adjustments. To drop them all, give an empty file."
        raise UserError(cause, fix, Place(path))
    notes.append(f"Applied the adjustments in {path.name}, as the last grading did.")
    return path


def _require_room(results: Results) -> None:
    faults = (wording.why_incomplete(grade) for grade in results.grades if not grade.is_judged)
    if any(map(is_about_a_full_disk, faults)):
        raise GraderFault(
            "the disk is full, so the earlier reports are left as they were. "
            "Make room, and run the same command: it goes on from here."
        )


def grade_everyone(suite: Suite, request: Request, machine: Machine, notes: list[str]) -> Results:
    source, output = request.source, request.output
    tables = [path for path in (request.roster, request.adjustments) if path]
    require_apart_from_students(output, source)
    require_apart_from_reports(output, tables)
    names = suite.name, short_name(suite.path)
    roster = read_roster(request.roster, names, request.column) if request.roster else None
    entries = read_adjustments(request.adjustments, notes) if request.adjustments else []
    clues = clues_from(suite, roster.ids if roster else frozenset())
    with scratch_folder() as scratch:
        roll = read_class(source, scratch, _not_students(suite, request, tables), notes, clues)
        found = [refusing_false_links(each, source, suite) for each in roll.submissions]
        course = Course(found, roll.platform, suite.late, roster, entries)
        theirs = (path for each in found for path in each.sources)
        suite = keeping_private(suite, output, source, *tables, *theirs)
        isolation = announce_isolation(suite, machine, request.must_confine)
        with progress("Grading", len(course.submissions)) as advance:
            assignment = prepare_assignment(suite, machine, reveal_hidden=True)
            grades = grade_class(assignment, course.submissions, machine, advance)
    notes += [*_doubts(grades, isolation), *sorted(assignment.troubles)]
    clusters = tuple(
        _with_program(cluster, course.submissions[cluster.members[0]], suite, not source.is_dir())
        for cluster in find_clusters(suite.cases, grades)
    )
    found_out = tuple(notes), clusters, find_suspects(suite.cases, grades)
    return course.apply(Results(suite.name, request.suite_argument, isolation, grades, *found_out))


def _not_students(suite: Suite, request: Request, tables: list[Path]) -> tuple[Path, ...]:
    home = suite.path.resolve().parent
    paths = [path.resolve() for path in (suite.path, home, request.output, cache_folder(), *tables)]
    # Anywhere else, a student's program may serve as one of the suite's.
    return (*paths, *(suite.programs if home == request.source.resolve() else ()))


def _doubts(grades: tuple[Grade, ...], isolation: Isolation) -> list[str]:
    judged = [grade for grade in grades if grade.is_judged]
    if len(judged) < 2 or any(grade.passed for grade in judged):
        return []
    note = "Nobody passed a single case. Check the suite before you use these scores."
    has_run = any(case.verdict is Verdict.WRONG_OUTPUT for grade in judged for case in grade.cases)
    if Protection.READING not in isolation.missing and not has_run:
        note += ' A library or tool outside the system\'s folders must be under "reads".'
    return [note]


def _with_program(cluster: Cluster, example: Submission, suite: Suite, is_packed: bool) -> Cluster:
    if len(example.parts) > 1:
        step = f"copy the files of {wording.who(example)} to a folder {example.id} beside the suite"
        return replace(cluster, program=example.id, first_step=step)
    if is_packed:
        step = f"copy {example.path.name} from the archive to the suite's folder"
        return replace(cluster, program=example.path.name, first_step=step)
    return replace(cluster, program=Path(path_from(suite.path.parent, example.path)).as_posix())


def publish(results: Results, suite_name: str, output: Path, record: Record) -> Status:
    terminal = Terminal()
    try:
        with writing_to(output):
            notes = write_class(results, suite_name, output, record)
    finally:  # Even if the disk is full, the scores are not lost.
        show_class(terminal, results)
    show_files(terminal, results, output, notes)
    return Status.OK if all(grade.complete for grade in results.grades) else Status.INCOMPLETE
