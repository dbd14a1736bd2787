"""A suite's regular expressions, which a student's output must not be able to hang."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from grader.core.errors import GraderFault
from grader.core.yaml_reader.nodes import Node

if TYPE_CHECKING:  # It is slow to load, and most suites have no use for it.
    import regex

_SECONDS = 10


def compiled(pattern: str, ignore_case: bool = False) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern, regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0))


def flaw_in(pattern: str) -> str:
    import regex

    try:
        compiled(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        return str(error) or type(error).__name__
    return ""


def overlapping(shape: str, text: str, ignore_case: bool = False) -> "Iterator[regex.Match[str]]":
    """For a pattern of our own making, which needs no time limit."""
    import regex

    flags = regex.IGNORECASE | regex.FULLCASE if ignore_case else 0
    return regex.finditer(shape, text, flags, overlapped=True)


def end_of_match(pattern: str, text: str, ignore_case: bool) -> int | None:
    with _on_time():
        match = compiled(pattern, ignore_case).search(text, timeout=_SECONDS)
    return match.end() if match else None


def remove(pattern: str, text: str, ignore_case: bool) -> str:
    with _on_time():
        return compiled(pattern, ignore_case).sub("", text, timeout=_SECONDS)


@contextmanager
def _on_time() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise GraderFault(
            f"A pattern in the suite took more than {_SECONDS} seconds on this output. "
            "Make it simpler: repeats inside repeats, as in (a+)+, are the usual cause."
        ) from None


def check_pattern(pattern: str, node: Node) -> None:
    if flaw := flaw_in(pattern):
        raise node.error(
            f"this is not a valid regular expression: {flaw}.",
            "Put a backslash before each of ( ) [ ] { } * + ? . that stands for itself.",
        )
