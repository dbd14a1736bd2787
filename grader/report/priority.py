"""What a student should mend first."""

from typing import NamedTuple

from grader.core.results import Grade, Verdict
from grader.core.text import count, quote
from grader.judge.explain.causes import group_by_cause
from grader.report.failure import sentence

FIX_THE_BUILD = "Fix this first: the build fails."


class Advice(NamedTuple):
    heading: str
    lines: tuple[str, ...]
    reminder: str = ""


def rank_causes(grade: Grade) -> list[list[int]]:
    """Return the indexes of the failed cases, grouped by cause, with the largest visible first.

    The cases that failed only through `Grade.problem` are left out, since that is shown once.
    """

    def rank(way: list[int]) -> tuple[bool, bool, int]:
        first = grade.cases[way[0]]
        return first.verdict is Verdict.ERROR, first.hidden, -len(way)

    groups = (
        [i for i in group if not grade.is_blocked(grade.cases[i])]
        for group in group_by_cause(grade.cases)
    )
    return sorted(filter(None, groups), key=rank)


def first_to_fix(grade: Grade) -> Advice | None:
    if grade.problem:
        return Advice(FIX_THE_BUILD, (grade.problem,)) if grade.is_judged else None
    ways = rank_causes(grade)
    if not ways or (case := grade.cases[ways[0][0]]).verdict is Verdict.ERROR:
        return None
    said = dict.fromkeys((*case.causes[:1], *case.known_mistakes[:1]))
    said = said or dict.fromkeys(case.findings[:1])
    lines = [sentence(finding) for finding in said]
    if case.is_redacted:
        lines.append("This case is hidden. Read the task again for inputs that you have not tried.")
    others = 0 if case.is_redacted else len(ways[0]) - 1
    alike = f", and {count(others, 'more case')} like it" if others else ""
    name = quote(case.name)
    return Advice(f"Fix this first: {name}{alike}.", tuple(lines), f"Start with {name}.")
