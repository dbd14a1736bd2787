"""This module prints the summary of a class for `grader grade`."""

from pathlib import Path

from grader.cli.terminal import Terminal
from grader.core.class_results import Gradebook, Results
from grader.core.findings import FOR_STAFF
from grader.core.results import Grade, Verdict
from grader.core.shell import command_line
from grader.core.text import (
    as_argument,
    count,
    cut_short,
    first_sentence,
    listing,
    listings_by_reason,
)
from grader.judge.explain.clusters import summaries_by_member
from grader.report import statistics, wording
from grader.report.failure import quoted_log
from grader.report.snippets import mistake_entry

_MAX_NAME_WIDTH, _MAX_CAUSE_WIDTH = 40, 100
_MAX_NOTES, _MAX_GROUPS, _MAX_NAMES = 3, 5, 50


def show_class(terminal: Terminal, results: Results) -> None:
    """Print each student's score, the shared mistakes, and whatever needs the staff's attention."""
    grades = results.grades
    size = f"{count(len(grades), 'submission')}, {count(len(grades[0].cases), 'case')}"
    terminal.line((results.suite, "strong"), f": {size}")
    terminal.line()
    width = min(_MAX_NAME_WIDTH, max(len(wording.who(grade)) for grade in grades))
    scores, mistakes = list(map(_score, grades)), summaries_by_member(results.causes)
    score_width = max(map(len, scores))
    for member, (grade, score) in enumerate(zip(grades, scores, strict=True)):
        outcome = _outcome(grade, mistakes.get(member, ""))
        terminal.line(
            f"  {wording.who(grade):<{width}}  {score:>{score_width}}  ", outcome, _tags(grade)
        )
        # A note may explain the lost points.
        if any(case.score < case.max_score for case in grade.automatic):
            for note in grade.notes[:_MAX_NOTES]:
                terminal.prose(note, "warning", indent="      ")
    terminal.line()
    show_causes(terminal, results)
    for suspect in results.suspects[:_MAX_GROUPS]:
        terminal.prose(f"Check the suite. {wording.suspect_warning(results, suspect)}", "warning")
    if more := len(results.suspects[_MAX_GROUPS:]):
        terminal.prose(f"The class page has {count(more, 'more such case')}.", "warning")
    if summary := statistics.summary(grades):
        figures = f"Mean {summary.mean}, median {summary.median}"
        before = f" (out of {summary.maximum}, before marking)" if summary.is_before_marking else ""
        terminal.line(f"{figures}{before}; {summary.full_marks} with full marks.")
    for note in results.notes:
        terminal.prose(f"Note: {note}", "warning")
    if with_notes := [wording.who(grade) for grade in grades if grade.notes]:
        terminal.prose(f"The reports have notes on the files of {listing(with_notes)}.")
    unscored = ((wording.who(g), wording.why_incomplete(g)) for g in grades if g.has_fault)
    for reason, names in listings_by_reason(unscored).items():
        terminal.prose(f"No score for {names}: {reason}", "warning")
    ungraded = (case for grade in grades for case in grade.cases if case.verdict is Verdict.ERROR)
    for_staff = (f for case in ungraded for f in case.findings if f.kind == FOR_STAFF)
    if finding := next(for_staff, None):
        terminal.failure(quoted_log(finding.message))
    if results.regrade:
        _show_changes(terminal, results)
    if results.gradebook:
        _show_gradebook_issues(terminal, results.gradebook)
    if doubtful := [grade for grade in grades if grade.needs_a_look]:
        terminal.line()
        terminal.line(("Check these by hand", "strong"))
        terminal.prose(wording.WHY_BY_HAND)
        for grade in doubtful:
            reasons = " ".join(grade.check_by_hand)
            terminal.prose(f"{wording.who(grade)}: {reasons}", "warning", indent="  ")


def show_files(terminal: Terminal, results: Results, output: Path, notes: list[str]) -> None:
    """Print which report files were written, after any `notes` from writing them."""
    terminal.line()
    for note in notes:
        terminal.prose(f"Note: {note}", "warning")
    if results.gradebook:
        terminal.prose(wording.gradebook_summary(results.gradebook))
    terminal.line("Open ", (str(output / "index.html"), "strong"), " in a browser.")
    files = ["gradebook.csv"] if results.gradebook else []
    if results.participants:
        files.append("feedback.zip")
    files += ["grades.csv", "results.json", "junit.xml"]
    terminal.prose(f"The same folder has {listing(files)}.")
    terminal.prose("The pages to hand back to students are in its subfolder students/.")
    if left := wording.left_to_mark(results):
        terminal.line()
        terminal.prose(f"{left} To mark, run:", "warning")
        terminal.line(f"  {command_line('review', as_argument(output))}")


def _score(grade: Grade) -> str:
    if grade.complete:
        return f"{grade.score}/{grade.max_score}"
    return "none" if grade.has_fault else f"{grade.case_score} so far"


def _show_changes(terminal: Terminal, results: Results) -> None:
    assert results.regrade
    terminal.line()
    terminal.line(("Since the last grading: ", "strong"), wording.regrade_summary(results))
    for change in results.regrade.changes:
        scores = " to ".join(map(wording.score_or_none, (change.before, change.after)))
        scores = "no score yet" if change.before == change.after else scores
        why = wording.change_reasons(change, _MAX_GROUPS)
        why = f", because of {why}" if change.kind == "score" else f", {why}"
        terminal.line(f"  {wording.who(change)}: ", (scores, wording.tone_of_change(change)), why)


def _show_gradebook_issues(terminal: Terminal, gradebook: Gradebook) -> None:
    if gradebook.missing or gradebook.unmatched or gradebook.left_alone or gradebook.replaced:
        terminal.line()
    if gradebook.replaced:
        changes = (f"{wording.who(issue)} {issue.reason}" for issue in gradebook.replaced)
        terminal.prose(f"Replaces grades in the roster: {listing(changes, most=_MAX_NAMES)}.")
    if gradebook.missing:
        names = listing(map(wording.who, gradebook.missing), most=_MAX_NAMES)
        terminal.prose(f"Did not submit: {names}.", "warning")
    left_alone = ((wording.who(issue), issue.reason) for issue in gradebook.left_alone)
    for reason, names in listings_by_reason(left_alone, most=_MAX_NAMES).items():
        terminal.prose(f"Left unchanged in the gradebook: {names}. {reason}", "warning")
    for issue in gradebook.above_maximum:
        terminal.prose(f"Above the maximum: {wording.who(issue)}. {issue.reason}", "warning")
    for issue in gradebook.unmatched:
        terminal.prose(f"Not in the gradebook: {wording.who(issue)}. {issue.reason}", "bad")
    if gradebook.unmatched:
        terminal.prose(
            "To match a submission to a student, give its id and a roster_id in --adjustments."
        )


def _tags(grade: Grade) -> tuple[str, str]:
    tags = wording.tags(grade)
    return (f" ({', '.join(tags)})" if tags else ""), "warning"


def show_causes(terminal: Terminal, results: Results, with_advice: bool = True) -> None:
    """Print the mistakes that several students share, and perhaps how to give a hint for one."""
    shared = [cause for cause in results.causes if cause.is_shared]
    if shared:
        terminal.line(("Mistakes that several students share", "strong"))
    for cause in shared[:_MAX_GROUPS]:
        example = results.grades[cause.example]
        case = example.cases[cause.cases[0]]
        where = "" if example.is_blocked(case) else f", {wording.cases_of(results, cause)}"
        terminal.line(f"  {len(cause.members):>4}  ", (cause.summary, "bad"), where)
        lines = [listing(results.grades[member].name for member in cause.members)]
        if with_advice and where and not case.known_mistakes:
            lines += [f"{wording.how_to_hint(cause)}:", mistake_entry(cause)]
            with_advice = False  # The class page has it for every mistake.
        terminal.prose("\n".join(lines), indent=" " * 8)
    if more := len(shared[_MAX_GROUPS:]):
        terminal.line(f"  The class page has {count(more, 'more shared mistake')}.")
    if shared:
        terminal.line()


def _outcome(grade: Grade, mistakes: str) -> tuple[str, str]:
    if not grade.is_judged:
        return "not graded", "warning"
    failed = [case for case in grade.cases if case.verdict.needs_explaining]
    ran = {case.program for case in grade.cases if not grade.is_blocked(case)}
    named = [each for each in grade.problems if each.program and each.program not in ran]
    if named and grade.programs[1:]:
        states = dict.fromkeys(
            f"{each.program} {'is missing' if each.kind == 'missing' else 'does not build'}"
            for each in named
        )
        if others := sum(case.program in ran for case in failed):
            states[f"{others} more failed"] = None
        return cut_short("; ".join(states), _MAX_CAUSE_WIDTH), "bad"
    if grade.problem and all(map(grade.is_blocked, failed)):
        return f"build failed: {cut_short(first_sentence(grade.problem), _MAX_CAUSE_WIDTH)}", "bad"
    if not failed:
        partial = sum(case.is_partial for case in grade.automatic)
        if partial:
            return f"all passed, {partial} with partial credit", "warning"
        return "all passed", "good"
    why = cut_short(mistakes or failed[0].label, _MAX_CAUSE_WIDTH)
    return f"{len(failed)} failed: {why}", "bad"
