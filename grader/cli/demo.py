"""`grader demo` grades the bundled sample class, except in languages that this machine lacks."""

import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from grader.cli.grade import write_and_show
from grader.cli.options import ON_TERMINAL, run_options_from
from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.doctor import try_language
from grader.commands.grade import GradeRequest, grade_all_submissions
from grader.commands.options import session_from_options
from grader.commands.output_folder import relative_to_cwd, require_writable
from grader.commands.regrade import require_no_real_report
from grader.commands.suites import open_suite
from grader.core import bundled
from grader.core.class_results import Results
from grader.core.languages import built_in
from grader.core.results import Grade
from grader.core.text import listing
from grader.grading.session import Session
from grader.report.previous import FolderRecord
from grader.report.redact import repeat_command
from grader.suite.load import find_suite


def run(options: Namespace) -> Status:
    """Grade the sample class, write its reports, and suggest a command to try next."""
    bundled.require_samples()
    output = options.output or Path("reports", "demo")
    require_writable(output)
    assignment = bundled.DEMO
    # A local folder with the assignment's name would be mistaken for the suite, so use the path.
    suite = str(bundled.suites()[assignment]) if Path(assignment).exists() else assignment
    loaded = open_suite(find_suite(suite))
    require_no_real_report(output, loaded)
    with session_from_options(run_options_from(options), ON_TERMINAL) as session:
        request = GradeRequest(
            suite_argument=suite, source=relative_to_cwd(bundled.samples(assignment)), output=output
        )
        results = grade_all_submissions(loaded, request, session, ON_TERMINAL, notes=[])
        results = _drop_missing_languages(results, session)
    status = write_and_show(results, assignment, output, FolderRecord())
    _suggest_a_check(results)
    return status


def _drop_missing_languages(results: Results, session: Session) -> Results:
    for language in built_in().values():
        left_out = [g for g in results.grades if g.language == language.name and not g.complete]
        if left_out and try_language(language, session):
            note = (
                f"Left out {listing(grade.name for grade in left_out)}: "
                f"the {language.title} toolchain is missing or does not work. See `grader doctor`."
            )
            results = replace(_drop_grades(results, left_out), notes=(*results.notes, note))
    return results


def _drop_grades(results: Results, left_out: list[Grade]) -> Results:
    kept = [index for index, grade in enumerate(results.grades) if grade not in left_out]

    def renumber(members: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(kept.index(member) for member in members if member in kept)

    return replace(
        results,
        grades=tuple(results.grades[index] for index in kept),
        clusters=tuple(
            replace(cluster, members=renumber(cluster.members)) for cluster in results.clusters
        ),
        suspects=tuple(
            replace(suspect, members=renumber(suspect.members)) for suspect in results.suspects
        ),
    )


def _suggest_a_check(results: Results) -> None:
    for grade in map(Grade.with_details, results.grades):
        for case in grade.cases:
            if case.evidence and case.evidence.diff and not case.hidden:
                terminal = Terminal()
                terminal.line("To see a failure as a student would see it:")
                command = repeat_command(results.suite_argument, grade, case)
                # The README's first command does not put the grader on the PATH.
                python = "" if shutil.which("grader") else f"{shlex.quote(sys.executable)} -m "
                terminal.line(f"  {python}{command}")
                return
