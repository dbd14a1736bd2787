"""This module words what the memory check found: a wrong use of memory, or leaks."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from grader.core.findings import Finding, FindingKind
from grader.core.text import count
from grader.judge.explain.locations import student_locations, truncate_lines
from grader.judge.explain.sanitizers import SanitizerReport, read_reports

FINISHED = "\n==memcheck: finished\n"  # This and the next two are printed by leaks.c.
_LEAK = re.compile(r"^==memcheck: leak of (\d+)\n((?: at .*\n)*)", re.MULTILINE)
_FRAME = r"^ at (?P<file>.+):(?P<line>\d+)$"
_MOST_LEAKS = 3
_GIVEN = "in code that you were given"


def memory_findings(stderr: str, sources: Sequence[Path]) -> list[Finding]:
    """Return the first wrong use of memory that a checked run reports, or else its leaks."""
    reports = read_reports(stderr, sources, with_unplaced=True)
    # A stack overflow may come from the check's own larger frames.
    if reports := [each for each in reports if each.description and not each.is_stack_overflow]:
        return [_misuse([each for each in reports if each.location == reports[0].location])]
    leaked = Counter[str]()
    for amount, trace in _LEAK.findall(stderr):
        leaked[next(student_locations(_FRAME, truncate_lines(trace), sources), "")] += int(amount)
    return [_leak(location, amount) for location, amount in leaked.most_common(_MOST_LEAKS)]


def _misuse(reports: list[SanitizerReport]) -> Finding:
    """Word the reports about one line. One may give the index, and the next say what was done."""
    report = reports[-1] if "outside" in reports[-1].description else reports[0]
    where = f"At {report.location}," if report.location else f"{_GIVEN.capitalize()},"
    message = f"{where} the program {report.description}."
    if reports[0].description != report.description:
        message += f" It {reports[0].description}."
    if report.freed_at:
        message += f" That memory was freed at {report.freed_at}."
    message += " The output is right only by luck."
    return Finding(FindingKind.MEMORY_ERROR, message, report.summary, report.location)


def _leak(location: str, amount: int) -> Finding:
    where, verb = f"at {location}" if location else _GIVEN, "is" if amount == 1 else "are"
    message = f"{count(amount, 'byte')} allocated {where} {verb} never freed."
    return Finding(FindingKind.MEMORY_LEAK, message, "memory that is never freed", location)
