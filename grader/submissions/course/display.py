"""This module tells from a column's heading whether it takes points, percentages or neither."""

import re
from typing import NamedTuple

from grader.core.submission import Platform
from grader.core.text import quote

# Blackboard translates the names of its displays, and a course may add its own.
_POINTS = re.compile(r"(?i)|score|marks?|(?:p[ou]i?nk?t|poäng|poeng|puan)\w*|分数|分數|スコア|점수")
_PERCENT = re.compile(r"(?i)%|p(?:er|our|or|ro)[cz]ent\w*|yüzde|百分比|パーセン\w+|백분율")
_BLACKBOARD = re.compile(r"\[[^\[\]]*?:([^\[\]0-9]*)[0-9][0-9.,]*([^\[\]]*)\]\s*\|[0-9]+$")
_BRIGHTSPACE = re.compile(r"(?i)(\w+ \w+)\s*(?:<.*>)?$")
_WEIGHT = re.compile(r"[(\[][^()\[\]]*[0-9]\s*(?:%|percent)[)\]]$")  # as in "Lab 1 (10 %)"
_PLAIN = re.compile(r"(?i)(?:^| |[(\[])(%|percent(?:age)?|(?<=\()letter)[)\]]?$")


class Display(NamedTuple):
    """A `Display` is the form in which a column holds its grades."""

    is_percentage: bool = False
    refusal: tuple[str, str] | None = None  # the cause and the fix, if it cannot take a number


def read_display(heading: str, platform: Platform | None) -> Display:
    """Return the display that a column's heading names. If it names none, that is points."""
    if platform is Platform.BLACKBOARD and (match := _BLACKBOARD.search(heading)):
        if match[1].strip():  # as in "up to 30"
            cause = "Blackboard calculates this column from others, so it cannot take grades."
            return Display(refusal=(cause, "Add --column, with the assignment's own column."))
        fix = (
            "In Blackboard, set the column's display to Score or Percentage, and download it "
            "again. If the word in this heading means one of those, replace it with the English."
        )
        return _named(match[2].strip(), fix)
    if platform is Platform.BRIGHTSPACE and (match := _BRIGHTSPACE.search(heading)):
        fix = "In Brightspace, use a numeric grade item, and export it as Points grade."
        return Display() if match[1].casefold() == "points grade" else _named(match[1], fix)
    if platform is None and not _WEIGHT.search(heading) and (match := _PLAIN.search(heading)):
        return _named(match[1], "Export or add a column for points.")
    return Display()


def _named(name: str, fix: str) -> Display:
    if _POINTS.fullmatch(name) or _PERCENT.fullmatch(name):
        return Display(is_percentage=bool(_PERCENT.fullmatch(name)))
    cause = f"the column holds grades as {quote(name)}, not as points or percentages."
    return Display(refusal=(cause, fix))
