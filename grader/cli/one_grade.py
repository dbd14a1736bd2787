"""This module prints one submission's result for `grader check`."""

from grader.cli.terminal import Terminal
from grader.core.class_results import Results
from grader.core.results import CaseResult, Grade
from grader.core.text import count, listing, quote
from grader.report import wording
from grader.report.failure import Line, block, describe_failure, quoted_log, sentence
from grader.report.priority import first_to_fix, rank_causes
from grader.report.redact import repeat_command

_FAILURES_ON_A_SCREEN = 3


def show_grade(terminal: Terminal, results: Results, show_all: bool) -> None:
    """Print what to fix first, each case's verdict, the explanations and the score.

    Unless `show_all` is set, only the first few causes of failure are explained.
    """
    grade = results.grades[0]
    language = f" ({wording.language_title(grade)})" if grade.language else ""
    terminal.line((results.suite, "strong"), f": {grade.name}{language}")
    for note in grade.notes:
        terminal.prose(f"Note: {note}", "quiet")
    terminal.line()
    # With one case or a failed build there is only one thing to fix, so no advice is needed.
    advice = first_to_fix(grade) if len(grade.automatic) > 1 and not grade.build_problems else None
    if advice:
        terminal.prose(advice.heading, "strong")
        for line in advice.lines:
            terminal.prose(line, indent="  ")
        terminal.line()
    for problem in grade.build_problems:
        terminal.prose(f"{wording.problem_title(grade, problem)}.", "bad")
        terminal.failure([problem.reason, *quoted_log(problem.log)])
        terminal.line()
    listed = [case for case in grade.cases if not grade.is_blocked(case)]
    has_parts = len(grade.programs) > 1
    if len(listed) > 1 or grade.passed:  # A single failure is listed below, with its explanation.
        for case in listed:
            _list_case(terminal, case, has_parts)
            for remark in case.remarks:
                terminal.prose(sentence(remark), "quiet", indent=" " * 22)
        terminal.line()
    _explain_failures(terminal, results, grade, show_all)
    if advice:  # The advice at the top has scrolled out of view.
        terminal.prose(advice.reminder, "strong")
    _show_total(terminal, results, grade)


def _list_case(terminal: Terminal, case: CaseResult, has_parts: bool) -> None:
    verdict = f"{wording.SIGNS[case.verdict]} {case.label}"
    terminal.line(
        (f"{verdict:<14}", wording.tone(case.verdict)),
        f" {wording.points_of(case):>5}  {case.name}",
        (f" [{case.program}]" if has_parts and case.program else "", "quiet"),
        (" (hidden)" if case.hidden else "", "quiet"),
    )


def _explain_failures(terminal: Terminal, results: Results, grade: Grade, show_all: bool) -> None:
    causes = rank_causes(grade)
    shown = causes if show_all else causes[:_FAILURES_ON_A_SCREEN]
    for indexes in shown:
        case = grade.cases[indexes[0]]
        _list_case(terminal, case, len(grade.programs) > 1)
        lines = describe_failure(case, repeat_command(results.suite_argument, grade, case))
        terminal.failure([*lines, wording.HIDDEN] if case.hidden else lines)
        terminal.failure(_similar_failures(grade, indexes))
        terminal.line()
    if more := sum(map(len, causes[len(shown) :])):
        terminal.prose(f"{count(more, 'more case')} failed. To see one, add --case and its name.")


def _similar_failures(grade: Grade, indexes: list[int]) -> list[Line]:
    """Name the cases that fail like the first, with their own hints and smallest inputs."""
    first, *others = (grade.cases[index] for index in indexes)
    if not others:
        return []
    names = listing(quote(case.name) for case in others)
    lines: list[Line] = ["", f"{wording.also_failed(first, len(others))}: {names}."]
    hints = wording.further_hints(grade.cases, indexes)
    lines += [f"Hint for {quote(name)}: {hint}" for name, hint in hints]
    for case in others:
        if case.generated and case.counterexample:
            title = f"The smallest input found for {quote(case.name)}"
            lines += block(title, case.counterexample.evidence.stdin)
    return lines


def _show_total(terminal: Terminal, results: Results, grade: Grade) -> None:
    unexplained = (case for case in grade.automatic if not case.verdict.needs_explaining)
    group_findings = (f for case in unexplained for f in case.findings if f not in case.remarks)
    for reason in dict.fromkeys(finding.message for finding in group_findings):
        terminal.prose(reason)
    for name, outcome, tone in wording.program_scores(grade):
        terminal.line(f"  {name}: ", (outcome, tone))
    if results.withheld:
        terminal.prose(wording.withheld(results.withheld))
    if grade.has_fault:
        terminal.prose(wording.not_graded(grade))
        terminal.line(("There is no score yet.", "warning"))
    else:
        tone = "good" if grade.passes_all else "bad"
        terminal.line((wording.score_summary(grade), tone))
