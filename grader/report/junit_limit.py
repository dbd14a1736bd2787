"""Cutting the texts of a JUnit report down until the whole fits in a number of bytes."""

from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element

_CUT = "…"
_ADVICE = "\n[Shortened to fit this file's limit. The student's page has it all.]"
_IN_TEXT = {"&": 4, "<": 3, ">": 3}  # the further bytes that XML takes for each
_IN_ATTRIBUTE = _IN_TEXT | {'"': 5, "\n": 4, "\r": 4, "\t": 4}


def allowance(suites: Iterable[Element], excess: int) -> int:
    """The bytes that each case may keep, so that only the longest are cut. It may be none."""
    weights = Counter(
        _weight(each.get("message", ""), _IN_ATTRIBUTE) + _weight(each.text or "", _IN_TEXT)
        for suite in suites
        for each in suite.iterfind("testcase/*")
    )
    low, high = 0, max(weights, default=0)
    while low < high:
        middle = (low + high + 1) // 2
        saved = sum((weight - middle) * n for weight, n in weights.items() if weight > middle)
        low, high = (middle, high) if saved >= excess else (low, middle - 1)
    return low


def shorten(suite: Element, room: int) -> None:
    """The message comes first, since that is what a pipeline's page lists."""
    for each in suite.iterfind("testcase/*"):
        if message := each.get("message", ""):
            each.set("message", message := _within(message, room, _IN_ATTRIBUTE, _CUT))
        left = room - _weight(message, _IN_ATTRIBUTE)
        mark = _CUT + _ADVICE * (left > 3 * len(_ADVICE))
        each.text = _within(each.text or "", left, _IN_TEXT, mark)


def _within(text: str, room: int, escapes: dict[str, int], mark: str) -> str:
    if _weight(text, escapes) <= room:
        return text
    if (room := room - _weight(mark, escapes)) <= 0:
        return ""
    text = text[:room]
    while (weight := _weight(text, escapes)) > room:
        text = text[: len(text) * room // weight]
    return text + mark


def _weight(text: str, escapes: dict[str, int]) -> int:
    return len(text.encode()) + sum(text.count(each) * more for each, more in escapes.items())
