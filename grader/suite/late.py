"""This module reads the `late` key: a deadline, and what each day after it costs."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo

from grader.core.errors import FileLocation, suggest
from grader.core.model import Late, Penalty
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.suite.schema import LateSpec

_DUE = re.compile(
    r"(20[0-9]{2}-[0-9]{2}-[0-9]{2})(?:[T ] *([0-9]{1,2}:[0-9]{2})(:[0-9]{2})?)?"
    r" *(Z|[-+][0-9]{2}:?[0-9]{2})?"
)
_PENALTY = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?|\.[0-9]+) *(%|points?)?")


def read_late(spec: LateSpec | None, node: Node) -> Late | None:
    """Return the suite's late policy, or None if it has none."""
    if spec is None:
        return None
    due = _read_deadline(spec.due, node.at("due"))
    if spec.timezone is not None:
        zone = _read_zone(spec.timezone, node.at("timezone"))
        due = due.astimezone(zone) if due.tzinfo else due.replace(tzinfo=zone)
    at_most = None if spec.at_most is None else _read_penalty(spec.at_most, node.at("at_most"))
    location = FileLocation(node.source.path, node.at("due").line)
    return Late(
        due=due,
        per_day=_read_penalty(spec.per_day, node.at("per_day")),
        at_most=at_most,
        location=location,
    )


def _read_deadline(text: str, node: Node) -> datetime:
    """Return the last instant of the day, minute or second that the text names."""
    if match := _DUE.fullmatch(text.strip()):
        time = f"{(match[2] or '23:59').zfill(5)}{match[3] or ':59'}.999999"
        with suppress(ValueError):
            return datetime.fromisoformat(f"{match[1]}T{time}{match[4] or ''}")
    cause = f"{quote(text)} is not a deadline." if text else "late needs a deadline."
    raise node.error(cause, "Write year, month, day and a 24-hour time: due: 2026-03-04 23:59.")


def _read_zone(name: str, node: Node) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    if not (zones := available_timezones()):  # Windows has none, and a student pack adds none.
        raise ModuleNotFoundError(name="tzdata")
    fix = suggest(name, sorted(zones))
    if not fix.startswith("Did you mean"):
        fix = "Name a region and a city, such as America/Chicago or Europe/Berlin, or write UTC."
    raise node.error(f"unknown time zone {quote(name)}.", fix)


def _read_penalty(text: str, node: Node) -> Penalty:
    match = _PENALTY.fullmatch(text.strip())
    if not match or (match[2] == "%" and float(match[1]) > 100):
        fix = "Write the points that are lost, such as 2, or a share of the maximum, such as 10%."
        raise node.error(f"{quote(text)} is not a penalty.", fix)
    return Penalty(float(match[1]), is_percentage=match[2] == "%")
