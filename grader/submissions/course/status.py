"""This module reads what a gradebook says about each submission: how late, and whether a draft.

Moodle joins the parts of a status with " - ", as in "Submitted for grading - 2 days 3 hours late -
Graded". It counts lateness from the student's own deadline, so an extension is already applied.
"""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.core.submission import Platform
from grader.submissions.course.layouts import Layout
from grader.submissions.course.table import Row
from grader.submissions.platforms.dates import parse_time

_SEPARATOR = re.compile(r"\s[-\N{EN DASH}\N{EM DASH}](?!\S)")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = re.compile(rf"([0-9]{{1,3}}) ({'|'.join(_SECONDS)})[a-z]* ")
_LATE = re.compile(rf"(?:{_AMOUNT.pattern})+late")
# In any language, only a length of time has a number but no year.
_MAY_BE_LATE = re.compile(r"(?!.*\d{4}|.* early$).*(?:\d|\blate$)")
# In each translation that was checked, only a draft's state has brackets.
_DRAFT = re.compile(r"[(\N{FULLWIDTH LEFT PARENTHESIS}]")


class Status(NamedTuple):
    """A `Status` is what one row of a gradebook says about the student's submission."""

    unsubmitted: str = ""  # the platform's words, if it does not count the work as handed in
    is_late: bool = False
    late_by: timedelta | None = None  # None if it is not known
    submitted: datetime | None = None


def read_status(row: Row, layout: Layout, grade: str) -> Status:
    """Return the status in a row whose cell for the grade holds `grade`."""
    if layout.platform is Platform.BLACKBOARD and grade.casefold().startswith("in progress"):
        return Status(unsubmitted=grade)
    submitted = parse_time(row[layout.submitted])
    if not row[layout.status]:
        return Status(submitted=submitted)
    state, *parts = (part.strip() for part in _SEPARATOR.split(row[layout.status]))
    lateness = next(filter(_MAY_BE_LATE.match, (*parts, state)), "")
    is_draft = bool(_DRAFT.search(state))
    if layout.is_translated:
        return Status(state if is_draft else "", is_late=bool(lateness))
    if not (is_draft or state.casefold().startswith("submitted")):
        return Status(state)  # The files are not those that the worksheet describes.
    seconds = sum(int(number) * _SECONDS[unit] for number, unit in _AMOUNT.findall(lateness))
    late_by = timedelta(seconds=seconds) if _LATE.fullmatch(lateness) or not lateness else None
    return Status(state if is_draft else "", bool(lateness), late_by, submitted)
