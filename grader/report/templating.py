"""This module sets up Jinja for the HTML pages."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from grader.core.findings import HINTS
from grader.core.results import Verdict
from grader.core.text import count, escape, size
from grader.report import invisible_chars, markup, sections, wording
from grader.report.priority import code_at
from grader.report.redact import repeat_command
from grader.report.snippets import mistake_entry

TEMPLATES = Path(__file__).parent / "templates"


@cache
def environment() -> jinja2.Environment:
    """Return the Jinja environment that all pages share."""
    env = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_printable,
    )
    env.globals.update(
        Verdict=Verdict,
        invisible_chars=invisible_chars,
        markup=markup,
        wording=wording,
        repeat_command=repeat_command,
        sections=sections,
        code_at=code_at,
        mistake_entry=mistake_entry,
        count=count,
        size=size,
        HINTS=HINTS,
    )
    return env


class Script(NamedTuple):
    """A `Script` is a page's own code, with the source by which the page's policy allows it."""

    text: Markup
    source: str


def inline_script(*names: str) -> Script:
    """Return these files of the templates' folder as one script."""
    text = "".join((TEMPLATES / name).read_text("utf-8") for name in names)
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Script(Markup(text), f"sha256-{digest}")


def _printable(value: object) -> object:
    """Escape control characters and invalid bytes. Jinja's autoescaping handles only markup."""
    return escape(value, keep="\n\t") if type(value) is str else value
