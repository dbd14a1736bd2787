"""Jinja, set up for the pages."""

from functools import cache
from pathlib import Path

import jinja2

from grader.core.results import HINTS, Verdict
from grader.core.text import count, escape
from grader.report import invisible_chars, markup, sections, wording
from grader.report.redact import repeat_command
from grader.report.snippets import mistake_entry

TEMPLATES = Path(__file__).parent / "templates"


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_printable,
    )
    made.globals.update(
        Verdict=Verdict,
        invisible_chars=invisible_chars,
        markup=markup,
        wording=wording,
        repeat_command=repeat_command,
        sections=sections,
        mistake_entry=mistake_entry,
        count=count,
        HINTS=HINTS,
    )
    return made


def load_templates() -> None:
    for name in environment().list_templates(["html", "css"]):
        environment().get_template(name)


def _printable(value: object) -> object:
    """Autoescaping deals with markup; this deals with control characters and stray bytes."""
    return escape(value, keep="\n\t") if type(value) is str else value
