"""This module prints what `grader check` says by default, within one screen of 80 by 24."""

import textwrap
from collections.abc import Iterator

from msgspec.structs import replace

from grader.cli.one_grade import advice_lines, show_title, totals
from grader.cli.terminal import Terminal
from grader.core.class_results import Results
from grader.core.results import Grade
from grader.core.text import count, escape, quote
from grader.report.cropping import cropped
from grader.report.failure import Heading, Line, describe_run, quoted_log, sentence, text_width
from grader.report.priority import FirstFix, first_to_fix, further_advice, quoted_code

_WIDTH, _HEIGHT = 80, 24
_INDENT, _PAD = "  ", "\0"
_FIXED_ROWS = 4  # the title, two blank lines and the shell's next prompt
_FEWEST_ROWS = 10  # for the thing to fix, however much else there is to say
# The rows for each quoted block and for each sentence. The first pair that fits is used.
_SIZES = ((10, 6), (6, 5), (4, 4), (3, 4), (2, 4), (1, 3), (1, 2))


def show_one_screen(terminal: Terminal, results: Results, spare_rows: int = 0) -> None:
    """Print the first thing to fix and the score. `spare_rows` are left for the caller."""
    grade = results.grades[0]
    first = first_to_fix(grade)
    ending = totals(results)
    rest = _wrapped(_what_is_left(grade, first), _WIDTH)
    heading = _wrapped(first.heading, _WIDTH) if first else []
    ending_rows = sum(len(_wrapped(text, _WIDTH, _HEIGHT)) for text, _ in ending)
    room = _HEIGHT - _FIXED_ROWS - spare_rows - len(heading) - len(rest) - ending_rows
    notes = sum(len(_wrapped(f"Note: {note}", _WIDTH)) for note in grade.notes)
    lines = _card(grade, first) if first else list(_remarks(grade))
    body = _fitted(lines, max(room - notes, min(room, _FEWEST_ROWS), 4))
    own_width, terminal.width = terminal.width, _WIDTH
    show_title(terminal, results)
    terminal.line()
    for row in heading:
        terminal.line((row, "strong"))
    terminal.failure(body, _INDENT)
    if body:
        terminal.line()
    for row in rest:
        terminal.line((row, "quiet"))
    terminal.width = own_width  # Scripts read the score, and people copy commands from here.
    for text, tone in ending:
        terminal.prose(text, tone)


def _card(grade: Grade, first: FirstFix) -> list[Line]:
    if first.case is None:
        return [*first.remarks, *quoted_log(grade.build_problems[0].log)]
    code = [quoted_code(first.code)] if first.code else []
    findings = list(map(sentence, first.findings))
    lines: list[Line] = [*first.remarks, *code, *findings] if first.remarks else [*findings, *code]
    if not (example := first.example):
        return lines
    if code or example.diff:  # The error output would only say it again, or is beside the point.
        example = replace(example, stderr="")
    rule = example.diff.rule if example.diff else None
    return [*lines, *(each for each in describe_run((), example) if each != rule)]


def _remarks(grade: Grade) -> Iterator[Line]:
    """Yield what there is to say to a student who fails no case."""
    for advice in grade.advice:
        yield from advice_lines(grade, advice)
    for case in grade.cases:
        yield from (f"{quote(case.name)}: {sentence(remark)}" for remark in case.remarks)


def _what_is_left(grade: Grade, first: FirstFix | None) -> str:
    """Return the sentence that says what --all would add, or "" if it would add little."""
    if not first:
        return ""
    advice = len(further_advice(grade, first))
    more = f" and {count(advice, 'more remark')} on your code" if advice else ""
    return f"Add --all to see every case{more}."


def _fitted(lines: list[Line], room: int) -> list[Line]:
    """Return the lines as rows that fit the screen's width, shortened until they fit `room`."""
    width = _WIDTH - len(_INDENT)
    for quoted_rows, sentence_rows in _SIZES:
        rows: list[Line] = []
        for line in cropped(lines, quoted_rows, width):
            if isinstance(line, str):
                rows += _wrapped(line, width, sentence_rows)
            elif isinstance(line, Heading):
                rows += map(Heading, _wrapped(line.text, width, 1))
            else:
                rows.append(line)
        if len(rows) <= room:
            break
    return rows if len(rows) <= room else [*rows[: room - 1], "…"]


def _wrapped(text: str, width: int, most: int = 4) -> list[str]:
    """Wrap text into at most so many rows. A wide letter takes two columns."""
    padded = "".join(each + _PAD * (text_width(each) - 1) for each in escape(text, keep="\n"))
    wrap = textwrap.TextWrapper(width - (_PAD in padded), break_on_hyphens=False).wrap
    rows = [row for paragraph in padded.split("\n") for row in wrap(paragraph)]
    rows = rows if len(rows) <= most else [*rows[: most - 1], f"{rows[most - 1][: width - 2]}…"]
    return [row.replace(_PAD, "") for row in rows]
