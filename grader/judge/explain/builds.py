"""This module finds the first error in the log of a failed build.

Later errors often follow from the first one, and warnings can hide it.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.core.languages.model import Symptoms
from grader.core.text import cut_short
from grader.judge.explain.locations import student_location, student_locations, truncate_lines

_SEARCHED = 500_000  # characters
_MENTION = r"^(?:In file included from +| +from +)?(?P<file>[^\s:][^:\n]*):(?P<line>\d+)[:,]"
# Before an error, GCC names the function and the chain of headers that lead to it.
_PREAMBLE = re.compile(
    r"(?:^(?:.*: [Ii]n .*|.*: +required .*|In file included .*| +from .*)\n)*\Z", re.M
)


def first_error(log: str, symptoms: Symptoms, sources: Sequence[Path]) -> tuple[str, str]:
    """Return a phrase that names the first error, and the log with that error moved to the top.

    The phrase ends a sentence, as in " at main.c, line 7: expected a semicolon". It is empty if no
    error is recognised.
    """
    head = truncate_lines(log[:_SEARCHED])
    matches = (re.search(pattern, head, re.MULTILINE) for pattern in symptoms.build_error)
    error = min(filter(None, matches), key=re.Match.start, default=None)
    if error is None:
        return "", log
    start = head.rfind("\n", 0, error.start()) + 1
    preceding = head[max(0, start - 2000) : start]
    preamble = _PREAMBLE.search(preceding)
    start -= len(preamble[0]) if preamble else 0
    parts = error.groupdict()
    location = ""
    if parts.get("file"):
        mentions = list(student_locations(_MENTION, head[start : error.start()], sources))
        location = student_location(parts["file"], parts["line"], sources)
        if not location and mentions:  # The error is in a header that the student included.
            location = mentions[-1]
        location = location or f"{parts['file']}, line {parts['line']}"
    text = cut_short(parts["text"].strip().rstrip("."), 160)
    lines_before = head.count("\n", 0, start)
    if re.search(r"\bwarning\b", head[:start], re.IGNORECASE):
        *warnings, from_error = log.split("\n", lines_before)
        log = "\n".join(
            [from_error.rstrip("\n"), "", "Before that, the build said:", *warnings, ""]
        )
    return f" at {location}: {text}" if location else f": {text}", log
