"""This module explains a failed build to the student."""

import re

from grader.core.encoding import decode
from grader.core.errors import Unrunnable
from grader.core.model import Limits
from grader.core.text import clip
from grader.judge.explain.apple_linker import in_gnu_wording
from grader.judge.explain.builds import BuildError, first_error, is_about_a_name, portability_advice
from grader.judge.explain.limits import explain_refusal, explain_stopped_build
from grader.sandbox.environment import strip_folder
from grader.sandbox.protocol import Run
from grader.submissions.program import Program

_LONGEST_LOG = 500_000  # characters


def refusal_for(failure: Run, program: Program, limits: Limits) -> Unrunnable:
    """Return the error for a failed build, with its reason and a shortened log."""
    error, log = first_error(log_of(failure), program.language.symptoms, program.own_files)
    if failure.stop:
        reason = explain_stopped_build(failure.stop, limits)
    elif refused := explain_refusal(failure, limits):
        reason = f"The build failed. {refused[0].message}"
    else:
        reason = f"{error.sentence} {_advice(error, program)}"
    return Unrunnable(reason, clip(log, 60, 6000, sum(failure.left_out)), log[:_LONGEST_LOG])


def _advice(error: BuildError, program: Program) -> str:
    language = program.language
    if advice := portability_advice(error.text, language) or program.advice:
        return advice
    is_in_driver = program.is_driven and program.main.name in error.as_logged
    if is_in_driver and is_about_a_name(error.text, language):
        no_package = ", and do not put it in a package" if language.syntax.package else ""
        return (
            f"{program.main} comes with the suite, and uses your code. Spell and declare "
            f"each name exactly as the task does{no_package}."
        )
    return "Fix the first error, then try again."


def log_of(run: Run) -> str:
    """Return a build's output, without the paths of scratch folders and temporary files."""
    log = in_gnu_wording(decode(strip_folder(run.stdout + run.stderr, run.folder)))
    log = re.sub(r"(?m)(?<=: )\S{1,300}/cc\w{6}\.o: ", "", log)  # the compiler's scratch files
    return re.sub(r'(?m)(^|File "|from |at )\./', r"\1", log)
