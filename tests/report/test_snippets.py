"""This module tests that a case which the grader offers for pasting loads as it was meant."""

import json
import re

from harness import Workspace
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.report.snippets import case_entry


@given(st.text(" \t\n#:-'\"\\aé0\x1b", max_size=12))
def test_a_pasted_case_has_the_input_that_was_found(tmp_path_factory, text):
    stdin = text.encode() + b"\n" if not re.fullmatch(r"\w+", text) else text.encode()
    work = Workspace(tmp_path_factory.getbasetemp() / "pasted")
    work.write({"a.pl": ""}, "hw")
    keys = {"args": ["010", text], "hidden": True, "exit": "any", "limits": {"time": "5s"}}
    keys |= {"compare": {"mode": "contains", "tolerance": 1e-9}, "generate": {"program": "a.pl"}}
    (origin,) = work.load(json.dumps({"reference": "a.pl", "cases": [keys]})).cases
    (case,) = work.load(
        f"reference: a.pl\ncases:\n{case_entry(origin.generate, stdin, 'no')}\n"
    ).cases
    assert case == replace(origin, name="no", stdin=stdin, generate=None, location=case.location)
