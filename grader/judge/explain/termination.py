"""This module explains how a program ended: by a limit, a signal or a wrong exit status."""

import re
from collections.abc import Sequence

from grader.core.encoding import decode
from grader.core.findings import Finding, FindingKind
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.judge.explain.crashes import Crash
from grader.judge.explain.limits import explain_refusal, explain_stopped_run
from grader.sandbox.protocol import Run, Stop


def explain_stop(stop: Stop, case: Case, run: Run, language: Language) -> list[Finding]:
    """Return the findings about a program that was stopped at a limit."""
    findings = [explain_stopped_run(stop, case.limits)]
    return findings if stop is Stop.OUTPUT else findings + _lost_output(case, run, language)


def with_loop_at_eof(findings: Sequence[Finding]) -> list[Finding]:
    """Add, after the limit's own finding, that the program ran away only once its input ended."""
    advice = (
        "The program got stuck only after the input had ended. If it keeps reading, waiting for a "
        "value that never comes, make the loop stop at the end of the input too. "
        "If it should have stopped sooner, check the loop's counter."
    )
    loop = Finding(FindingKind.END_OF_INPUT, advice, "a loop that runs on after the input")
    return [findings[0], loop, *findings[1:]]


def explain_crash(
    crash: Crash | None, case: Case, run: Run, language: Language, output_is_right: bool
) -> list[Finding]:
    """Return the findings about a signal, an exception or a wrong exit status."""
    findings = [crash.finding()] if crash else []
    if not crash or (case.exit and run.status > 0):
        findings.append(_wrong_status(case, run, language, output_is_right))
    findings += explain_refusal(run, case.limits)
    if run.status < 0 and not output_is_right:
        findings += _lost_output(case, run, language)
    pattern = language.symptoms.end_of_input
    if pattern and re.search(pattern, decode(run.stderr[-4000:]), re.MULTILINE):
        advice = "It kept reading after the input ended. Make it stop when no input is left."
        if case.args and not (case.stdin or run.typed or run.peer):
            advice = "It tried to read typed input, but this case gives it arguments instead."
        if output_is_right or (case.stdout and run.stdout.startswith(case.stdout.rstrip())):
            advice += ' If that read is only for a "Press Enter" at the end, take it out.'
        findings.insert(1, Finding(FindingKind.END_OF_INPUT, advice))
    return findings


def _wrong_status(case: Case, run: Run, language: Language, output_is_right: bool) -> Finding:
    message = f"The program ended with exit status {run.status}, but {case.exit} is expected."
    if run.stderr.strip():
        message += " Its error output may say why."
    elif output_is_right and case.stdout is not None:
        message += " What it printed is right, so check what is given to exit or returned by main."
        message = f"{message} {language.exit_advice}".rstrip()
    return Finding(FindingKind.CRASH, message, "a wrong exit status")


def explain_early_end(run: Run) -> list[Finding]:
    """Return a finding if the program ended while one of its own processes was still running."""
    message = (
        "The program ended while a process that it had started was still running, so that one was "
        "stopped. If it had more to print, make the program wait for it."
    )
    return [Finding(FindingKind.LEFT_RUNNING, message)] if run.left_running else []


def _lost_output(case: Case, run: Run, language: Language) -> list[Finding]:
    if not language.buffered or len(run.stdout) >= len(case.stdout or b""):
        return []
    message = (
        "Whatever it printed last may be missing here: output waits in a buffer, and is lost "
        "when a program is cut short. To see how far it gets, flush the output after each line."
    )
    return [Finding(FindingKind.LOST_OUTPUT, message)]
