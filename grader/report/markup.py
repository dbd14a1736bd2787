"""This module renders the parts of a page that come by the thousand.

Jinja macros would be too slow for them. Every function here escapes its own text.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from html import escape as escape_html

from markupsafe import Markup

from grader.core.evidence import DiffLine, DiffRow
from grader.core.results import CaseResult, Grade, Verdict
from grader.core.text import escape
from grader.report import invisible_chars, wording
from grader.report.invisible_chars import Piece

_DIFFERS = '<span aria-hidden="true">≠</span><span class="unseen">differs:</span>'
_MARKED = '<span class="verdict quiet" aria-hidden="true">✎</span>'


@lru_cache(maxsize=128)
def render_cached(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """Call a macro and cache its HTML, since student and staff pages show the same runs."""
    return macro(*arguments)


def pieces(line: Iterable[Piece]) -> Markup:
    """Return the HTML for one line of pieces."""
    return Markup("".join(map(_piece, line)))


def _piece(piece: Piece) -> str:
    text = _text(piece.text)
    sign = ' class="sign"' if piece.sign else ""
    if piece.role == "typed":
        return f"<kbd{sign}>{text}</kbd>"
    if piece.role == "aside":
        return f'<span class="aside">{text}</span>'
    if piece.marked:
        return f"<mark{sign}>{text}</mark>"
    return f"<span{sign}>{text}</span>" if sign else text


@lru_cache(maxsize=256)  # The same inputs and expected outputs appear on many pages.
def lines(text: str) -> Markup:
    """Return the HTML for a program's text, with signs for its invisible characters."""
    return Markup(
        "".join(f"{''.join(map(_piece, line))}\n" for line in invisible_chars.text_lines(text))
    )


@lru_cache(maxsize=1024)
def diff_row(row: DiffRow) -> Markup:
    """Return one table row of a side-by-side diff."""
    cells = _side(row.expected, row.differs, "expected") + _side(row.actual, row.differs, "actual")
    return Markup(f'<tr class="differs">\n{cells}</tr>' if row.differs else f"<tr>\n{cells}</tr>")


def _side(line: DiffLine | None, differs: bool, name: str) -> str:
    text = ""
    if line and line.spans:
        text = pieces(invisible_chars.diff_line(line, differs))
    elif differs:
        text = f'<span class="aside">({"blank line" if line else "no line"})</span>'
    number = f"{_DIFFERS if differs else ''}{line.number if line else ''}"
    return f'<td class="number {name}">{number}</td>\n<td class="{name}">{text}</td>\n'


def verdict_cells(grade: Grade, page: str) -> Markup:
    """Return a student's verdict cells for the class grid. Failures link to the staff's `page`."""
    cells = []
    for number, case in enumerate(grade.cases, 1):
        verdict, sign = case.verdict, wording.SIGNS[case.verdict]
        if case.rubric is not None and verdict.has_points:
            sign = str(case.score)
        if verdict.needs_explaining:
            target = f"staff/{_text(page)}#{problem_anchor(grade, case.name) or f'case-{number}'}"
            label = f"{_text(case.name)}: {case.label}"
            sign = f'<a href="{target}" aria-label="{label}">{sign}</a>'
        tone = wording.tone(verdict) if case.rubric is None else "quiet"
        cells.append(f'<td class="{tone}" title="{case.label}">{sign}</td>')
    return Markup("\n".join(cells))


def problem_anchor(grade: Grade, case_name: str) -> str:
    """Return the id of the card that says why a case was not built, or "" if it has none."""
    for number, problem in enumerate(grade.build_problems, 1):
        if case_name in problem.cases:
            return "problem" if number == 1 else f"problem-{number}"
    return ""


@cache
def sign(verdict: Verdict) -> Markup:
    """Return the coloured sign of a verdict, which screen readers skip."""
    start = f'<span class="verdict {wording.tone(verdict)}" aria-hidden="true">'
    return Markup(f"{start}{wording.SIGNS[verdict]}</span>")


def case_items(grade: Grade, group: str | None) -> Markup:
    """Return the list items for one group's cases on a submission's page."""
    numbered = ((n, case) for n, case in enumerate(grade.cases, 1) if case.group == group)
    return Markup("\n".join(_case_item(n, case, grade.is_blocked(case)) for n, case in numbered))


def _case_item(number: int, case: CaseResult, is_blocked: bool) -> str:
    name, anchor, outcome = _text(case.name), f' id="case-{number}"', case.label
    if case.verdict.needs_explaining and not is_blocked:  # The case has a card of its own.
        name, anchor = f'<a href="#case-{number}">{name}</a>', ""
    if case.hidden:
        name += ' <span class="tag">hidden</span>'
    if case.time is not None:
        name += (
            f' <span class="usage" title="CPU time and peak memory">{wording.usage(case)}</span>'
        )
    remarks = (f'<span class="remark">{_text(wording.labelled(r))}</span>' for r in case.remarks)
    if case.verdict.has_points:
        outcome += f" · {wording.points_of(case)}"
    middle = f"<span>{name}\n{''.join(remarks)}</span>"
    is_marked = case.rubric is not None and case.verdict.has_points  # A tick would suit 0/5 badly.
    first = _MARKED if is_marked else sign(case.verdict)
    return f'<li{anchor}>{first}\n{middle}\n<span class="points">{outcome}</span></li>'


def _text(text: str) -> str:
    return escape_html(escape(text, keep="\n\t"))
