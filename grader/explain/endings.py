"""Findings about how a program ended: limits, signals and exit statuses."""

import re
import signal

from grader.explain.limits import explain_refusal, explain_stopped_run
from grader.model import Case, Language
from grader.results import Finding
from grader.sandbox.protocol import Run, Stop
from grader.text import decode

_BAD_MEMORY = (
    "it used memory that is not its own. Look for an index past the end of an array, "
    "a null or unset pointer, or recursion that never stops"
)
_SIGNALS = {
    "SIGSEGV": f"crashed with a segmentation fault (SIGSEGV): {_BAD_MEMORY}",
    "SIGBUS": f"crashed with a bus error (SIGBUS): {_BAD_MEMORY}",
    "SIGABRT": "aborted (SIGABRT). An assertion failed, an exception was not caught, "
    "memory was damaged, or it called abort()",
    "SIGFPE": "crashed on an arithmetic error (SIGFPE), most often a division or % by zero",
    "SIGILL": "crashed on an illegal instruction (SIGILL). Does every function return a value?",
    "SIGSYS": "made a system call for another kind of processor (SIGSYS). Build it as 64-bit",
    "SIGKILL": "was killed (SIGKILL)",
}


def explain_stop(
    stop: Stop, case: Case, run: Run, language: Language, outran_input: bool
) -> list[Finding]:
    findings = [explain_stopped_run(stop, case.limits)]
    if outran_input:
        advice = (
            "It ran away only once the input had ended. If it kept reading after the input ended, "
            "waiting for a value that never comes, make the loop stop at the end of the input too."
        )
        findings.append(Finding("end_of_input", advice))
    return findings + (_lost_output(case, run, language) if stop is not Stop.OUTPUT else [])


def explain_crash(case: Case, run: Run, language: Language, output_is_right: bool) -> list[Finding]:
    if run.status < 0:
        crash = Finding("crash", _describe_signal(-run.status))
        lost_output = [] if output_is_right else _lost_output(case, run, language)
        return [crash, *explain_refusal(run, case.limits), *lost_output]
    message = f"The program ended with exit status {run.status}, but {case.exit} is expected."
    if run.stderr.strip():
        message += " Its error output may say why."
    elif output_is_right and case.stdout is not None:
        message += " What it printed is right, so check what is given to exit or returned by main."
        message = f"{message} {language.exit_advice}".rstrip()
    findings = [Finding("crash", message), *explain_refusal(run, case.limits)]
    pattern = language.symptoms.end_of_input
    if pattern and re.search(pattern, decode(run.stderr[-4000:]), re.MULTILINE):
        advice = "It kept reading after the input ended. Make it stop when no input is left."
        findings.insert(0, Finding("end_of_input", advice))
    return findings


def explain_early_end(run: Run) -> list[Finding]:
    message = (
        "The program ended while a process that it had started was still running, so that one was "
        "stopped. If it had more to print, make the program wait for it."
    )
    return [Finding("left_running", message)] if run.left_running else []


def _describe_signal(number: int) -> str:
    try:
        name = signal.Signals(number).name
    except ValueError:
        name = str(number)
    sentence = f"The program {_SIGNALS.get(name, f'was ended by the signal {name}')}"
    return sentence if sentence.endswith("?") else f"{sentence}."


def _lost_output(case: Case, run: Run, language: Language) -> list[Finding]:
    if not language.buffered or len(run.stdout) >= len(case.stdout or b""):
        return []
    message = (
        "Whatever it printed last may be missing here: output waits in a buffer, and is lost "
        "when a program is cut short. To see how far it gets, flush the output after each line."
    )
    return [Finding("lost_output", message)]
