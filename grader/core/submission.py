"""This module defines a submission: whose work it is, and where it came from."""

from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path

from msgspec import Struct


class Platform(StrEnum):
    """These are the course platforms whose downloads the grader recognises."""

    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"
    GIT = "git"


class Part(Struct, frozen=True):
    """A part is one of the files or folders that a platform's download has for a student."""

    source: Path
    name: str  # in the submission; empty for a folder that holds it


class Submission(Struct, frozen=True):
    """A submission says whose work this is and where it lies. Nothing is copied yet."""

    id: str
    name: str
    path: Path
    origin: str  # the path as a person would type it; `path` may lie in a scratch folder
    notes: tuple[str, ...] = ()
    leave_out: tuple[Path, ...] = ()  # files that lie inside it but are not the student's
    fault: str = ""  # why it cannot be graded, through no fault of the student's
    refusal: str = ""  # why it is not even looked at
    parts: tuple[Part, ...] = ()  # from a platform's download; `path` is then the first
    aliases: tuple[str, ...] = ()  # further ids of the student's
    submitted: datetime | None = None  # with no zone, it is the course's local time
    is_marked_late: bool = False
    late_by: timedelta | None = None  # as the platform counts it, from the student's own deadline
    is_from_platform: bool = False

    @property
    def sources(self) -> tuple[Path, ...]:
        """Return the files and folders that make up the submission."""
        return tuple(part.source for part in self.parts) or (self.path,)
