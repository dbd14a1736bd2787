"""`grader grade`: a whole class."""

import os
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import prepare_assignment
from grader.cli.isolation import announce_isolation, keeping_private
from grader.cli.output import require_apart_from_students, require_writable, writing_to
from grader.cli.status import Status
from grader.cli.terminal import Terminal, progress
from grader.explain.clusters import find_clusters, find_suspects, summary_of
from grader.intake.classes import read_class
from grader.intake.links import refusing_false_links
from grader.intake.platforms.piece import Clues
from grader.machine import Machine, open_machine
from grader.model import Submission, Suite
from grader.pipeline import grade_class
from grader.report import statistics, wording
from grader.report.failure import quoted_log
from grader.report.folder import write_class
from grader.report.snippets import mistake_entry
from grader.results import FOR_STAFF, Cluster, Grade, Protection, Results, Verdict
from grader.sandbox.scratch import scratch_folder
from grader.suite.load import find_suite, load_suite, short_name
from grader.text import count, cut_short, first_sentence, listing, quote

_WIDEST_NAME, _WIDEST_CAUSE = 40, 100
_MOST_NOTES, _MOST_GROUPS = 3, 5


def run(options: Namespace) -> Status:
    suite_name = short_name(find_suite(options.suite))
    output = options.output or Path("reports", suite_name)
    confine = not options.no_isolation
    with open_machine(options.jobs, confine) as machine:
        results = grade_everyone(options.suite, options.submissions, output, machine, confine)
    return publish(results, suite_name, output)


def grade_everyone(
    suite_argument: str, source: Path, output: Path, machine: Machine, must_confine: bool
) -> Results:
    suite = load_suite(find_suite(suite_argument))
    require_writable(output)
    require_apart_from_students(output, source)
    not_students = [suite.path.resolve(), suite.path.resolve().parent, output.resolve()]
    if suite.path.resolve().parent == source.resolve():  # Otherwise a student's may serve as one.
        not_students += suite.programs
    notes: list[str] = []
    with scratch_folder() as scratch:
        entries = read_class(source, scratch, tuple(not_students), notes, Clues()).submissions
        submissions = [refusing_false_links(each, source, suite) for each in entries]
        suite = keeping_private(suite, output, source, *(each.path for each in submissions))
        isolation = announce_isolation(suite, machine, must_confine)
        with progress("Grading", len(submissions)) as advance:
            assignment = prepare_assignment(suite, machine, reveal_hidden=True)
            grades = grade_class(assignment, submissions, machine, advance)
    complete = [grade for grade in grades if grade.complete]
    if len(complete) > 1 and not any(grade.passed for grade in complete):
        notes.append("Nobody passed a single case. Check the suite before you use these scores.")
        if Protection.READING not in isolation.missing:
            notes[-1] += ' A library or tool outside the system\'s folders must be under "reads".'
    notes += sorted(assignment.troubles)
    clusters = tuple(
        _with_program(cluster, submissions[cluster.members[0]], suite, not source.is_dir())
        for cluster in find_clusters(suite.cases, grades)
    )
    suspects = find_suspects(suite.cases, grades)
    return Results(suite.name, suite_argument, isolation, grades, tuple(notes), clusters, suspects)


def _with_program(cluster: Cluster, example: Submission, suite: Suite, is_packed: bool) -> Cluster:
    path = Path(example.path.name) if is_packed else example.path.resolve()
    if not is_packed and path.drive == suite.path.resolve().drive:
        path = Path(os.path.relpath(path, suite.path.absolute().parent.resolve()))
    return replace(cluster, program=path.as_posix(), is_packed=is_packed)


def publish(results: Results, suite_name: str, output: Path) -> Status:
    terminal = Terminal()
    try:
        with writing_to(output):
            write_class(results, suite_name, output)
    finally:  # Even if the disk is full, the scores are not lost.
        _show(terminal, results)
    terminal.line()
    terminal.line("Open ", (str(output / "index.html"), "strong"), " in a browser.")
    terminal.prose(
        "Beside it are grades.csv, results.json, junit.xml and, to hand back, students/."
    )
    return Status.OK if all(grade.complete for grade in results.grades) else Status.INCOMPLETE


def _show(terminal: Terminal, results: Results) -> None:
    grades = results.grades
    size = f"{count(len(grades), 'submission')}, {count(len(grades[0].cases), 'case')}"
    terminal.line((results.suite, "strong"), f": {size}")
    terminal.line()
    width = min(_WIDEST_NAME, max(len(grade.name) for grade in grades))
    scores = [f"{grade.score}/{grade.max_score}" if grade.complete else "none" for grade in grades]
    score_width = max(map(len, scores))
    for grade, score in zip(grades, scores, strict=True):
        outcome = _outcome(grade)
        terminal.line(f"  {grade.name:<{width}}  {score:>{score_width}}  ", outcome)
        if grade.score < grade.max_score:  # Here a choice of ours may have cost points.
            for note in grade.notes[:_MOST_NOTES]:
                terminal.prose(note, "warning", indent="      ")
    terminal.line()
    _show_clusters(terminal, results)
    for suspect in results.suspects[:_MOST_GROUPS]:
        terminal.prose(f"Check the suite. {wording.suspicion(results, suspect)}", "warning")
    if more := len(results.suspects[_MOST_GROUPS:]):
        terminal.prose(f"The class page has {count(more, 'more such case')}.", "warning")
    if summary := statistics.summary(grades):
        figures = f"Mean {summary.mean}, median {summary.median}"
        terminal.line(f"{figures}; {summary.full_marks} with full marks.")
    for note in results.notes:
        terminal.prose(f"Note: {note}", "warning")
    if noted := [grade.name for grade in grades if grade.notes]:
        terminal.prose(f"The reports have notes on the files of {listing(noted)}.")
    by_reason: dict[str, list[str]] = {}
    for grade in grades:
        if not grade.complete:
            by_reason.setdefault(wording.why_incomplete(grade), []).append(grade.name)
    for reason, names in by_reason.items():
        terminal.prose(f"No score for {listing(names)}: {reason}", "warning")
    broken = (case for grade in grades for case in grade.cases if case.verdict is Verdict.ERROR)
    if said := next((f for case in broken for f in case.findings if f.kind == FOR_STAFF), None):
        terminal.failure(quoted_log(said.message))


def _show_clusters(terminal: Terminal, results: Results) -> None:
    shared = [cluster for cluster in results.clusters if len(cluster.members) > 1]
    if shared:
        terminal.line(("What several got wrong in the same way", "strong"))
    for cluster in shared[:_MOST_GROUPS]:
        members = [results.grades[member] for member in cluster.members]
        terminal.line(f"  {len(members):>4}  ", (cluster.summary, "bad"))
        case = members[0].cases[cluster.cases[0]]
        lines = [listing(grade.name for grade in members)]
        lines += [f"In {quote(case.name)}: {each.message}" for each in case.causes[:1]]
        if not cluster.is_known:
            lines += [f"{wording.how_to_hint(cluster)}:", mistake_entry(cluster)]
        terminal.prose("\n".join(lines), indent=" " * 8)
    if more := len(shared[_MOST_GROUPS:]):
        terminal.line(f"  The class page has {count(more, 'more group')}.")
    if shared:
        terminal.line()


def _outcome(grade: Grade) -> tuple[str, str]:
    if not grade.complete:
        return "not graded", "warning"
    if grade.problem:
        return f"build failed: {cut_short(first_sentence(grade.problem), _WIDEST_CAUSE)}", "bad"
    failed = [case for case in grade.cases if case.verdict.needs_explaining]
    if not failed:
        partial = sum(case.is_partial for case in grade.cases)
        return (f"all passed, {partial} in part", "warning") if partial else ("all passed", "good")
    return f"{len(failed)} failed: {cut_short(summary_of(grade), _WIDEST_CAUSE)}", "bad"
