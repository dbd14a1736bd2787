"""`grader demo` grades the bundled sample classes, except in languages that this machine lacks."""

import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from grader.cli.grade import write_and_show
from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.summary import show_causes
from grader.cli.terminal import Terminal
from grader.commands.doctor import try_language
from grader.commands.grade import GradeRequest, grade_all_submissions
from grader.commands.options import session_from_options
from grader.commands.output_folder import relative_to_cwd, require_writable, writing_to
from grader.commands.publish import ClassReport
from grader.commands.regrade import require_no_real_report
from grader.commands.similar import SimilarRequest, find_similar, write_similar
from grader.commands.suites import open_suite
from grader.core import bundled
from grader.core.class_results import Results
from grader.core.languages import built_in
from grader.core.model import Suite
from grader.core.results import Grade
from grader.core.shell import command_line
from grader.core.text import as_argument, count, listing
from grader.grading.session import Session
from grader.marking.marks import read_marks
from grader.report.previous import FolderRecord
from grader.report.redact import repeat_command
from grader.submissions.junk import DEMO_REVIEW, MARKS, SIMILAR_FILES
from grader.suite.load import find_suite


def run(options: Namespace) -> Status:
    """Grade both sample classes, write their reports, and suggest commands to try next."""
    bundled.require_samples()
    output = options.output or Path("reports", "demo")
    require_writable(output)
    first = _open(bundled.DEMO, output)
    second = _open(bundled.DEMO_CLASS, output / DEMO_REVIEW)
    with session_from_options(run_options_from(options), ON_TERMINAL) as session:
        report = _grade(*first, session)
        status = write_and_show(report, output)
        _suggest_a_check(report.results)
        _show_review(*second, session, output / DEMO_REVIEW)
    return status


def _open(assignment: str, output: Path) -> tuple[Suite, GradeRequest]:
    # A local folder with the assignment's name would be mistaken for the suite, so use the path.
    argument = str(bundled.suites()[assignment]) if Path(assignment).exists() else assignment
    suite = open_suite(find_suite(argument))
    require_no_real_report(output, suite)
    return suite, GradeRequest(argument, relative_to_cwd(bundled.samples(assignment)), output)


def _grade(suite: Suite, request: GradeRequest, session: Session) -> ClassReport:
    """Grade a class. If a toolchain is missing, grade it again without those submissions."""
    graded, _ = grade_all_submissions(suite, request, session, ON_TERMINAL, notes=[])
    pairs = list(zip(graded.results.grades, graded.course.submissions, strict=True))
    left_out, notes = [], []
    for language in built_in().values():
        lost = [
            each for grade, each in pairs if grade.language == language.name and grade.has_fault
        ]
        if 0 < len(lost) < len(pairs) and try_language(language, session):
            left_out += [each.path for each in lost]
            notes.append(
                f"Left out {listing(each.name for each in lost)}: "
                f"the {language.title} toolchain is missing or does not work. See `grader doctor`."
            )
    if left_out:
        request = request._replace(leave_out=tuple(left_out))
        graded, _ = grade_all_submissions(suite, request, session, ON_TERMINAL, notes)
    assert request.output
    return ClassReport.of(graded, read_marks(request.output), FolderRecord())


def _show_review(suite: Suite, request: GradeRequest, session: Session, output: Path) -> None:
    """Grade the class that has a manual case, look for copies in it, and say how to mark it."""
    if not (output / MARKS).exists():  # Any marks that the user has tried out stay.
        with writing_to(output):
            output.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(suite.path.with_name(MARKS), output / MARKS)
    report, terminal = _grade(suite, request, session), Terminal()
    report.write(output)
    write_similar(find_similar(suite, SimilarRequest(request.source, output), ON_TERMINAL), output)
    size = count(len(report.results.grades), "sample student")
    terminal.line()
    terminal.line((suite.name, "strong"), f": a second class, of {size}, with marks for design")
    terminal.line()
    show_causes(terminal, report.results, with_advice=False)
    terminal.line("Its class page is ", (str(output / "index.html"), "strong"), ".")
    terminal.line("A copied pair is first in ", (str(output / SIMILAR_FILES[0]), "strong"), ".")
    terminal.line("To read the code and finish the marking:")
    terminal.line(f"  {_as_typed(command_line('review', as_argument(output)))}")


def _suggest_a_check(results: Results) -> None:
    for grade in map(Grade.with_details, results.grades):
        for case in grade.cases:
            if case.evidence and case.evidence.diff and not case.hidden:
                terminal = Terminal()
                terminal.line("To see a failure as a student would see it:")
                terminal.line(f"  {_as_typed(repeat_command(results.suite_argument, grade, case))}")
                return


def _as_typed(command: str) -> str:
    """Return a command that works here. The README's first one leaves the grader off the PATH."""
    return command if shutil.which("grader") else f"{shlex.quote(sys.executable)} -m {command}"
