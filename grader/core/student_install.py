"""This module knows about the copy of the grader that a pack's `checks/install` has installed."""

import os
import sys

MARK = "student-install"  # an empty file at the top of that copy's environment
SCRIPT = "checks/install"


def is_student_install() -> bool:
    """Return True if a pack's install script made the environment that the grader runs in."""
    return os.path.exists(os.path.join(sys.prefix, MARK))


def activate() -> None:
    """Put a student's environment first on PATH, because it has the assignment's packages."""
    if is_student_install():
        folders = os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)
        os.environ["PATH"] = os.pathsep.join(folders)


def how_to_install() -> str:
    """Return the sentence that tells a student how to get a package that the assignment needs."""
    python = "py" if sys.platform == "win32" else "python3"
    return f"In the assignment's folder, run: {python} {SCRIPT}"


def describe_missing(module: str) -> str:
    """Return the message for a library of the grader's own that cannot be imported."""
    cause = f"This needs the Python module {module}, which this copy of grader does not have."
    staff = "install grader from its source, with all that it requires."
    if is_student_install():
        return f"{cause}\n  {how_to_install()}\n  For the work of course staff, {staff}"
    return f"{cause} To get it, {staff}"
