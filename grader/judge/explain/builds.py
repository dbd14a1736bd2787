"""The first error of a failed build: later ones often follow from it, and warnings bury it."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.core.languages.model import Symptoms
from grader.core.text import cut_short
from grader.judge.explain.locations import short_lines, student_location, student_locations

_SEARCHED = 500_000  # characters
_MENTION = r"^(?:In file included from +| +from +)?(?P<file>[^\s:][^:\n]*):(?P<line>\d+)[:,]"
# GCC says in which function, and through which headers, before it gives the error.
_PREAMBLE = re.compile(
    r"(?:^(?:.*: [Ii]n .*|.*: +required .*|In file included .*| +from .*)\n)*\Z", re.M
)


def first_error(log: str, symptoms: Symptoms, sources: Sequence[Path]) -> tuple[str, str]:
    """The end of a sentence that names the error, and the log with that error at its top."""
    head = short_lines(log[:_SEARCHED])
    found = (re.search(pattern, head, re.MULTILINE) for pattern in symptoms.build_error)
    error = min(filter(None, found), key=re.Match.start, default=None)
    if error is None:
        return "", log
    start = head.rfind("\n", 0, error.start()) + 1
    near = head[max(0, start - 2000) : start]
    preamble = _PREAMBLE.search(near)
    start -= len(preamble[0]) if preamble else 0
    parts = error.groupdict()
    location = ""
    if parts.get("file"):
        mentions = list(student_locations(_MENTION, head[start : error.start()], sources))
        location = student_location(parts["file"], parts["line"], sources) or "".join(mentions[-1:])
        location = location or f"{parts['file']}, line {parts['line']}"
    text = cut_short(parts["text"].strip().rstrip("."), 160)
    before = head.count("\n", 0, start)
    if re.search(r"\bwarning\b", head[:start], re.IGNORECASE):
        *warnings, rest = log.split("\n", before)
        log = "\n".join([rest.rstrip("\n"), "", "Before that, the build said:", *warnings, ""])
    return f" at {location}: {text}" if location else f": {text}", log
