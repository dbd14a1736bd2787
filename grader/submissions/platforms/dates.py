"""This module reads the English dates that Brightspace and Moodle write."""

import re
from contextlib import suppress
from datetime import datetime

_MONTHS = "january february march april may june july august september october november december"
_DATE = re.compile(
    r"(?:[a-z]+day, )?(?:([a-z]{3,})\.? (\d\d?)|(\d\d?) ([a-z]{3,})\.?),? (\d{4}),? "
    r"(\d\d?)[:_.]?(\d\d)(?: ?([ap])\.?m\.?)?"
)


def parse_time(text: str) -> datetime | None:
    """Parse an English date and time, in which "110 PM" is ten past one."""
    if match := _DATE.fullmatch(" ".join(text.lower().split())):
        month, day = match[1] or match[4], match[2] or match[3]
        year, hour, minute = map(int, match.group(5, 6, 7))
        hour = hour % 12 + 12 * (match[8] == "p") if match[8] else hour
        is_named = [name.startswith(month) for name in _MONTHS.split()]
        with suppress(ValueError):
            return datetime(year, is_named.index(True) + 1, int(day), hour, minute)
    return None
