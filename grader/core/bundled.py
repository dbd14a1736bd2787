"""Where the bundled assignments are: inside an installed package, or beside a checkout's."""

from pathlib import Path

from grader.core.errors import UserError
from grader.core.package import PACKAGE_ROOT

DEMO = "bridge-hands"

_ROOT = (
    PACKAGE_ROOT / "assignments" if (PACKAGE_ROOT / "assignments").is_dir() else PACKAGE_ROOT.parent
)
STARTER = PACKAGE_ROOT / "starter"  # what `grader init` writes
FOLDERS = (_ROOT / "cases", _ROOT / "reference", STARTER)


def suites() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(_ROOT.glob("cases/*/suite.yaml"))}


def require_samples() -> None:
    """The copy in a student pack has none, since a course may set them as its tasks."""
    if not STARTER.is_dir():
        cause = "this copy of grader came with a student pack, and has no sample assignments."
        raise UserError(cause, "Use grader check, or install grader from its source.")


def samples(assignment: str) -> Path:
    return _ROOT / "reference" / assignment / "samples"
