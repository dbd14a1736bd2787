"""Findings about a wrong output."""

import re

from grader.compare import Difference
from grader.compare.equality import Equality
from grader.compare.mode import SPACE, Unit
from grader.explain.presentation import contrast, explain_presentation
from grader.results import Finding
from grader.text import line_number, quote

_PROMPT = re.compile(r"[^\n]{0,200}?[^\W\d][^\n]{0,200}?[?:>] *")


def explain_difference(difference: Difference, stream: str) -> list[Finding]:
    findings = _explain(difference)
    if stream == "output":
        return findings
    return [Finding(each.kind, f"In the {stream}: {each.message}") for each in findings]


def _explain(difference: Difference) -> list[Finding]:
    expected, actual = difference.expected, difference.actual
    wanted, found, _ = difference.mismatch
    if not actual.strip(SPACE) and expected.strip(SPACE):
        return [Finding("no_output", "The program printed nothing.")]
    if not expected.strip(SPACE) and actual.strip(SPACE):
        message = f"Nothing should be printed, but you print {_next_line(actual, 0)}."
        return [Finding("extra_lines", message)]
    if findings := explain_presentation(difference):
        return findings
    if wanted and found:
        return _explain_pair(difference, wanted, found)
    if wanted:
        line = line_number(expected, wanted.start)
        message = f"Your output lacks {_next_line(expected, wanted.start)} (expected line {line})."
        return [Finding("missing_lines", message)]
    if found:
        line = line_number(actual, found.start)
        message = f"From line {line}, you print more than is expected: "
        return [Finding("extra_lines", f"{message}{_next_line(actual, found.start)}.")]
    lack = "matches the pattern" if difference.mode.takes_pattern else "reads"
    return [Finding("wrong_value", f"No part of your output {lack} {quote(expected.rstrip())}.")]


def _next_line(text: str, start: int) -> str:
    return quote(text[start : start + 10_000].lstrip(SPACE).partition("\n")[0].rstrip(SPACE))


def _explain_pair(difference: Difference, wanted: Unit, found: Unit) -> list[Finding]:
    where = f"line {line_number(difference.actual, found.start)}"
    expected, actual = wanted.key.removesuffix("\n"), found.key.removesuffix("\n")
    if expected == actual:
        must = "must" if wanted.key.endswith("\n") else "must not"
        return [Finding("final_newline", f"{where.capitalize()} {must} end with a newline.")]
    findings = []
    prompt = _PROMPT.match(actual)
    # Only where the expected line has no such punctuation can it be told from a wrong label.
    is_distinct = difference.mode.lines and expected and not re.search("[?:>]", expected)
    if is_distinct and prompt and prompt[0].isprintable():
        rest = actual[prompt.end() :]
        is_right = Equality(difference.comparison).same(expected, rest)
        if is_right or (rest and len(rest.split()) == len(expected.split())):
            extra = quote(prompt[0].rstrip())
            message = f"On {where}, {extra} is not part of the expected output. Is it a prompt?"
            findings.append(Finding("extra_text", message))
            if is_right:
                return findings
            actual = rest
    return [*findings, Finding("wrong_value", f"On {where}, {contrast(expected, actual)}.")]
