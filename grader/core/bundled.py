"""This module finds the bundled assignments, inside an installed package or in a checkout."""

from pathlib import Path

from grader.core.errors import UserError
from grader.core.package import PACKAGE_ROOT

DEMO = "bridge-hands"
DEMO_CLASS = "temperatures"  # Its samples are like a real class, with shared mistakes and a copy.

_ROOT = (
    PACKAGE_ROOT / "assignments" if (PACKAGE_ROOT / "assignments").is_dir() else PACKAGE_ROOT.parent
)
STARTER = PACKAGE_ROOT / "starter"  # what `grader init` writes
FOLDERS = (_ROOT / "cases", _ROOT / "reference", STARTER)


def suites() -> dict[str, Path]:
    """Return the suite file of each bundled assignment, by the assignment's name."""
    return {path.parent.name: path for path in sorted(_ROOT.glob("cases/*/suite.yaml"))}


def require_samples() -> None:
    """Raise `UserError` if this copy of the grader has no sample assignments.

    The copy in a student pack has none, since a course may set them as its tasks.
    """
    if not STARTER.is_dir():
        cause = "this copy of grader came with a student pack, and has no sample assignments."
        raise UserError(cause, "Use grader check, or install grader from its source.")


def samples(assignment: str) -> Path:
    """Return the folder of a bundled assignment's sample submissions."""
    return _ROOT / "reference" / assignment / "samples"
