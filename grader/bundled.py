"""Where the bundled assignments are: inside an installed package, or beside a checkout's."""

from pathlib import Path

DEMO = "bridge-hands"

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "assignments" if (_PACKAGE / "assignments").is_dir() else _PACKAGE.parent
STARTER = _PACKAGE / "starter"  # what `grader init` writes
FOLDERS = (_ROOT / "cases", _ROOT / "reference", STARTER)


def suites() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(_ROOT.glob("cases/*/suite.yaml"))}


def samples(assignment: str) -> Path:
    return _ROOT / "reference" / assignment / "samples"
