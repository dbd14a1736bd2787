"""This module decides what a student should fix first."""

from typing import NamedTuple

from grader.core.results import Grade, Problem, Verdict
from grader.core.text import count, quote
from grader.judge.explain.causes import group_by_cause
from grader.report.failure import sentence
from grader.report.wording import problem_title


class Advice(NamedTuple):
    """`Advice` names the failure to fix first. Its `reminder` is for the end of a long report."""

    heading: str
    lines: tuple[str, ...]
    reminder: str = ""


def rank_causes(grade: Grade) -> list[list[int]]:
    """Return the indexes of the failed cases, grouped by cause, in the order to fix them.

    Larger groups come first, except that hidden and then ungraded cases come last.
    The cases that failed only through `Grade.problems` are left out, since those are shown once.
    """

    def rank(indexes: list[int]) -> tuple[bool, bool, int]:
        first = grade.cases[indexes[0]]
        return first.verdict is Verdict.ERROR, first.hidden, -len(indexes)

    groups = (
        [i for i in group if not grade.is_blocked(grade.cases[i])]
        for group in group_by_cause(grade.cases)
    )
    return sorted(filter(None, groups), key=rank)


def fix_heading(grade: Grade, problem: Problem, is_first: bool = True) -> str:
    """Return the heading that tells a student to fix a problem."""
    if problem.program or len(problem.cases) < len(grade.automatic):
        first = "Fix this first: " if is_first else "Fix this too: "
        title = problem_title(grade, problem)
        return f"{first}{title[0].lower()}{title[1:]}."
    return "Fix this first: the build fails."


def first_to_fix(grade: Grade) -> Advice | None:
    """Return advice on the first failure to fix, or None if the student has nothing to fix."""
    if problem := next(iter(grade.build_problems), None):
        return Advice(heading=fix_heading(grade, problem), lines=(problem.reason,))
    causes = rank_causes(grade)
    if not causes or (case := grade.cases[causes[0][0]]).verdict is Verdict.ERROR:
        return None
    findings = (*case.causes[:1], *case.known_mistakes[:1]) or case.findings[:1]
    lines = [sentence(finding) for finding in dict.fromkeys(findings)]
    if case.is_redacted:
        lines.append("This case is hidden. Read the task again for inputs that you have not tried.")
    others = 0 if case.is_redacted else len(causes[0]) - 1
    alike = f", and {count(others, 'more case')} like it" if others else ""
    name = quote(case.name)
    return Advice(
        heading=f"Fix this first: {name}{alike}.",
        lines=tuple(lines),
        reminder=f"Start with {name}.",
    )
