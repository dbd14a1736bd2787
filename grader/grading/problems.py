"""This module records in a grade why cases could not be run, once for each reason."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from grader.core.errors import MissingProgram, Unrunnable, describe_fault
from grader.core.model import Case
from grader.core.results import Grade, Problem, Verdict
from grader.judge.verdict import not_graded, not_run
from grader.kinds.base import CaseOutcome


def with_problem(grade: Grade, cases: Sequence[Case], error: Exception) -> Grade:
    """Add the results that an error gives these cases. Only `Unrunnable` costs points."""
    if not cases:
        return grade
    names, programs = frozenset(case.name for case in cases), {case.program for case in cases}
    program = programs.pop() if len(programs) == 1 else ""
    if isinstance(error, Unrunnable):
        results = [not_run(case, Verdict.BUILD_FAILED, error.reason) for case in cases]
        problem = Problem(error.reason, names, program, error.log)
        problem = replace(problem, kind="missing") if isinstance(error, MissingProgram) else problem
    else:
        results = [not_graded(case, error) for case in cases]
        problem = Problem(describe_fault(error), names, program, kind="fault")
    # Before any build, a reason that several programs share is about the whole submission.
    others = list(grade.problems)
    for index, known in enumerate(others):
        if known.reason == problem.reason and not grade.languages:
            others[index] = replace(known, cases=known.cases | names, program="")
            break
    else:
        others.append(problem)
    return replace(grade, cases=(*grade.cases, *results), problems=tuple(others))


def with_refusals(grade: Grade, outcomes: Iterable[CaseOutcome]) -> Grade:
    """Add a problem for each reason why the code that a case adds to a program did not build.

    A visible case supplies the log if there is one. Otherwise, only staff may see the problem.
    """
    problems = {(each.program, each.reason): each for each in grade.problems}
    for outcome in sorted(outcomes, key=lambda each: each.case.hidden):
        case, error = outcome.case, outcome.refusal
        if error and outcome.result.verdict is Verdict.BUILD_FAILED:
            new = Problem(error.reason, frozenset(), case.program, error.log, is_hidden=case.hidden)
            known = problems.get(key := (case.program, error.reason), new)
            problems[key] = replace(known, cases=known.cases | {case.name})
    return replace(grade, problems=tuple(problems.values()))


def by_program(remarks: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Join the remarks on each program. Those that are not true of all get the program's name."""
    joined: dict[str, None] = {}
    for name, texts in remarks.items():
        for text in texts:
            is_common = all(text in others for others in remarks.values())
            joined[text if is_common or name in text else f"For {name}: {text}"] = None
    return tuple(joined)
