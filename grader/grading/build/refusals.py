"""What a student is told of a build that failed."""

import re

from grader.core.encoding import decode
from grader.core.errors import Unrunnable
from grader.core.model import Limits
from grader.core.text import clip
from grader.judge.explain.builds import first_error
from grader.judge.explain.limits import explain_refusal, explain_stopped_build
from grader.sandbox.environment import without_folder
from grader.sandbox.protocol import Run
from grader.submissions.program import Program


def refusal_for(failure: Run, program: Program, limits: Limits) -> Unrunnable:
    error, log = first_error(log_of(failure), program.language.symptoms, program.own_files)
    if failure.stop:
        reason = explain_stopped_build(failure.stop, limits)
    elif refused := explain_refusal(failure, limits):
        reason = f"The build failed. {refused[0].message}"
    else:
        advice = program.advice or "Mend the first error, then try again."
        if program.is_driven and not program.advice and program.main.name in log:
            advice = (
                f"{program.main} is the suite's, and uses your code. If the error is about a name "
                "of yours, spell and declare it just as the task does, and in no package."
            )
        reason = f"The program does not compile{error}. {advice}"
    return Unrunnable(reason, clip(log, 60, 6000, sum(failure.left_out)))


def log_of(run: Run) -> str:
    log = decode(without_folder(run.stdout + run.stderr, run.folder))
    log = re.sub(r"(?m)(?<=: )\S{1,300}/cc\w{6}\.o: ", "", log)  # the compiler's scratch files
    return re.sub(r'(?m)(^|File "|from |at )\./', r"\1", log)
