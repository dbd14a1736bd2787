"""This module writes YAML for an instructor to paste into a suite."""

import json
import textwrap

from grader.core.class_results import Cause
from grader.core.encoding import decode
from grader.core.model import Generation
from grader.core.yaml_writer import NoFinalNewline, as_yaml
from grader.suite.programs import UNWRITTEN_HINT


def _item(keys: dict[str, object]) -> str:
    return textwrap.indent(as_yaml([keys]), "  ").rstrip("\n")


def mistake_entry(cause: Cause) -> str:
    """Return an entry for `mistakes:` that matches this cause, with a placeholder hint.

    The cause's summary is not used as the hint, because it may quote a hidden case.
    """
    return _item({"program": cause.program, "hint": UNWRITTEN_HINT})


def case_entry(generated: Generation, stdin: bytes, name: str) -> str:
    """Return an entry for `cases:` with this input. The reference solution supplies the output."""
    text = decode(stdin)
    given = text if text.endswith("\n") or not text else NoFinalNewline(text)
    return _item({"name": name, **json.loads(generated.other_keys), "stdin": given})
