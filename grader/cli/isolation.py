"""What the commands keep from programs, and what they say when they cannot."""

from pathlib import Path

from msgspec.structs import replace

from grader.cli.terminal import warn
from grader.errors import UserError
from grader.model import Suite
from grader.pipeline import Machine
from grader.probes import try_isolation
from grader.report import wording
from grader.results import Isolation


def keeping_private(suite: Suite, *paths: Path | None) -> Suite:
    """Earlier reports hold answers too, and by default they lie in `reports`."""
    private = (path.absolute() for path in (*paths, Path("reports")) if path)
    return replace(suite, private=suite.private.union(private))


def announce_isolation(machine: Machine, required: bool = False) -> Isolation:
    isolation = try_isolation(machine.sandbox)
    if isolation.level == "partial":
        warn(f"{wording.exposure(isolation)} See `grader doctor`.")
    elif isolation.level == "none" and required:
        raise UserError(
            "programs cannot be confined on this machine, so they could reach the answers, "
            "your files and the network.",
            "Grade on Linux 5.13 or later. If you trust these programs, or this machine has "
            "nothing to lose, add --no-isolation.",
        )
    return isolation
