"""This module defines the exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    """A `Status` is a command's exit status. Users' scripts rely on these numbers."""

    OK = 0
    FAILED = 1  # A case failed, or the suite has a flaw.
    USAGE_ERROR = 2  # The command line or an input file is wrong.
    INCOMPLETE = 3  # A fault that is not a student's left a grade incomplete.
    INTERRUPTED = 130  # 128 + SIGINT: the user pressed Ctrl-C.
