"""This module prints one submission's whole result, for `grader check --all`."""

from grader.cli.terminal import Terminal
from grader.core.advice import Advice
from grader.core.class_results import Results
from grader.core.results import CaseResult, Grade
from grader.core.text import listing, quote
from grader.report import wording
from grader.report.failure import Line, block, describe_failure, quoted_log, sentence
from grader.report.priority import code_at, first_to_fix, further_advice, quoted_code, rank_causes
from grader.report.redact import repeat_command


def show_grade(terminal: Terminal, results: Results) -> None:
    """Print what to fix first, all the advice, each case's verdict, each failure and the score."""
    grade = results.grades[0]
    show_title(terminal, results)
    terminal.line()
    # With one case or a failed build there is only one thing to fix, and it comes next anyway.
    has_many = len(grade.automatic) > 1 and not grade.build_problems
    if first := first_to_fix(grade) if has_many else None:
        terminal.prose(first.heading, "strong")
        terminal.failure(first.lines)
        terminal.line()
    for advice in further_advice(grade, first):
        terminal.failure(advice_lines(grade, advice), indent="")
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
    _explain_failures(terminal, results, grade)
    if first and first.case is not None:  # The top has scrolled out of view.
        terminal.prose(f"Start with {quote(grade.cases[first.case].name)}.", "strong")
    for text, tone in totals(results):
        terminal.prose(text, tone)


def show_title(terminal: Terminal, results: Results) -> None:
    """Print the names of the suite and the submission, and the notes on its files."""
    grade = results.grades[0]
    language = f" ({wording.language_title(grade)})" if grade.language else ""
    terminal.line((results.suite, "strong"), f": {grade.name}{language}")
    for note in grade.notes:
        terminal.prose(f"Note: {note}", "quiet")


def advice_lines(grade: Grade, advice: Advice) -> list[Line]:
    """Return one piece of advice, with its line of code."""
    code = code_at(grade, advice.program, advice.location)
    return [f"Advice: {wording.advice_sentence(advice)}", *([quoted_code(code)] if code else [])]


def _list_case(terminal: Terminal, case: CaseResult, has_parts: bool) -> None:
    verdict = f"{wording.SIGNS[case.verdict]} {case.label}"
    terminal.line(
        (f"{verdict:<14}", wording.tone(case.verdict)),
        f" {wording.points_of(case):>5}  {case.name}",
        (f" [{case.program}]" if has_parts and case.program else "", "quiet"),
        (" (hidden)" if case.hidden else "", "quiet"),
    )


def _explain_failures(terminal: Terminal, results: Results, grade: Grade) -> None:
    for indexes in rank_causes(grade):
        case = grade.cases[indexes[0]]
        _list_case(terminal, case, len(grade.programs) > 1)
        lines = describe_failure(case, repeat_command(results.suite_argument, grade, case))
        terminal.failure([*lines, wording.HIDDEN] if case.hidden else lines)
        terminal.failure(_similar_failures(grade, indexes))
        terminal.line()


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


def totals(results: Results) -> list[tuple[str, str]]:
    """Return the closing sentences, each with its tone. The last one gives the score."""
    grade = results.grades[0]
    unexplained = (case for case in grade.automatic if not case.verdict.needs_explaining)
    group_findings = (f for case in unexplained for f in case.findings if f not in case.remarks)
    rows = [(reason, "") for reason in dict.fromkeys(each.message for each in group_findings)]
    rows += [
        (f"  {name}: {outcome}", tone) for name, outcome, tone in wording.program_scores(grade)
    ]
    rows += [(wording.withheld(results.withheld), "")] if results.withheld else []
    if grade.has_fault:
        return [*rows, (wording.not_graded(grade), ""), ("There is no score yet.", "warning")]
    return [*rows, (wording.score_summary(grade), "good" if grade.passes_all else "bad")]
