"""Words and signs that the terminal and the pages share."""

from grader.languages import built_in
from grader.results import Grade, Verdict

# Each verdict has its own shape, so that none is told by colour alone.
SIGNS = {
    Verdict.PASSED: "✓",
    Verdict.WRONG_OUTPUT: "✗",
    Verdict.CRASHED: "!",
    Verdict.TIMEOUT: "T",
    Verdict.MEMORY_LIMIT: "M",
    Verdict.OUTPUT_LIMIT: "O",
    Verdict.BUILD_FAILED: "B",
    Verdict.SKIPPED: "\N{EN DASH}",
    Verdict.ERROR: "?",
}
HIDDEN = "This case is hidden, so its input and output are not shown."
UNCONFINED = "Programs are held to limits but not confined: they can use your files and network."


def tone(verdict: Verdict) -> str:
    tones = {Verdict.PASSED: "good", Verdict.SKIPPED: "quiet", Verdict.ERROR: "warning"}
    return tones.get(verdict, "bad")


def language_title(grade: Grade) -> str:
    known = built_in().get(grade.language or "")
    return known.title if known else grade.language or ""


def input_title(stdin: str) -> str:
    return "Input, with no newline at its end" if stdin and not stdin.endswith("\n") else "Input"


def why_incomplete(grade: Grade) -> str:
    return next(case.findings[0].message for case in grade.cases if case.verdict is Verdict.ERROR)
