"""This module runs a suite's regular expressions with a time limit, so no output can hang them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from grader.core.errors import GraderFault
from grader.core.yaml_reader.nodes import Node

if TYPE_CHECKING:  # `regex` is slow to load, and most suites do not need it.
    import regex

_SECONDS = 10


def compiled(pattern: str, ignore_case: bool = False) -> "regex.Pattern[str]":
    """Compile a suite's pattern. In it, `^` and `$` match at the start and end of each line."""
    import regex

    return regex.compile(pattern, regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0))


def _syntax_error(pattern: str) -> str:
    import regex

    try:
        compiled(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        return str(error) or type(error).__name__
    return ""


def overlapping(pattern: str, text: str, ignore_case: bool = False) -> "Iterator[regex.Match[str]]":
    """Return all matches, including overlapping ones.

    There is no time limit, so use this only for patterns that the grader builds itself.
    """
    import regex

    flags = regex.IGNORECASE | regex.FULLCASE if ignore_case else 0
    return regex.finditer(pattern, text, flags, overlapped=True)


def end_of_match(pattern: str, text: str, ignore_case: bool) -> int | None:
    """Return the offset at which the first match ends, or None if there is no match."""
    with _reporting_timeout():
        match = compiled(pattern, ignore_case).search(text, timeout=_SECONDS)
    return match.end() if match else None


def remove(pattern: str, text: str, ignore_case: bool) -> str:
    """Return the text with every match of the pattern removed."""
    with _reporting_timeout():
        return compiled(pattern, ignore_case).sub("", text, timeout=_SECONDS)


@contextmanager
def _reporting_timeout() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise GraderFault(
            f"A pattern in the suite took more than {_SECONDS} seconds on this output. "
            "Make it simpler: repeats inside repeats, as in (a+)+, are the usual cause."
        ) from None


def check_pattern(pattern: str, node: Node) -> None:
    """Raise an error that points at `node` if the pattern is not a valid regular expression."""
    if problem := _syntax_error(pattern):
        raise node.error(
            f"this is not a valid regular expression: {problem}.",
            "To match one of the characters ( ) [ ] { } * + ? . itself, put a backslash before it.",
        )
