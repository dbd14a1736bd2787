"""This module writes Gradescope's results.json.

Every output format is set to text, because Gradescope's default renders HTML.
"""

import json

from msgspec.structs import replace

from grader.core.results import CaseResult, Grade, Verdict
from grader.core.text import clip, escape
from grader.report import wording
from grader.report.failure import failure_text, plain, quoted_log, sentence
from grader.report.priority import first_to_fix, fix_heading, further_advice
from grader.report.redact import HERE, for_student_page, repeat_command

_TEXT_FORMATS = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
_NOT_GRADED = (
    "NOT GRADED, through no fault of yours: this score does not count. Tell your course staff."
)


def gradescope_results(grade: Grade, seconds: float) -> str:
    """Return the JSON for a graded upload, with hidden cases redacted. Grading took `seconds`."""
    grade = for_student_page(grade)
    document = {
        "score": grade.score,
        "execution_time": round(seconds),
        "output": "\n".join(_summary(grade)),
        "extra_data": {"complete": grade.complete},
        "tests": [_test(grade, case) for case in grade.cases],
    }
    return _encoded(document)


def gradescope_failure(reason: str) -> str:
    """Return the JSON that tells a student that the upload was not graded, and why."""
    output = f"{_NOT_GRADED}\n{reason}"
    return _encoded({"score": 0, "output": output, "extra_data": {"complete": False}, "tests": []})


def _encoded(document: dict[str, object]) -> str:
    fixed = {**_TEXT_FORMATS, "visibility": "visible", "stdout_visibility": "hidden"}
    return json.dumps(document | fixed, indent=1) + "\n"


def _summary(grade: Grade) -> list[str]:
    """Return the lines above the tests. They are always shown, so they omit hidden results."""
    visible_cases = tuple(case for case in grade.cases if not case.hidden)
    visible = replace(grade, cases=visible_cases, adjustments=())
    lines = [_NOT_GRADED, wording.why_incomplete(grade)] if grade.has_fault else []
    for problem in grade.build_problems:
        # The heading may list cases, and the names of hidden ones are not shown yet.
        shown = replace(problem, cases=problem.cases & {case.name for case in visible_cases})
        is_first = problem == grade.build_problems[0]
        lines += [fix_heading(visible, shown, is_first), problem.reason]
        lines += map(plain, quoted_log(problem.log))
    first = None if grade.build_problems else first_to_fix(visible)
    lines += [first.heading, *first.lines] if first else []
    lines += [f"Advice: {wording.advice_sentence(each)}" for each in further_advice(grade, first)]
    if visible_cases and not grade.has_fault:
        lines += [f"{name}: {outcome}." for name, outcome, _ in wording.program_scores(visible)]
        prefix = "" if visible_cases == grade.cases else "Not counting the hidden cases: "
        lines.append(prefix + wording.score_summary(visible))
    if hidden := len(grade.cases) - len(visible_cases):
        lines.append(f"Hidden cases, shown when grades are published: {hidden}.")
    lines += [f"Note: {note}" for note in grade.notes]
    if any(case.evidence for case in visible_cases):
        lines.append(wording.WHERE_TO_REPEAT)
    return [escape(line, keep="\n") for line in lines]


def _test(grade: Grade, case: CaseResult) -> dict[str, object]:
    is_passed = case.verdict is Verdict.PASSED
    output = "\n".join(map(sentence, case.findings))
    if not is_passed:
        output = failure_text(case, repeat_command(HERE, grade, case), build_log="")
    return {
        "name": case.name,
        **({"score": case.score} if case.verdict.has_points else {}),
        "max_score": case.max_score,
        **({} if case in grade.unmarked else {"status": "passed" if is_passed else "failed"}),
        "output": clip(output, 200, 20_000),
        "name_format": "text",
        "output_format": "text",
        "visibility": "after_published" if case.hidden else "visible",
        "tags": [escape(tag) for tag in dict.fromkeys((case.group, case.program)) if tag],
        "extra_data": {"verdict": case.verdict.value},
    }
