"""The exit statuses that scripts rely on."""

from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FAILED = 1
    WRONG_CALL = 2
    INCOMPLETE = 3
