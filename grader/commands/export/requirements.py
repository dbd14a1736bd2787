"""This module decides which of the grader's requirements a student can do without."""

from collections.abc import Sequence

from grader.core.model import Case, Suite

# These read what a class hands in, serve it for marking, or apply a deadline.
_FOR_STAFF = ("flask", "py7zr", "python-calamine", "tzdata", "waitress")


def unneeded_requirements(suite: Suite, cases: Sequence[Case]) -> list[str]:
    """Return the packages that `grader check` never uses on these cases, in lower case."""
    needs = [each.kind.needs for case in cases for each in case.instances]
    is_needed = dict.fromkeys(_FOR_STAFF, False) | {
        "pytest": any("pytest" in each.pip for each in needs),
        "packaging": bool(suite.packages.pip),
        "ast-grep-py": suite.gives_advice or any(each.syntax_trees for each in needs),
    }
    return [name for name in is_needed if not is_needed[name]]
