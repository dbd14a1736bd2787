"""This module is the entry point of an exported Gradescope autograder.

Every exported `run_autograder` runs `python -m grader.cli.gradescope ROOT`, so the module must keep
its name. Only staff see what it prints.
"""

import os
import sys
import time
from pathlib import Path

from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.gradescope import RESULTS, grade_upload, restrict_permissions
from grader.core.errors import describe_error
from grader.core.results import Grade
from grader.report.failure import describe_run, quoted_log
from grader.report.gradescope import gradescope_failure, gradescope_results


def main(root: Path) -> Status:
    """Grade the upload in Gradescope's folder `root`, and write its results.json.

    A failure is written first, so that there is a result even if the process is killed.
    """
    started, terminal = time.monotonic(), Terminal()
    restrict_permissions(root)
    _write(root, gradescope_failure("The autograder was stopped before it had finished."))
    try:
        grade = grade_upload(root)
    except Exception as error:  # The message may quote the suite, so students do not get it.
        _write(root, gradescope_failure("The autograder failed. Staff can see why in its log."))
        terminal.prose(describe_error(error))
        return Status.INCOMPLETE
    _write(root, gradescope_results(grade, time.monotonic() - started))
    _show_to_staff(terminal, grade)
    return Status.INCOMPLETE if grade.has_fault else Status.OK


def _write(root: Path, results: str) -> None:
    draft = (root / RESULTS).with_suffix(".tmp")
    draft.write_text(results, "utf-8")
    os.replace(draft, root / RESULTS)


def _show_to_staff(terminal: Terminal, grade: Grade) -> None:
    for case in grade.cases:
        terminal.line(f"{case.label}  {case.score}/{case.max_score}  {case.name}")
        if case.verdict.needs_explaining and not grade.is_blocked(case):
            terminal.failure(describe_run(case.findings, case.evidence, case.generated))
    for problem in grade.problems:
        reason = f"{problem.program}: {problem.reason}" if problem.program else problem.reason
        terminal.failure([reason, *quoted_log(problem.log)], indent="")


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
