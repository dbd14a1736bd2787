"""A suite's regular expressions, which a student's output must not be able to hang."""

from collections.abc import Iterator
from contextlib import contextmanager

import regex

from grader.errors import GraderFault

_SECONDS = 10


def compiled(pattern: str, ignore_case: bool = False) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0))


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
