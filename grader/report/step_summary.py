"""The summary of a step in GitHub Actions. It is all HTML blocks, in which Markdown is not read."""

import html

from grader.core.results import CaseResult, Results, Verdict
from grader.core.text import count, cut_short, escape
from grader.report import wording
from grader.report.failure import failure_text, plain, quoted_log
from grader.report.priority import first_to_fix, rank_causes
from grader.report.redact import repeat_command

LARGEST = 1 << 20  # bytes that a step may write, or GitHub shows none
_FOR_THE_ENDING = 200


def step_summary(results: Results, room: int) -> bytes:
    """Of the student's view. Explanations come before the table, should only some fit."""
    grade = results.grades[0]
    outcome = wording.tally(grade)
    if not grade.complete:
        outcome = wording.not_graded(grade)
    parts = [f"<h2>{_text(results.suite)}</h2>\n"]
    if advice := first_to_fix(grade):
        parts += [f"<h3>{_text(advice.heading)}</h3>\n", *map(_paragraph, advice.lines)]
    parts += map(_paragraph, (outcome, *(f"Note: {note}" for note in grade.notes)))
    parts += [_paragraph(wording.withheld(results.withheld))] if results.withheld else []
    if grade.build_log:
        parts.append(_quoted("\n".join(map(plain, quoted_log(grade.build_log)))))
    for place, way in enumerate(rank_causes(grade)):
        case = grade.cases[way[0]]
        text = failure_text(case, repeat_command(results.suite_argument, grade, case), "")
        title = f"{_text(case.name)}: {case.verdict.label}"
        title += f" ({wording.also_failed(case, len(way) - 1)})" if way[1:] else ""
        opened = " open" * (not place)
        parts.append(f"<details{opened}><summary>{title}</summary>{_quoted(text)}</details>\n")
    rows = "".join(map(_row, grade.cases))
    parts.append(f"<table><tr><th>Case</th><th>Verdict</th><th>Points</th></tr>{rows}</table>\n")
    return _fitted([part.encode() for part in parts], room)


def _fitted(parts: list[bytes], room: int) -> bytes:
    kept, left = [], room - _FOR_THE_ENDING
    for part in parts:
        if len(part) <= left:
            kept.append(part)
            left -= len(part)
    if lost := len(parts) - len(kept):
        ending = f"There is no room here for {count(lost, 'more part')}. The log has everything."
        kept.append(_paragraph(ending).encode())
    return b"".join([b"\n", *kept, b"\n"]) if room > _FOR_THE_ENDING else b""


def _row(case: CaseResult) -> str:
    points = "" if case.verdict is Verdict.ERROR else f"{case.score}/{case.max_score}"
    cells = _text(case.name), f"{wording.SIGNS[case.verdict]} {case.verdict.label}", points
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _text(text: str) -> str:
    return html.escape(escape(cut_short(text, 2000)))


def _paragraph(text: str) -> str:
    return f"<p>{'<br>'.join(map(_text, text.split(chr(10))))}</p>\n"


def _quoted(text: str) -> str:
    """On one line, since a blank one would end the block."""
    return f"<pre>{html.escape(text).replace(chr(10), '&#10;')}</pre>\n"
