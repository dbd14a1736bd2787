"""This module defines findings: the sentences that tell a student why a case failed."""

from enum import StrEnum, auto

from msgspec import Struct


class FindingKind(StrEnum):
    """These are the kinds of finding that any case can get. results.json stores their names."""

    # The output is wrong.
    NO_OUTPUT = auto()
    WRONG_STREAM = auto()
    LINE_ORDER = auto()
    WORD_ORDER = auto()
    SUBSTITUTION = auto()
    INVISIBLE_BYTES = auto()
    EXTRA_TEXT = auto()
    MISSING_LINES = auto()
    EXTRA_LINES = auto()
    MISSING_TEXT = auto()
    LINE_BREAKS = auto()
    SPELLING = auto()
    NUMBER_FORMAT = auto()
    LETTER_CASE = auto()
    SPACING = auto()
    TRAILING_SPACE = auto()
    BLANK_LINES = auto()
    LINE_ENDINGS = auto()
    FINAL_NEWLINE = auto()
    WRONG_VALUE = auto()
    MISSING_FILE = auto()
    # A check of the code itself found nothing that the student wrote.
    NO_CODE = auto()
    # The program ended badly.
    CRASH = auto()
    UNDEFINED_BEHAVIOUR = auto()
    MEMORY_ERROR = auto()
    MEMORY_LEAK = auto()
    UNSTABLE_OUTPUT = auto()
    TIMEOUT = auto()
    MEMORY_LIMIT = auto()
    OUTPUT_LIMIT = auto()
    DISK_LIMIT = auto()
    PROCESS_LIMIT = auto()
    WAITING_FOR_INPUT = auto()
    END_OF_INPUT = auto()
    LOST_OUTPUT = auto()
    CONFINED = auto()
    LEFT_RUNNING = auto()
    # The message comes from the suite, from one of its programs, or from a marker.
    KNOWN_MISTAKE = auto()
    HINT = auto()
    CHECKER_MESSAGE = auto()
    JUDGE_MESSAGE = auto()
    PARTIAL_CREDIT = auto()
    ALL_OR_NOTHING = auto()
    RUBRIC_ITEM = auto()
    # The case was not run, or not graded.
    BUILD_FAILED = auto()
    SKIPPED = auto()
    ERROR = auto()
    UNMARKED = auto()


HINTS = (FindingKind.KNOWN_MISTAKE, FindingKind.HINT)
FOR_STAFF = FindingKind.JUDGE_MESSAGE


class Finding(Struct, frozen=True):
    """A `Finding` is one statement about a case's result, such as why it failed."""

    kind: str  # a FindingKind, or one that a kind of case defines for itself
    message: str
    summary: str = ""  # the cause in a few words, without a location; empty if it is unknown
    location: str = ""  # the file and line at fault
    line: int = 0  # the line of the output that it is about
