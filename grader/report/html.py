"""The HTML pages. Each is one file that loads nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader.report import exhibits, statistics, visible, wording
from grader.report.priority import first_to_mend, ways_in_order
from grader.report.snippets import mistake_entry
from grader.report.view import repeat_command
from grader.results import HINTS, Grade, Results, Verdict
from grader.text import count, escape

_TEMPLATES = Path(__file__).parent / "templates"
_MOST_EXAMPLES = 30  # Beyond these, the members' own pages have them.


def submission_page(results: Results, grade: Grade, student_link: str = "") -> str:
    """With `student_link`, the page is the staff's, and leads to the one to hand back."""
    template = _environment().get_template("submission.html")
    ways = [] if grade.problem else ways_in_order(grade)
    advice = first_to_mend(grade) if len(ways) > 1 and not student_link else None
    return template.render(
        results=results, grade=grade, ways=ways, advice=advice, student_link=student_link
    )


def class_page(results: Results, pages: Sequence[str]) -> str:
    script = (_TEMPLATES / "grid.js").read_text("utf-8")
    template = _environment().get_template("class.html")
    return template.render(
        results=results,
        rows=list(zip(results.grades, pages, strict=True)),
        page_of={grade.id: page for grade, page in zip(results.grades, pages, strict=True)},
        summary=statistics.summary(results.grades),
        histogram=statistics.histogram(results.grades),
        pass_rates=statistics.pass_rates(results.grades),
        most_examples=_MOST_EXAMPLES,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_printable,
    )
    environment.globals.update(
        Verdict=Verdict,
        visible=visible,
        wording=wording,
        repeat_command=repeat_command,
        exhibits=exhibits,
        mistake_entry=mistake_entry,
        count=count,
        HINTS=HINTS,
    )
    return environment


def _printable(value: object) -> object:
    """Autoescaping deals with markup; this deals with control characters and stray bytes."""
    return escape(value, keep="\n\t") if type(value) is str else value
