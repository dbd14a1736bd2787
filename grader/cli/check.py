"""`grader check`: one submission, in the student's view."""

import re
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import prepare_assignment
from grader.cli.isolation import announce_isolation, keeping_private
from grader.cli.output import require_writable, writing_to
from grader.cli.running import machine_for
from grader.cli.status import Status
from grader.cli.terminal import Terminal, progress
from grader.errors import UserError, suggest
from grader.explain.ways import by_way
from grader.intake.classes import one_submission
from grader.model import Submission, Suite
from grader.pipeline import grade_submission
from grader.report import wording
from grader.report.failure import Line, block, describe_failure, quoted_log, sentence
from grader.report.view import repeat_command, student_view
from grader.results import CaseResult, Grade, Results, Verdict
from grader.suite.load import find_suite, load_suite
from grader.text import count, listing, quote

_FAILURES_ON_A_SCREEN = 3
_ABOUT_A_FILE = re.compile(r"(?im)^.*(?:module|such file|symbol:|undefined|locate|not exist).*$")


def run(options: Namespace) -> Status:
    suite = load_suite(find_suite(options.suite))
    if options.case:
        suite = _only(suite, options.case)
    submission = _less_the_suite(one_submission(options.submission), suite)
    if options.output:
        require_writable(options.output)
    suite = keeping_private(suite, options.output, options.submission)
    with machine_for(options) as machine:
        isolation = announce_isolation(suite, machine)
        with progress("Checking", len(suite.cases)) as advance:
            assignment = prepare_assignment(suite, machine, reveal_hidden=False)
            grade = student_view(grade_submission(assignment, submission, machine, advance))
    grade = _with_note_on_neighbours(grade, submission.path)
    results = Results(suite.name, options.suite, isolation, (grade,))
    terminal = Terminal()
    _show(terminal, results, grade, in_full=bool(options.case) or not terminal.is_interactive)
    if options.output:
        from grader.report.folder import write_check

        with writing_to(options.output):
            write_check(results, options.output)
        terminal.line(f"Report: {options.output / 'index.html'}")
    if not grade.complete:
        return Status.INCOMPLETE
    return Status.OK if grade.passed == len(grade.cases) else Status.FAILED


def _only(suite: Suite, names: list[str]) -> Suite:
    known = [case.name for case in suite.cases]
    for name in names:
        if name not in known:
            raise UserError(f"the suite has no case {quote(name)}.", suggest(name, known))
    cases = tuple(case for case in suite.cases if case.name in names)
    return replace(suite, cases=cases, groups=tuple(replace(g, needs=()) for g in suite.groups))


def _less_the_suite(submission: Submission, suite: Suite) -> Submission:
    """Where a student works beside the suite, its programs must not pass for theirs."""
    folder, suite_file = submission.path.resolve(), suite.path.resolve()
    if not suite_file.is_relative_to(folder):
        return submission
    theirs = {suite_file, suite_file.parent, *suite.programs}
    theirs |= {mistake.program.path for mistake in suite.mistakes}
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


def _show(terminal: Terminal, results: Results, grade: Grade, in_full: bool) -> None:
    language = f" ({wording.language_title(grade)})" if grade.language else ""
    terminal.line((results.suite, "strong"), f": {grade.name}{language}")
    for note in grade.notes:
        terminal.prose(f"Note: {note}", "quiet")
    terminal.line()
    if not grade.problem:
        if len(grade.cases) > 1 or grade.passed:  # A lone failure is listed with its reasons.
            for case in grade.cases:
                _list_case(terminal, case)
                for remark in case.remarks:
                    terminal.prose(sentence(remark), "quiet", indent=" " * 22)
            terminal.line()
        _explain_failures(terminal, results, grade, in_full)
    elif grade.complete:
        terminal.line(("Build failed, so no case was run.", "bad"))
        terminal.failure([grade.problem, *quoted_log(grade.build_log)])
        terminal.line()
    _sum_up(terminal, grade)


def _list_case(terminal: Terminal, case: CaseResult) -> None:
    verdict = f"{wording.SIGNS[case.verdict]} {case.verdict.label}"
    points = "" if case.verdict is Verdict.ERROR else f"{case.score}/{case.max_score}"
    terminal.line(
        (f"{verdict:<14}", wording.tone(case.verdict)),
        f"{points:>6}  {case.name}",
        (" (hidden)" if case.hidden else "", "quiet"),
    )


def _explain_failures(terminal: Terminal, results: Results, grade: Grade, in_full: bool) -> None:
    ways = by_way(grade.cases)
    shown = ways if in_full else ways[:_FAILURES_ON_A_SCREEN]
    for way in shown:
        case = grade.cases[way[0]]
        _list_case(terminal, case)
        lines = describe_failure(case, repeat_command(results.suite_argument, grade, case))
        terminal.failure([*lines, wording.HIDDEN] if case.hidden else lines)
        terminal.failure(_the_rest(grade, way))
        terminal.line()
    if more := sum(map(len, ways[len(shown) :])):
        terminal.prose(f"{count(more, 'more case')} failed. To see one, add --case and its name.")


def _the_rest(grade: Grade, way: list[int]) -> list[Line]:
    """The cases that fail as the first does, and what only they can add."""
    first, *others = (grade.cases[place] for place in way)
    if not others:
        return []
    names = listing(quote(case.name) for case in others)
    lines: list[Line] = ["", f"{wording.also_failed(first, len(others))}: {names}."]
    hints = wording.further_hints(grade.cases, way)
    lines += [f"Hint for {quote(name)}: {hint}" for name, hint in hints]
    for case in others:
        if case.generated and case.counterexample:
            title = f"The smallest input found for {quote(case.name)}"
            lines += block(title, case.counterexample.evidence.stdin)
    return lines


def _sum_up(terminal: Terminal, grade: Grade) -> None:
    unexplained = (case for case in grade.cases if not case.verdict.needs_explaining)
    of_groups = (f for case in unexplained for f in case.findings if f not in case.remarks)
    for reason in dict.fromkeys(finding.message for finding in of_groups):
        terminal.prose(reason)
    tally = f"{grade.passed} of {count(len(grade.cases), 'case')} passed."
    if not grade.complete:
        terminal.prose(f"Not graded, through no fault of yours: {wording.why_incomplete(grade)}")
        terminal.line(("There is no score yet.", "warning"))
    else:
        tone = "good" if grade.passed == len(grade.cases) else "bad"
        terminal.line((f"{tally} Score: {grade.score} of {grade.max_score}.", tone))
