"""This module defines advice: what the grader says about lines of the student's own code."""

from enum import StrEnum, auto

from msgspec import Struct


class AdviceKind(StrEnum):
    """These are the ways in which a line is found. results.json stores their names."""

    SUSPECT_LINE = auto()
    SLIP = auto()
    COMPILER_WARNING = auto()
    UNSET_VARIABLE = auto()
    ENDLESS_LOOP = auto()
    CRASH = auto()
    PRINTED_TEXT = auto()


class Advice(Struct, frozen=True):
    """`Advice` is one remark on one line. Its text is raw, so each report must escape it."""

    kind: str
    file: str  # A notebook's cell is named as in "hw1.ipynb, cell 3".
    line: int
    message: str
    program: str = ""
    cases: tuple[str, ...] = ()  # the failed visible cases that it seems to explain
    replaces: str = ""  # a pattern for the findings of those cases that would mislead

    @property
    def location(self) -> str:
        """Return the place as messages name it, such as "main.c, line 7"."""
        return f"{self.file}, line {self.line}"
