"""Jinja, set up for the pages."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from grader.core.results import HINTS, Verdict
from grader.core.text import count, escape
from grader.report import invisible_chars, markup, sections, wording
from grader.report.redact import repeat_command
from grader.report.snippets import mistake_entry

TEMPLATES = Path(__file__).parent / "templates"


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiling takes as long as grading ten programs, so it is kept where Python keeps its own."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not another version of itself or of its settings.
        made_by = f"{jinja2.__version__}-{os.stat(__file__).st_mtime_ns}"
        super().__init__(str(Path(__file__).parent / "__pycache__"), f"%s.{made_by}.jinja")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # Whatever is wrong with it, it can be made again.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        bytecode_cache=_Compiled(),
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
