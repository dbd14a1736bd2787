"""This module writes the summary of a step in GitHub Actions.

The summary consists of HTML blocks, so that GitHub does not read a program's text as Markdown.
"""

import html

from grader.core.class_results import Results
from grader.core.results import CaseResult
from grader.core.text import count, cut_short, escape
from grader.report import wording
from grader.report.failure import failure_text, plain, quoted_log
from grader.report.priority import first_to_fix, fix_heading, further_advice, rank_causes
from grader.report.redact import repeat_command

MAX_BYTES = 1 << 20  # GitHub shows nothing of a larger summary.
_BYTES_FOR_ENDING = 200


def step_summary(results: Results, room: int) -> bytes:
    """Return the summary of one submission in at most `room` bytes.

    `results` must be the student's view. Explanations come before the table of cases, in case not
    everything fits.
    """
    grade = results.grades[0]
    outcome = wording.score_summary(grade)
    if grade.has_fault:
        outcome = wording.not_graded(grade)
    parts = [f"<h2>{_text(results.suite)}</h2>\n"]
    for number, problem in enumerate(grade.build_problems):
        parts.append(f"<h3>{_text(fix_heading(grade, problem, is_first=not number))}</h3>\n")
        parts.append(_paragraph(problem.reason))
        if problem.log:
            parts.append(_quoted("\n".join(map(plain, quoted_log(problem.log)))))
    if first := None if grade.build_problems else first_to_fix(grade):
        parts += [f"<h3>{_text(first.heading)}</h3>\n", *map(_paragraph, first.lines)]
    advice = map(wording.advice_sentence, further_advice(grade, first))
    parts += (_paragraph(f"Advice: {each}") for each in advice)
    parts += map(_paragraph, (outcome, *(f"Note: {note}" for note in grade.notes)))
    if results.withheld:
        parts.append(_paragraph(wording.withheld(results.withheld)))
    if scores := wording.program_scores(grade):
        items = (f"<li>{_text(name)}: {_text(outcome)}</li>" for name, outcome, _ in scores)
        parts.append(f"<ul>{''.join(items)}</ul>\n")
    for rank, indexes in enumerate(rank_causes(grade)):
        case = grade.cases[indexes[0]]
        text = failure_text(case, repeat_command(results.suite_argument, grade, case), build_log="")
        title = f"{_text(case.name)}: {case.label}"
        if len(indexes) > 1:
            title += f" ({wording.also_failed(case, len(indexes) - 1)})"
        opened = " open" if rank == 0 else ""
        parts.append(f"<details{opened}><summary>{title}</summary>{_quoted(text)}</details>\n")
    rows = "".join(map(_row, grade.cases))
    parts.append(f"<table><tr><th>Case</th><th>Verdict</th><th>Points</th></tr>{rows}</table>\n")
    return _join_within([part.encode() for part in parts], room)


def _join_within(parts: list[bytes], room: int) -> bytes:
    kept, left = [], room - _BYTES_FOR_ENDING
    for part in parts:
        if len(part) <= left:
            kept.append(part)
            left -= len(part)
    if dropped := len(parts) - len(kept):
        ending = f"There is no room here for {count(dropped, 'more part')}. The log has everything."
        kept.append(_paragraph(ending).encode())
    return b"".join([b"\n", *kept, b"\n"]) if room > _BYTES_FOR_ENDING else b""


def _row(case: CaseResult) -> str:
    points = wording.points_of(case)
    cells = _text(case.name), f"{wording.SIGNS[case.verdict]} {case.label}", points
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _text(text: str) -> str:
    return html.escape(escape(cut_short(text, 2000)))


def _paragraph(text: str) -> str:
    return f"<p>{'<br>'.join(map(_text, text.split(chr(10))))}</p>\n"


def _quoted(text: str) -> str:
    """Return a <pre> block on one line, since a blank line would end the HTML block."""
    return f"<pre>{html.escape(text).replace(chr(10), '&#10;')}</pre>\n"
